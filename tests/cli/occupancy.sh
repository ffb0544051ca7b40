#!/usr/bin/env bash
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
source "$TESTS/support/workload.sh"

test_agprs_share_the_register_file() {
    wp occupancy --arch gfx942 --workgroup 256 --vgpr 5 --agpr 128 --sgpr 32 --lds 0 --format json
    check '.waves_per_cu == 12 and .percent == 37.5 and .limiter == "vgpr"'
    check '.next_step == {waves_per_cu: 16, vector_registers: 128, vector_registers_to_shed: 8}'
    wp occupancy --arch MI300X --workgroup 256 --vgpr 128 --agpr 128
    has out '8 of 32 waves a CU'
    wp occupancy --arch gfx908 --workgroup 256 --vgpr 64 --agpr 64
    has out '16 of 40 waves a CU'
}

test_a_kernel_that_cannot_launch_says_so() {
    wp occupancy --arch gfx90a --workgroup 64 --lds 70000
    has out 'It cannot launch'
    has out '4,464 fewer bytes of LDS'
}

test_bad_numbers_are_refused() {
    exits 2 occupancy --arch gfx942
    has err '--workgroup'
    exits 2 occupancy --arch gfx942 --workgroup 2048
    has err '1 to 1024'
    exits 2 occupancy --arch gfx942 --workgroup 64 --vgpr 300
    has err 'give the two apart'
    exits 2 occupancy --arch gfx1 --workgroup 64
    has err gfx942
}

test_theoretical_grid_limited_and_achieved_are_apart() {
    workload w Grid_Size,Workgroup_Size,GRBM_GUI_ACTIVE,SQ_LEVEL_WAVES_ACCUM <<<0,k,9000,6656,64,10000,312000
    wp occupancy w --format json
    check '.kernels[0] | .waves_per_cu == 32 and .grid_limited_waves_per_cu == 1'
    check '.kernels[0].achieved_waves_per_cu | near(0.3)'
    wp occupancy w
    has out 'only more workgroups give more waves'
}

# recorded ARCH MODEL VGPR AGPR [FACT...]
recorded() {
    sysinfo w gpu_arch="$1" gpu_model="$2" "${@:5}"
    pass_file w/pmc_perf.csv Arch_VGPR,Accum_VGPR,SQ_WAVES <<<"0,k,9000,$3,$4,64"
    wp occupancy w --format json
}

test_traps_in_recorded_register_counts() {
    recorded gfx908 MI100 64 64
    check '.kernels[0].vector_registers == 64'
    recorded gfx90a MI250 64 64
    check '.kernels[0].vector_registers == 128'
    recorded gfx950 MI350X 68 0
    check '.kernels[0].vector_registers == 136 and any(codes[]; . == "registers-halved")'
    recorded gfx950 MI350X 64 0 rocm_version=7.0.1
    check '.kernels[0].vector_registers == 128 and any(codes[]; . == "registers-in-doubt")'
    recorded gfx950 MI350X 4 4
    check '.kernels[0].vector_registers == 8'
}

run_tests "$@"
