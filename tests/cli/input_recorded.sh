#!/usr/bin/env bash
# Reading and joining real recordings.
# shellcheck disable=SC2016
# shellcheck source=tests/support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=tests/support/workload.sh
source "$TESTS/support/workload.sh"
# shellcheck source=tests/support/passes.sh
source "$TESTS/support/passes.sh"

WORKLOADS=$SHARED/recordings/workloads
RAW=$SHARED/recordings/raw

test_every_workload_pairs_up() {
    need_recordings
    local folder
    for folder in "$WORKLOADS"/*; do
        [ "${folder##*/}" != failed-run ] || continue
        wp join "$folder" --strict --format json
        check '.dispatches > 0 and all(.passes[]; .missing == 0)'
    done
    exits 1 analyze "$WORKLOADS/failed-run"
    same "$(wc -l <err)" 1
    has err "no pass recorded any dispatch"
}

# table FILE: a list of rows as objects. Only the kernel's name is quoted.
table() {
    sed 's/"[^"]*"/name/' "$1" | jq -Rn '[inputs / ","] | .[0] as $names |
        [.[1:][] | [$names, .] | transpose | map({(.[0]): (.[1] | tonumber? // .)}) | add]'
}

test_join_reproduces_the_recorded_table() {
    need_recordings
    cp -r --no-preserve=mode "$WORKLOADS/vcopy-mi350" w
    mv w/pmc_perf.csv recorded.csv
    wp join w -o j --strict
    { table recorded.csv && table j/pmc_perf.csv; } | jq -s transpose >pairs
    check 'def counters: with_entries(select(.key | test("^(Correlation_ID|Kernel_ID|Wave_Size_|Queue_ID|PID)|Timestamp") | not));
           def duration: .End_Timestamp - .Start_Timestamp;
           length == 3 and all(.[]; (.[0] | counters | length) > 1021 and (.[0] | counters) == (.[1] | counters)
                                    and ((.[0] | duration) - (.[1] | duration) | near(0; 0.5)))' pairs
}

test_false_facts_of_the_gemm_recordings_are_repaired() {
    need_recordings
    local folder
    for folder in "$WORKLOADS"/gemm-*; do
        look "$folder"
        check 'run | has_code("device-facts-repaired") and .system.num_xcd == 8 and .system.total_l2_chan == 128'
    done
}

test_lost_times_keep_the_other_metrics() {
    need_recordings
    look "$WORKLOADS/vcopy-mi300x-lost-times"
    check '(run | has_code("times-lost")) and avg("l2.hit_rate") > 0 and run.kernels[0].total_ns == null'
}

test_raw_recordings() {
    need_recordings
    local input expected
    while read -r input expected; do
        wp analyze "$RAW/$input" --format json -b 0
        same "$input $(jq -r '.runs[0] | "\(.dispatches) \(.kernels | length) \(.system.gpu_arch // "")"' out | xargs)" "$input $expected"
    done <<'END'
v3-attention-gfx950 669 49 gfx950
v3-twelve-passes 1 1 gfx90a
v3-memory-traces 1 1 gfx1035
v3-json-trace 43915 80 gfx950
rocpd-trace 5 3 gfx1250
layout-2026 3 1 gfx950
v1-two-ranks 2 1
v1-laplacian/kernel1 1004 4
v3-llm-radeon/decode_fetch 34 17
END
    look "$RAW/v3-twelve-passes"
    check 'total("FETCH_SIZE") == 1552.5625 and (avg("l2.hit_rate") | near(100 * 9188551 / (9188551 + 29194)))'
}

test_unrelated_recordings_are_listed() {
    need_recordings
    exits 1 analyze "$RAW/v1-laplacian"
    has err kernel3
    exits 1 analyze "$RAW/v3-llm-radeon"
    has err prefill_kernel_trace.csv
}

run_tests "$@"
