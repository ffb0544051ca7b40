#!/usr/bin/env bash
# A workload served by the stand-in for rocprofv3 comes through plan, profile, join and analyze
# with the metrics that it had.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/standin.sh
source "$TESTS/support/standin.sh"

# replay WORKLOAD MODEL LEAST [OPTION...]: it has at least that many values, and none changes.
replay() {
    rm -rf sys w
    sysfs_machine sys "$2"
    application true
    STANDIN_WORKLOAD=$1 profiles 0 "${@:4}"
    wp analyze "$1" --format json -o recorded
    # Clocks and CU counts are the machine's, not the profile's.
    cp "$1/sysinfo.csv" w
    wp analyze w --format json -o replayed
    jq -n --slurpfile a recorded --slurpfile b replayed "$JQ_FILTERS"'
        def flat: [.[0].runs[0].metrics[] | "\(.id) \(.key)" as $name | .values | to_entries[]
            | select(.value | type == "number") | .key |= "\($name) \(.)"] | from_entries;
        ($b | flat) as $replayed | $a | flat | to_entries
        | {values: length, changed: map(.value as $v | select($replayed[.key] | near($v) | not)
            | .replayed = $replayed[.key])}' >out
    check 'if .changed == [] then true else .changed end'
    check ".values >= $3 or .values"
}

test_the_demo_comes_through() {
    "$BUILD/waveprof-synth" demo --arch gfx90a --dispatches 10 2>/dev/null
    replay demo mi210 1000
}

# replay_recording NAME MODEL LEAST
replay_recording() {
    need_recordings
    cp -r --no-preserve=mode "$SHARED/recordings/workloads/$1" .
    # Two passes of the recording counted cycles, and differ. The stand-in can serve only one count.
    sed -i '1s/GRBM_GUI_ACTIVE/SECOND_COUNT/' "$1/SQ_LEVEL_WAVES.csv"
    # It holds metrics that the full report leaves out, so they are all asked for by name.
    local keys
    wp analyze "$1" --format json
    mapfile -t keys < <(jq -r '[.runs[0].metrics[] | select(.dispatches > 0).key] | unique[]' out)
    replay "$@" -b "${keys[@]}"
}

test_a_recording_of_an_mi200_comes_through() {
    replay_recording vcopy-mi200 mi210 2000
}

test_a_recording_of_an_mi300a_comes_through() {
    replay_recording vcopy-mi300a mi300a 4000
}

run_tests "$@"
