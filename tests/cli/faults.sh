#!/usr/bin/env bash
# Fails allocations and writes in turn; tests/faults/faults.h says how. Each call in the program
# sees one failure of each kind. FAULTS_EACH=3 gives it three in every command, and takes minutes.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/samples.sh
source "$TESTS/support/samples.sh"
# shellcheck source=../support/sysfs.sh
source "$TESTS/support/sysfs.sh"
# shellcheck source=../support/workload.sh
source "$TESTS/support/workload.sh"

FAULTS=$BUILD/tests/faults/waveprof-faults
if [ -z "${FAULTS_EACH:-}" ]; then
    export FAULTS_TRIED FAULTS_EACH=1
    FAULTS_TRIED=$(mktemp)
    trap 'rm -f "$FAULTS_TRIED"' EXIT
fi

# survives ARGUMENT...: starts from what is in results/, and leaves the command's output there.
survives() {
    local line status=0
    mkdir -p results
    "$FAULTS" "$@" 2>report || status=$?
    # shellcheck disable=SC2086 # a list of addresses
    while IFS= read -r line; do
        case $line in
        after*at:*) echo "${line%:*}: $(addr2line -f -e "$FAULTS" ${line#*:} | sed -n 'p;n' | xargs)" ;;
        *) echo "$line" ;;
        esac
    done <report
    [ "$status" = 0 ] || fail "waveprof $*"
}

synth() {
    "$BUILD/waveprof-synth" "$1" --arch gfx90a --dispatches 15 --set diagnosis "${@:2}"
}

test_analyze() {
    synth w
    survives analyze w
    echo old >results/report.json
    survives analyze w -b 0 2 3 4 18 --raw --by kernel --format json -o results/report.json
    survives analyze w -b 1 2.1.9 -k gemm 0 -d 1-9 -g --format markdown --list-stats
    survives analyze w -b 0 2 3 4 --format csv --save-dfs results/tables --save-charts results/charts
}

test_diagnose_and_its_kin() {
    synth w
    survives diagnose w --all
    survives diagnose w --format json
    survives explain l2.hit_rate w
    survives occupancy w
    survives roofline w
}

test_files_of_the_user() {
    synth w
    mkdir mine
    cat >mine/mine.yaml <<'END'
metrics:
  my.miss_rate: &mine { name: Miss Rate, unit: "%", formula: 100 - l2.hit_rate, peak: 100 }
  my.twin: *mine
rules:
  few-hits: { title: Few hits, when: l2.hit_rate < 95, evidence: { hits: l2.hit_rate }, advice: "{hits}%" }
END
    cat >mine/panel.yaml <<'END'
Panel Config:
  id: 3000
  title: Mine
  data source:
  - metric_table:
      id: 3001
      title: Waves
      header: { metric: Metric, avg: Avg, unit: Unit }
      metric: { Waves: { avg: AVG(SQ_WAVES), unit: Waves } }
END
    echo 'product = gemm' >aliases
    survives analyze w --config-dir mine --kernel-alias aliases -k product
}

test_compare() {
    synth a
    synth b --optimised
    survives compare a b --pair gemm=gemm --fail-on 'time>500%'
    survives compare a b -b 2 --format json
    survives analyze a b -b 2 --format csv
}

test_each_form_of_input() {
    for form in long csv json rocpd; do
        synth $form --form $form --dispatches 3
        survives analyze $form -b 0 l2.hit_rate --format json
    done
    gzip long/*.csv
    gunzip long/sysinfo.csv.gz
    survives analyze long -b 0
}

test_doubtful_input() {
    sysinfo w total_l2_chan=16 max_sclk=0
    pass_file w/pmc_perf_0.csv SQ_WAVES,TCC_HIT_sum <<<$'0,_Z4copyPd.kd,1000,64,300\n1,b,0,64,\n2,b,5,1,1'
    pass_file w/pmc_perf_1.csv SQ_WAVES,TCC_MISS_sum <<<$'0,_Z4copyPd.kd,9000,640,300\n1,b,10,64,1'
    survives analyze w -b 0 2 --specs-correction cu_per_gpu:110
    survives diagnose w
    survives join w -o results/joined --format json
}

test_join() {
    synth w --form passes --dispatches 3 -b l2.hit_rate
    survives join w -o results/joined
    survives join w -o results/joined --overwrite
    survives analyze results/joined -b 0
}

test_export() {
    synth w
    survives export w --to rocprof-v1
    survives export w --to csv -b 2
    survives export w --to perfetto -b 2
    survives export w --to sqlite -b 2 -o results/sqlite
    survives export w --to sqlite -b l2.hit_rate --label second -o results/sqlite
}

test_report() {
    synth a
    synth b --optimised
    sampled_process a/passes/pc_sampling/1_ps_file_
    survives report a b -k 0 -o results/page.html
}

test_ranks_and_summaries() {
    synth job --ranks 2 --slow-rank 1
    survives diagnose job
    survives summarize job -o results/summaries
    survives analyze results/summaries -b 0 2 --by rank
}

test_samples() {
    sampled_process p/1_
    survives samples p
    survives samples p/1_results.json --format json
}

test_plan_and_devices() {
    echo 'pmc: SQ_WAVES TCC_HIT_sum' >counters.txt
    survives plan --arch gfx90a --set triage
    survives plan --arch gfx942 -b 2.1.9 -i counters.txt --counters SQ_LEVEL_WAVES --format json
    sysfs_machine sys mi210
    survives devices --sysfs sys
}

test_library() {
    synth w
    survives library w
}

run_tests "$@"
