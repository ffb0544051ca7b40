#!/usr/bin/env bash
# Command lines of rocprofiler-compute, given to a link that has its name.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/standin.sh
source "$TESTS/support/standin.sh"

as_peer() {
    ln -s "$WAVEPROF" rocprof-compute
    WAVEPROF=$PWD/rocprof-compute
}

test_its_profile_line_runs_and_its_analyze_line_reads_the_result() {
    machine
    as_peer
    application 'echo "$*" >arguments'
    wp -VV profile --sysfs sys -n copy -p w --subpath gpu -b 15.2.0 -k copy --join-type grid --no-roof \
        --sort dispatches -m HBM L2 --kernel-names --roofline-data-type=FP32 -R FP16 I8 --device -1 \
        --format-rocprof-output csv --rocprofiler-sdk-library-path /opt/x.so -- ./app --sort -m 1
    same "$(cat arguments)" "--sort -m 1"
    same "$(grep -c ' is ignored: ' err)" 7
    has err "--sort is ignored: the roofline is drawn afterwards; give it to 'waveprof roofline'"
    wp analyze -p w -k 0 -d 0 1 -b 15.2.0 -n per_kernel -t us --decimal 3 --max-stat-num 5 \
        --kernel-verbose 5 --specs-correction=max_sclk:1500 -R FP32 --save-dfs tables -o report.txt
    grep -qE '^15\.2\.0 .* 200\.000 +100\.000 +300\.000' report.txt || fail "$(cat report.txt)"
}

test_a_flag_that_would_change_the_result_names_its_replacement() {
    as_peer
    exits 2 profile -n x --kernel-iteration-range 1 3:5 -- true
    has err "use -d, which counts a kernel's launches from 0"
    exits 2 analyze -p a -p b --report-diff 5
    has err "waveprof compare"
    exits 2 database --import -H host
    has err "export --to sqlite"
}

test_under_its_own_name_nothing_is_passed_over() {
    exits 2 profile --roof-only --kernel-names -- true
    has err "profile has no --kernel-names: the roofline is drawn afterwards"
}

# Each of release 3.3 is taken, or refused with advice; none is unknown.
test_no_flag_of_its_is_unknown() {
    as_peer
    local flag
    for flag in name target path subpath hip-trace kokkos-trace kernel dispatch block list-metrics \
        list-sets set config-dir join-type no-roof spatial-multiplexing format-rocprof-output \
        pc-sampling-method pc-sampling-interval rocprofiler-sdk-library-path retain-rocpd-output \
        roof-only sort mem-level device kernel-names roofline-data-type specs; do
        "$WAVEPROF" profile --help "--$flag" >/dev/null 2>>err || :
    done
    for flag in path list-stats list-metrics kernel dispatch block gpu-id spatial-multiplexing output \
        gui tui random-port roofline-data-type pc-sampling-sorting-type max-stat-num normal-unit \
        time-unit decimal config-dir save-dfs cols include-cols dependency kernel-verbose report-diff \
        specs-correction list-nodes nodes; do
        "$WAVEPROF" analyze --help "--$flag" >/dev/null 2>>err || :
    done
    lacks err "unknown option"
}

run_tests "$@"
