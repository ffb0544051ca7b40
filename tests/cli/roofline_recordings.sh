#!/usr/bin/env bash
# The roofline on real recordings.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
WORKLOADS=$SHARED/recordings/workloads

# The kernel copies 8 MiB, so 16 MiB pass through the L2 whatever the size of a request.
test_l2_traffic_is_the_true_size_of_a_copy() {
    need_recordings
    for gpu in mi200 mi300x mi350; do
        wp roofline "$WORKLOADS/vcopy-$gpu" --format json
        check '.runs[0].roofline.kernels[0] | .bandwidth.L2 * .total_ns / .dispatches
               | near(16777216; 1000)'
    done
}

test_gemm_is_under_the_matrix_roof_of_its_type() {
    need_recordings
    wp roofline "$WORKLOADS/gemm-bf16-plain" --format json
    check '.runs[0].roofline | (codes | index("data-sheet-roofs")) != null and (.kernels[0].points[0]
           | .data_type == "BF16" and .roof == "matrix" and (.percent_of_data_sheet | near(55.7; 0.1)))'
}

test_a_gemm_of_an_uncounted_type_is_not_plotted_by_its_vector_work() {
    need_recordings
    wp roofline "$WORKLOADS/gemm-fp8" --format json
    check '.runs[0].roofline.kernels | .[0].main_type == "FP32" and (.[1].not_plotted | test("matrix cores"))'
}

test_every_generation_of_measured_roofs_is_read() {
    need_recordings
    wp roofline "$WORKLOADS/vcopy-mi200" "$WORKLOADS/coalescing-bad" --format json
    check '.runs | map(.roofline.roofs | INDEX((.data_type // "") + .name))
           | (.[0].HBM.measured | near(1389; 5)) and .[1].L3.measured == 6351.457
           and .[1].BF16matrix.measured == 519976.31'
}

test_a_gpu_without_counters_of_operations_has_roofs() {
    need_recordings
    wp roofline "$WORKLOADS/mixbench-mi100" --format json
    check '.runs[0].roofline | (.kernels[0].not_plotted | test("gfx908 has no counter"))
           and .roofs[0].data_sheet == 1228.8'
}

run_tests "$@"
