#!/usr/bin/env bash
# compare on real recordings.
# shellcheck source=tests/support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

WORKLOADS=$SHARED/recordings/workloads

test_two_builds_of_one_gemm_are_unchanged() {
    need_recordings
    wp compare "$WORKLOADS"/gemm-bf16-{plain,swizzled} --format json --fail-on 'time>1%'
    check '[.comparisons[0].kernels[] | select(.name | test("^(Cijk|micro_tk)")) | .status] == ["unchanged", "unchanged"]'
    check 'all(.comparisons[0].kernels[]; .status != "faster" and .status != "slower")'
}

test_bank_conflicts_come_first() {
    need_recordings
    wp compare "$WORKLOADS"/bank-conflict-{bad,good} --pair transpose_conflict=transpose_no_conflict --format json
    check '.comparisons[0].kernels[0] | .metrics[0].key == "lds.conflict_share" and
        .findings_gone[0].rule == "lds-bank-conflicts" and .status == "too-few-samples"'
}

test_the_steps_of_the_laplacian() {
    need_recordings
    wp compare "$SHARED"/recordings/raw/v1-laplacian/kernel{1,2,3} --format json
    check '[.comparisons[].kernels[0] | .name, .status, (.change_percent | round), .retiled] ==
        ["laplacian_kernel", "faster", -3, true, "laplacian_kernel", "faster", -27, true]'
    check 'any(.comparisons[1].kernels[0].metrics[]; .key == "FETCH_SIZE" and .change_percent < -40)'
}

test_each_run_is_read_in_its_own_format() {
    need_recordings
    wp compare "$WORKLOADS"/vcopy-mi{200,300x-long,300x-lost-times,350} -b 7.2 2.1.9 --format json
    check '.comparisons[0].metrics[] | select(.id == "7.2.1") | .other | near(30750.79; 0.01)'
    check '.comparisons[1] | any(.not_compared[]; .key == "kernel.time") and any(.metrics[]; .id == "2.1.9")'
    check '.comparisons[1].kernels[0] | .status == "too-few-samples" and .change_percent == null'
    check '.comparisons[2].not_compared[] | select(.key == "wave.occupancy") | .reason | contains("not collected")'
}

test_a_block_that_one_gpu_mostly_lacks() {
    need_recordings
    wp compare "$WORKLOADS"/vcopy-mi{100,200} -b 11
    grep -qE 'VALU IOPs \[[0-9]+\] +n/a +420' out || fail "$(cat out)"
}

# Each value must be the one that analyze gives for that run alone, so none is an invented zero.
test_every_pair_of_workloads() {
    need_recordings
    local all=() folder first
    for folder in "$WORKLOADS"/*; do [[ $folder == */failed-run ]] || all+=("$folder"); done
    wp analyze "${all[@]}" --format csv -o alone.csv
    for ((first = 0; first < ${#all[@]} - 1; first++)); do
        wp compare "${all[@]:first}" --format csv -o "pairs$first.csv"
    done
    ! grep -iE ',-?(inf|nan),' pairs*.csv || fail "a value is not finite"
    awk -F, '
        FILENAME == "alone.csv" { if ($5 == "metric" && $10 ~ /^(avg|value)$/) value[$1, $7] = $11; next }
        $4 != "metric" || $7 ~ /^"/ { next }
        ($2, $6) in value { checked++; if (($10 - value[$2, $6]) ^ 2 > 1e-18 * $10 ^ 2 || ($10 == "") != (value[$2, $6] == "")) bad = $0 }
        $11 == -100 && ($10 == "" || $10 ^ 2 > 1e-20 * $9 ^ 2) { bad = $0 }
        $11 != "" && ($9 == "" || $10 == "") { bad = $0 }
        END { if (bad || checked < 30000) { print checked, bad; exit 1 } }' alone.csv pairs*.csv
}

run_tests "$@"
