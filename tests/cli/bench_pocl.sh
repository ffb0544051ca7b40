#!/usr/bin/env bash
# The roof kernels, compiled and run on the CPU by PoCL. `bench` checks each of their results.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

# on_pocl ARGUMENT...: every roof that is asked for must come out.
on_pocl() {
    [ -f /etc/OpenCL/vendors/pocl.icd ] || skip "PoCL is not installed"
    # PoCL and its LLVM keep memory to the end. Its compiled kernels serve the sanitized build too.
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 POCL_CACHE_DIR=${BUILD%-address}/pocl-cache \
        OCL_ICD_VENDORS=pocl.icd ROCM_PATH=$PWD \
        wp bench --opencl-device 0 --repeats 2 --launch-time 0 --format json "$@"
    check '.devices[0] | (codes - ["roof-unsteady"] == []) and all(.roofs[]; .mean > 0)'
}

test_the_portable_kernels_give_the_predicted_results() {
    mkdir config
    echo 'benchmarks: { HBMBw: { name: HBM, kernel: stream, kib: 16384 } }' >config/small.yaml
    on_pocl --config-dir config --roof HBMBw L2Bw L1Bw LDSBw FP32Flops FP64Flops I32Ops I64Ops
    check '.devices[0].roofs | length == 8'
}

# AMD's builtins for inputs whose elements are alike: each decodes one or two of them by the
# definition of the format. Formats 0, 2 and 4 are E4M3, E2M3 and E2M1. PoCL allows no blanks here.
BUILTINS=(
    'VALUE(bits,m,bias)=ldexp(1+(float)((bits)%(1<<m))/(1<<m),(int)((bits)>>m)-bias)'
    'FIELD(a,i,n)=((uint)a[i*n/32]>>i*n%32&(1<<n)-1)'
    'SMALL(a,i,f)=VALUE(FIELD(a,i,(8-f)),(f==4?1:3),(f?1:7))'
    '__builtin_amdgcn_sdot4(a,b,sum,clamp)=(sum+4*(a&255)*(b>>24))'
    '__builtin_amdgcn_mfma_f64_16x16x4f64(a,b,sum,...)=(sum+4*a*b)'
    '__builtin_amdgcn_mfma_f32_32x32x16_fp8_fp8(a,b,sum,...)=(sum+16*VALUE(a&255,3,8))'
    '__builtin_amdgcn_mfma_f32_32x32x8bf16_1k(a,b,sum,...)=(sum+8*VALUE(a.s3,7,127))'
    '__builtin_amdgcn_mfma_scale_f32_32x32x64_f8f6f4(a,b,sum,f,g,s,x,t,y)=(sum+ldexp(64*SMALL(a,7,f)*SMALL(b,31,g),x+y-254))'
)

test_the_matrix_kernels_do_with_emulated_instructions() {
    export POCL_EXTRA_BUILD_FLAGS="${BUILTINS[*]/#/-D}"
    on_pocl --arch gfx942 --roof I8Ops MFMAF8Flops MFMAF64Flops MFMABF16Flops
    on_pocl --arch gfx950 --roof MFMAF6Flops MFMAF4Flops MFMAF8Flops
}

run_tests "$@"
