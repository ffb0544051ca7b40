#!/usr/bin/env bash
# PC samples from real GPUs. The expected figures were counted with grep.
# shellcheck source=tests/support/harness.sh
. "$(dirname "$0")/../support/harness.sh"

RAW=$SHARED/recordings/raw

test_stochastic_samples() {
    need_recordings
    wp samples "$RAW/v3-doc-samples/pc_sampling_stochastic_debug.csv" --format json
    check '.samples == 97 and .issued == 20 and .active_lanes == 64'
    check '.stalls == {WAITCNT: 71, ALU_DEPENDENCY: 5, NO_INSTRUCTION_AVAILABLE: 1}'
    check '[.lines[:2][] | [(.source | sub(".*/"; "")), .count]] ==
        [["vector-ops.cpp:82", 23], ["vector-ops.cpp:133", 21]]'
}

test_host_trap_samples_with_and_without_source_lines() {
    need_recordings
    wp samples "$RAW/v3-doc-samples/pc_sampling_host_trap.csv" --format json
    check '.samples == 79 and .lines == [] and .active_lanes == 16'
    check '.instructions[0] | .instruction == "s_endpgm" and .count == 36'
    has err "compile with -g"
    wp samples "$RAW/v3-doc-samples/pc_sampling_host_trap_debug.csv" --format json
    check '[.lines[].count] == [11, 5, 5]'
}

test_samples_in_a_workload() {
    need_recordings
    wp analyze "$RAW/layout-2026" -b 21 --format json
    check '.runs[0].pc_sampling | .samples == 1 and .waves_per_cu == 12'
}

run_tests "$@"
