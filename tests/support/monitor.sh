# shellcheck shell=bash
# For tests of `waveprof monitor`, with the stand-in SDK of tests/sdk and a synthetic sysfs in sys/.
# The SDK's calls are lines of the file `calls`, and `echo crash 1002 >fault` sets a fault.
# shellcheck source=sysfs.sh
source "$(dirname "${BASH_SOURCE[0]}")/sysfs.sh"

export ROCM_PATH=$BUILD/tests/sdk/rocm-7 STANDIN_SYSFS=sys STANDIN_LOG=calls STANDIN_FAULT=fault

# sensors NODE: gives that node's package the files of an MI300X at work.
sensors() {
    local drm hwmon
    drm=$(sysfs_drm sys "$1") hwmon=$drm/hwmon/hwmon$1
    mkdir -p "$hwmon"
    echo 80 >"$drm/gpu_busy_percent"
    echo 57 >"$drm/mem_busy_percent"
    echo $((3 << 30)) >"$drm/mem_info_vram_used"
    echo 450000000 >"$hwmon/power1_input"
    echo 750000000 >"$hwmon/power1_cap"
    echo junction >"$hwmon/temp2_label"
    echo 71500 >"$hwmon/temp2_input"
    echo mem >"$hwmon/temp3_label"
    echo 55000 >"$hwmon/temp3_input"
    echo 2000000000 >"$hwmon/freq1_input"
}

# gpus MODEL COUNT: whole GPUs, with sensors.
gpus() {
    local node
    sysfs_machine sys "$1" "$2"
    for ((node = 1; node <= $2; node++)); do
        sensors "$node"
    done
}

# once OPTION...: one quick round, as JSON in `out`.
once() {
    wp monitor --sysfs sys --once --window 0.001 --format json "$@"
}

# eventually COMMAND...: until it succeeds, for at most a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$deadline" ] || fail "waited in vain for: $* $(tail -c 1500 err out)"
        sleep 0.03
    done
}

# watching OPTION...: starts a monitor, whose process id is MONITOR, until `stopping`.
watching() {
    "$WAVEPROF" monitor --sysfs sys --interval 0.05 --window 0.001 "$@" >out 2>err &
    MONITOR=$!
    trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
}

stopping() {
    kill "$MONITOR"
    wait "$MONITOR" || fail "the monitor exited $?: $(head -c 2000 err)"
}

# serving OPTION...: the same on a free port of loopback; sets PORT.
serving() {
    watching --listen 0 "$@"
    eventually grep -q '^serving ' err
    PORT=$(sed -n 's|^serving http://127.0.0.1:\([0-9]*\)/metrics$|\1|p' err)
    [ -n "$PORT" ] || fail "it is not on loopback: $(<err)"
}

# get PORT PATH [CURL_OPTION...]
get() {
    curl --silent --noproxy '*' --max-time 30 "${@:3}" "http://127.0.0.1:$1$2"
}

# latest FILTER: whether the jq filter is true of the last whole line of `out`.
latest() {
    tail -n 2 out | head -n 1 | jq -en "$JQ_FILTERS input | $1"
}
