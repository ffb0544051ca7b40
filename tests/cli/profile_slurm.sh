#!/usr/bin/env bash
# `waveprof profile` on a real Slurm.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/standin.sh
source "$TESTS/support/standin.sh"
# shellcheck source=../support/slurm.sh
source "$TESTS/support/slurm.sh"

# batch_script WORDS: writes job.sh, which profiles with those further options, as a shell reads them.
batch_script() {
    printf '#!/bin/sh\nexec "%s" profile --sysfs sys -p w --no-roof %s %s -- ./app\n' \
        "$WAVEPROF" "${THREE_PASSES[*]}" "$1" >job.sh
}

test_a_batch_script_starts_a_step_for_each_pass() {
    machine
    batch_script '--launcher "srun -n 2"'
    sbatch --quiet -n 2 -o log job.sh
    slurm_await_jobs
    has log "w is complete"
    ran 6
    sums w 2
}

test_inside_srun_several_passes_are_refused() {
    machine
    batch_script ""
    if srun -n 2 sh job.sh 2>err; then fail "three passes ran in one step"; fi
    has err "(SLURM_PROCID is set)"
    ran 0
    # One task is no job of ranks.
    srun -n 1 sh job.sh 2>err
    sums w 1
}

test_a_job_array_runs_the_passes_side_by_side() {
    machine
    # shellcheck disable=SC2016
    batch_script '--pass $SLURM_ARRAY_TASK_ID'
    sbatch --quiet --array=1-3 job.sh
    slurm_await_jobs
    ran 3
    [ -f w/pmc_perf.csv ]
    sums w 1
}

# Slurm ends a cancelled job as it ends one that is out of time.
test_a_job_that_slurm_ends_goes_on_in_the_next() {
    machine
    batch_script --resume
    local job
    job=$(STANDIN_FAULT=hang STANDIN_FAULT_AT=pass_3 sbatch --parsable -o log job.sh)
    await grep -q hanging log
    scancel "$job"
    slurm_await_jobs
    same "$(echo w/passes/*)" "w/passes/pass_1 w/passes/pass_2"
    rm runs
    sbatch --quiet -o log job.sh
    slurm_await_jobs
    ran 1
    sums w 1
}

need_slurm "$@"
run_tests "$@"
