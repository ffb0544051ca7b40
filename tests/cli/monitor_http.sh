#!/usr/bin/env bash
# /metrics, and clients that misbehave.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/monitor.sh
source "$TESTS/support/monitor.sh"

# status PATH [CURL_OPTION...]
status() {
    get "$PORT" "$@" --output /dev/null --write-out '%{http_code}' || true
}

rounds_reach() {
    get "$PORT" /metrics | awk -v n="$1" '/^waveprof_rounds_total/ { ok = $2 >= n } END { exit !ok }'
}

test_metrics_are_served_on_loopback() {
    gpus mi300x 1
    serving
    eventually rounds_reach 2
    get "$PORT" '/metrics?x=1' --include >page
    has page "Content-Type: text/plain; version=0.0.4"
    grep -q '^waveprof_gpu_power_watts{.*} 450$' page
    same "$(status /) $(status /metrics --head) $(status /metrics --request POST)" "404 200 501"
    "$WAVEPROF" monitor --sysfs sys --listen "$PORT" 2>second && fail "two took one port"
    has second "cannot listen on $PORT: Address already in use"
    stopping
}

# answer_to TEXT: the first line of the reply.
answer_to() {
    local line
    exec 3<>"/dev/tcp/127.0.0.1/$PORT"
    printf '%b' "$1" >&3
    read -r -t 30 line <&3 || true
    exec 3<&-
    echo "${line%$'\r'}"
}

test_malformed_and_large_requests_are_refused() {
    gpus mi300x 1
    serving
    same "$(answer_to 'nonsense\r\n\r\n')" "HTTP/1.1 400 Bad Request"
    same "$(answer_to 'GET /metrics HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n' | cut -c10-12)" 413
    same "$(status /metrics --header "X: $(printf '%17000s' x | tr ' ' x)")" 400
    for _ in {1..20}; do
        printf 'GET /metrics HTTP/1.1\r\n\r\n' >"/dev/tcp/127.0.0.1/$PORT"
    done
    same "$(status /metrics)" 200
    stopping
}

# is_closed FD SECONDS: whether the server hangs up within that time.
is_closed() {
    local status=0
    read -r -t "$2" -u "$1" 2>/dev/null || status=$?
    [ "$status" = 1 ]
}

test_slow_clients_delay_neither_sampling_nor_scrapes() {
    gpus mi300x 1
    serving --format json -e 804
    eventually latest '.gpus[0].counted'
    local first last before
    exec {first}<>"/dev/tcp/127.0.0.1/$PORT"
    for _ in {1..100}; do
        exec {last}<>"/dev/tcp/127.0.0.1/$PORT"
        printf 'GET /metrics HTTP/1.1\r\nX: ' >&"$last"
    done
    before=$(wc -l <out)
    eventually rounds_reach $((before + 3))
    is_closed "$first" 0.1 || fail "the oldest connection made no room"
    ! is_closed "$last" 0.01 || fail "sampling went on only once the slow clients were gone"
    [ "$(find "/proc/$MONITOR/fd" -lname 'socket:*' | wc -l)" -le 68 ] || fail "too many sockets"
    # A byte now and then does not keep a connection.
    for _ in {1..60}; do
        ! is_closed "$last" 0.5 || break
        (printf x >&"$last") 2>/dev/null || break
    done
    is_closed "$last" 0.1 || fail "a slow request was never ended"
    stopping
}

need_program curl
run_tests "$@"
