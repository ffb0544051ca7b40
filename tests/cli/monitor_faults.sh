#!/usr/bin/env bash
# What the monitor does when the SDK is missing, lies, fails, crashes or hangs.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/monitor.sh
source "$TESTS/support/monitor.sh"

# withholds FAULT KIND TEXT: GPU 1 keeps its sensors and loses its counters, for that reason.
withholds() {
    echo "$1" >fault
    once -e gpu.power 804 810 "${@:4}"
    check ".gpus[1] | [.values[]] == [450, null, null] and .errors.$2 == 1 and (.counted | not)"
    has err "$3"
}

test_without_the_sdk_or_the_permission_the_sensors_go_on() {
    gpus mi300x 2
    mkdir -p broken/lib
    echo "no library" >broken/lib/librocprofiler-sdk.so
    ROCM_PATH=broken withholds none unavailable "cannot load broken/lib/librocprofiler-sdk.so"
    withholds old unavailable "rocprofiler-sdk 0.5 is too old"
    withholds denied unavailable "/dev/kfd"
    withholds "refuse 1002" call "GPU 1: rocprofiler-sdk could not take the GPU's counters: Permission"
    check '.gpus[0].counted'
    withholds "absent 1002" call "lists no GPU with this KFD id"
}

test_a_failed_collection_exports_no_zero() {
    gpus mi300x 2
    withholds "error 1002" call "could not read the counters"
    check '.gpus[0].values."ops.rate_f64" == 0'
    withholds "empty 1002" call "left counters out"
    withholds "zero 1002" zero "every counter read zero"
    withholds "blind 1002" zero "CAP_PERFMON"
    once --format prometheus
    same "$(grep -c '^waveprof_ops_rate_f64' out)" 1
    rm "$(sysfs_drm sys 2)/gpu_busy_percent"
    withholds "blind 1002" zero "no wave was counted"
    withholds "zero 1002" zero "not known to be idle"
}

test_an_idle_gpu_has_true_zeros() {
    gpus mi300x 1
    echo 0 >"$(sysfs_drm sys 1)/gpu_busy_percent"
    echo idle >fault
    once -e 804 805 808
    check '.gpus[0] | .counted and [.values[]] == [null, 0, 0]'
}

test_an_idle_partition_of_a_busy_package_has_true_zeros() {
    sysfs_machine sys mi300x 1 DPX
    sensors 1
    echo idle 1002 >fault
    once -e 805 808
    check '.gpus[1] | .counted and [.values[]] == [0, 0]'
}

test_one_bad_counter_costs_only_its_fields() {
    gpus mi300x 1
    echo wild >fault
    once -e 804 811
    check '.gpus[0] | .errors.range == 1 and .values."valu.utilization" == null and
        (.values."mfma.utilization" | near(40))'
    has err "valu.utilization had an impossible value"
    echo unknown >fault
    once -e 802 804
    check '.gpus[0].values | ."wave.count" == null and (."mfma.utilization" | near(40))'
    has err "does not know SQ_WAVES"
}

test_a_read_with_more_records_than_room_is_repeated() {
    gpus mi300x 1
    echo many >fault
    once -e 804
    check '.sampler.reads == 2 and (.gpus[0].values[] | near(40))'
}

test_a_gpu_that_crashes_the_sdk_is_tried_less_and_less_while_others_count() {
    gpus mi300x 2
    withholds "crash 1002" crash "killed by signal 6"
    watching --format json -e 804 gpu.power
    eventually latest '.gpus[1].errors.crash >= 4'
    rm fault
    eventually latest '.gpus[1].counted'
    stopping
    has err "counting works again"
    jq -s . out >rounds
    check 'all(.[].gpus[]; .values."gpu.power" == 450) and .[-1].gpus[0].errors.crash == 0' rounds
    check 'any(.[]; .gpus[0].counted and (.gpus[1].counted | not))' rounds
    # It waits 0.1, 0.2 and 0.4 s between the four crashes.
    # shellcheck disable=SC2016
    check '[range(1; 5) as $n | first(.[] | select(.gpus[1].errors.crash == $n)).time] |
        .[3] - .[2] > 0.35' rounds
}

test_a_hang_stops_neither_the_sensors_nor_the_counting_for_good() {
    gpus mi300x 1
    watching --format json -e 804 gpu.power --timeout 2
    eventually latest '.gpus[0].counted'
    echo hang >fault
    eventually grep -q 'did not answer in time' err
    rm fault
    eventually latest '.gpus[0] | .counted and .errors.hang >= 1'
    stopping
    jq -s . out >rounds
    check 'any(.[].gpus[0]; .problem == "rocprofiler-sdk has not answered yet" and
        [.values[]] == [null, 450])' rounds
    while read -r pid; do
        [ ! -e "/proc/$pid" ] || fail "the sampler $pid is still there"
    done < <(awk '/^configure/ { print $3 }' calls)
}

test_a_pause_gives_the_counters_back() {
    gpus mi300x 1
    watching --format json -e 804 gpu.power
    eventually latest '.gpus[0].counted'
    kill -USR1 "$MONITOR"
    eventually latest '.sampler.paused and [.gpus[0].values[]] == [null, 450]'
    [ ! -e "/proc/$(awk '{ print $3; exit }' calls)" ] || fail "the sampler still holds the GPU"
    same "$(grep -c ^start calls)" "$(grep -c ^stop calls)"
    kill -USR2 "$MONITOR"
    eventually latest '.gpus[0] | .counted and ([.errors[]] | add) == 0'
    stopping
}

run_tests "$@"
