#!/usr/bin/env bash
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/monitor.sh
source "$TESTS/support/monitor.sh"

# Of the monitor and its sampler together.
resident_kib() {
    local sampler
    read -r sampler _ <"/proc/$MONITOR/task/$MONITOR/children" || true
    awk '/^RssAnon/ { sum += $2 } END { print sum }' "/proc/$MONITOR/status" "/proc/$sampler/status"
}

test_memory_stays_flat_over_100000_rounds() {
    local rounds=100000 before after good
    # A sanitizer finds a single leak as the monitor ends, so it needs fewer.
    ! grep -q '^WAVEPROF_SANITIZE:STRING=.' "$BUILD/CMakeCache.txt" || rounds=2000
    gpus mi210 1
    unset STANDIN_LOG STANDIN_FAULT
    mkfifo rows
    ASAN_OPTIONS+=:quarantine_size_mb=0:thread_local_quarantine_size_kb=0 \
        watching -e 805 gpu.busy --interval 0 --window 0.000001 --format csv -o rows
    exec 3<rows
    head -n 1000 <&3 >/dev/null
    before=$(resident_kib)
    good=$(head -n $((rounds + 1)) <&3 | grep -c '[0-9],80,,1$')
    after=$(resident_kib)
    cat <&3 >/dev/null &
    stopping
    [ "$good" -ge "$rounds" ] || fail "only $good rounds had their values"
    # Leaking the smallest allocation in each round would take 3,000 KiB.
    [ $((after - before)) -lt 256 ] || fail "memory grew from $before to $after KiB"
}

run_tests "$@"
