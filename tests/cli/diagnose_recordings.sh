#!/usr/bin/env bash
# The verdicts on real recordings, and advice that would be wrong for them.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

diagnosed() {
    need_recordings
    wp diagnose "$SHARED/recordings/workloads/$1" --format json
}

# top FILTER: about the kernel with the most time; `rules` lists its findings.
top() {
    check "def rules: [.findings[].rule]; def found(r): any(.findings[]; .rule == r); .kernels[0] | $1"
}

test_bank_conflicts() {
    diagnosed bank-conflict-bad
    top 'rules[0:2] == ["untrusted-data", "lds-bank-conflicts"] and codes == ["short-kernel"]'
    top '.findings[1] | (.evidence.conflict_percent | near(94; 0.5)) and .speedup_bound == null'
    diagnosed bank-conflict-good
    top 'all(rules[]; startswith("lds") | not)'
}

test_scattered_access() {
    diagnosed coalescing-bad
    top '.findings[1] | .rule == "scattered-access" and (.evidence.lookups_per_instruction | near(64))'
    diagnosed coalescing-good
    top 'found("scattered-access") | not'
}

test_limiters() {
    local pair
    for pair in copy-large:memory vcopy-mi200:memory rocblas-compute-bound:compute \
        gemm-bf16-plain:matrix gemm-bf16-swizzled:matrix openmp-mi300a:latency; do
        diagnosed "${pair%:*}"
        top ".limiter == \"${pair#*:}\""
    done
}

test_a_copy_is_bound_by_its_measured_roof() {
    diagnosed vcopy-mi200
    top 'codes == ["short-kernel"] and (.findings[] | select(.rule == "memory-bandwidth") |
        (.speedup_bound | near(1.6; 0.02)) and (.evidence.wait_percent | near(93; 1)))'
}

test_a_gemm_on_the_vector_units_is_sent_to_the_matrix_cores() {
    diagnosed rocblas-compute-bound
    top '.findings[0] | (.finding | contains("matrix cores are idle")) and (.advice | contains("MFMA"))'
}

test_a_busy_gemm_gets_no_occupancy_advice() {
    diagnosed gemm-bf16-plain
    check 'all(.kernels[0:2][].findings[]; .rule + .advice | test("occupancy") | not)'
}

test_impossible_data_is_said_first() {
    local name
    for name in vcopy-mi300a vcopy-mi300x vcopy-mi300x-long vmem-mi200 vcopy-mi300x-lost-times; do
        diagnosed "$name"
        top 'rules[0] == "untrusted-data" and .limiter != "memory"'
    done
}

test_no_copy_is_blamed_for_what_copies_do() {
    local name
    for name in vcopy-mi{100,200,300a,300x,300x-long,350} copy-large; do
        diagnosed "$name"
        top 'rules - ["scattered-access", "poor-l2-reuse", "small-grid", "scratch-use"] == rules'
    done
}

test_fabric_traffic_is_not_passed_off_as_hbm_traffic() {
    diagnosed gemm-fp8
    top '.findings[0] | .rule == "memory-bandwidth" and (.finding | contains("Infinity Cache"))'
}

test_a_plain_rocprof_run_has_a_limiter() {
    need_recordings
    wp diagnose "$SHARED/recordings/raw/v1-laplacian/kernel1" --arch gfx90a --format json
    top '.limiter == "memory" and (.findings[0].evidence.gb_s | near(1171; 2))'
}

test_a_fill_is_not_blamed_for_reading_its_arguments() {
    diagnosed mixbench-mi100
    check 'all(.kernels[].findings[]; .rule != "remote-traffic")'
}

test_no_command_is_given_for_kernels_that_are_not_shown() {
    need_recordings
    wp diagnose "$SHARED/recordings/workloads/openmp-mi300a"
    lacks out 'To settle that'
    has out 'One launch takes 431 ms'
}

test_every_verdict_fits_one_screen() {
    need_recordings
    local folder
    for folder in "$SHARED"/recordings/workloads/*; do
        [[ $folder != */failed-run ]] || continue
        wp diagnose "$folder"
        [ "$(wc -l <out)" -le 50 ] || fail "$folder takes $(wc -l <out) lines"
        [ "$(LC_ALL=C.UTF-8 wc -L <out)" -le 80 ] || fail "$folder is too wide"
    done
}

run_tests "$@"
