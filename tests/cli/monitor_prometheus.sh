#!/usr/bin/env bash
# The exporter and the shipped dashboard against the real Prometheus.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/monitor.sh
source "$TESTS/support/monitor.sh"

test_promtool_accepts_every_field() {
    gpus mi350x 2
    once --format prometheus -e all l2.hit_rate vmem.latency fabric.read_bytes kernel.clock
    promtool check metrics <out
    once --format prometheus --names rdc -e 800-828
    promtool check metrics <out
}

test_a_product_name_stays_a_label() {
    gpus mi300x 1
    sysfs_set sys 1 device_id 1
    sysfs_set sys 1 simd_count 40
    printf 'A "b"} 1\nc \\ \xff' >"$(sysfs_drm sys 1)/product_name"
    once --format prometheus
    has out 'model="A \"b\"} 1'
    promtool check metrics <out
}

test_the_32_partitions_of_a_real_tree_are_32_series() {
    need_recordings
    tar xzf "$SHARED/recordings/topology/mi308x-cpx.tar.gz"
    mv mi308x-cpx sys
    once --format prometheus -e salu.utilization 800-817
    promtool check metrics <out
    # The stand-in's scalar unit is busy for the last two digits of the KFD id.
    same "$(awk -F'[" ]' '/^waveprof_salu/ && $4 % 100 == int($NF * 100 + 0.5) { print $4 }' out |
        sort -u | wc -l)" 32
}

# answers QUERY FILTER: the jq filter is true of the query's results.
answers() {
    get "$WEB" /api/v1/query --get --data-urlencode "query=$1" |
        jq -en "$JQ_FILTERS input | .data.result | $2"
}

test_prometheus_scrapes_and_answers_the_dashboards_queries() {
    gpus mi300x 2
    serving
    cat >prometheus.yml <<END
scrape_configs:
  - job_name: gpus
    scrape_interval: 200ms
    static_configs: [{ targets: ["127.0.0.1:$PORT"] }]
END
    prometheus --config.file=prometheus.yml --storage.tsdb.path=tsdb \
        --web.listen-address=127.0.0.1:0 2>log &
    eventually grep -q 'msg="Listening on"' log
    WEB=$(sed -n 's/.*msg="Listening on" address=127.0.0.1:\([0-9]*\).*/\1/p' log)
    eventually answers 'sum(waveprof_gpu_power_watts)' '.[0].value[1] == "900"'
    eventually answers 'waveprof_mfma_utilization_ratio{kfd_id="1002"}' \
        '.[0].value[1] | tonumber | near(0.4)'
    # shellcheck disable=SC2016
    jq -r '.panels[].targets[].expr | gsub("\\$(instance|gpu)"; ".*") |
        gsub("\\$__rate_interval"; "1m")' "$ROOT/packaging/grafana-dashboard.json" >queries
    [ "$(wc -l <queries)" -gt 10 ]
    while read -r query; do
        eventually answers "$query" 'length > 0'
    done <queries
    stopping
}

test_the_systemd_units_command_serves() {
    gpus mi300x 1
    local words
    read -ra words < <(sed -n 's/^ExecStart=\S* monitor //p' "$ROOT/packaging/waveprof-monitor.service")
    serving "${words[@]}" --listen 0
    get "$PORT" /metrics >page
    has page waveprof_gpu_info
    stopping
}

need_program prometheus
need_program promtool
need_program curl
run_tests "$@"
