# shellcheck shell=bash
# Source it after harness.sh and sysfs.sh.

# standin_gpus COUNT: that many MI300X, in the sysfs tree `sys` and in the stand-in for OpenCL. The
# cache is the folder `cache`, and the file `opened` gets a line for each device that is opened.
standin_gpus() {
    [ -e "$BUILD/standin-opencl/lib/libOpenCL.so.1" ] || skip "OpenCL's headers are not installed"
    sysfs_machine sys mi300x "$1"
    STANDIN_OPENCL_GPUS=$(cut -d' ' -f"1-$1" <<<'gfx942@c0 gfx942@b0 gfx942@a0')
    export STANDIN_OPENCL_GPUS STANDIN_OPENCL_LOG=$PWD/opened XDG_CACHE_HOME=$PWD/cache
    export LD_LIBRARY_PATH=$BUILD/standin-opencl/lib ROCM_PATH=$BUILD/standin-rocm
}
