#!/usr/bin/env bash
# `waveprof profile` with a real mpirun.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/standin.sh
source "$TESTS/support/standin.sh"
# shellcheck source=../support/slurm.sh
source "$TESTS/support/slurm.sh"

MPIRUN="mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -n 2"

test_the_job_is_started_once_for_each_pass() {
    machine
    # shellcheck disable=SC2016
    application 'echo "$OMPI_COMM_WORLD_RANK" >>runs'
    profiles 0 "${THREE_PASSES[@]}" --launcher "$MPIRUN"
    same "$(sort runs | xargs)" "0 0 0 1 1 1"
    same "$(grep -c '^waveprof: pass' err)" 3
    same "$(echo w/*/pmc_perf.csv)" "w/0/pmc_perf.csv w/1/pmc_perf.csv"
    sums w 2
    sums w 1 --rank 1
}

test_inside_mpirun_there_is_one_run_or_none() {
    machine
    local inside=("$WAVEPROF" profile --sysfs sys -p w --no-roof "${THREE_PASSES[@]}")
    if $MPIRUN "${inside[@]}" -- ./app 2>err; then fail "three passes ran in one job"; fi
    has err "waveprof profile --launcher"
    ran 0
    [ ! -e w ]
    $MPIRUN "${inside[@]}" --iteration-multiplexing -- ./app 2>err
    ran 2
    wp analyze w --format json
    check '.runs[0].dispatches == 6'
}

need_program mpirun
need_private_network "$@"
run_tests "$@"
