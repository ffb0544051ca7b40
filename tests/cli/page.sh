#!/usr/bin/env bash
# The HTML report as a file and as served, without a browser; browser.sh clicks on it.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/workload.sh
source "$TESTS/support/workload.sh"
# shellcheck source=../support/samples.sh
source "$TESTS/support/samples.sh"

# block ID: that block of the page in `out`, into a file of its name.
block() {
    sed -n "s|^<script type=\"application/json\" id=\"$1\">||p" out >"$1"
    [ -s "$1" ] || fail "the page has no block $1"
}

# same_values JSON BLOCK FILTER: the block has the values of kernel 1's rows that pass the filter.
same_values() {
    # shellcheck disable=SC2016
    jq -n --slurpfile json "$1" --slurpfile block "$2" --slurpfile run r0 "
        [\$run[0].tables[].rows[] | select($3)] as \$rows | {
            page: [\$rows | keys[] as \$i | select(.[\$i].channels | not)
                   | [.[\$i].key, \$block[0].values[\$i][0]]] | unique,
            json: [\$json[0].runs[0].metrics[] | select(.channel == null)
                   | select(.key | IN(\$rows[].key)) | [.key, ([.values[]] | until(. == [] or last != null; .[:-1]))]] | unique}" >both
    check '(.page | length > 100) and .page - .json == []' both
}

test_numbers_equal_those_of_the_json() {
    "$BUILD/waveprof-synth" --arch gfx90a --dispatches 40 w
    wp analyze w -k 1 --format json -o per_kernel
    wp analyze w -k 1 --format json -n per_wave -o per_wave
    wp diagnose w --format json -o diagnosis
    wp report w
    block r0 && block r0-k1 && block r0-k1-per_wave
    same_values per_kernel r0-k1 true
    same_values per_wave r0-k1-per_wave '.normalised and (.channels | not)'
    same "$(jq -c .verdict.findings r0-k1)" "$(jq -c '.kernels[1].findings' diagnosis)"
    check '.synthetic and (codes | index("synthetic")) != null' r0
}

test_a_kernel_may_have_several_of_the_foremost_findings() {
    "$BUILD/waveprof-synth" --arch gfx90a --dispatches 10 w
    wp report w -k stencil
    block r0
    check '[.advised[].finding][:2] == [0, 1]' r0
}

test_names_cannot_leave_their_block() {
    local name='</script><!--<script>alert(1)</script>'
    workload '<b>w' SQ_WAVES <<<"0,$name,1000,4"
    wp report '<b>w'
    lacks out '<b>w'
    lacks out '<script>'
    lacks out '<!--'
    block r0
    same "$(jq -r '.kernels[0].name' r0)" "$name"
}

test_the_page_refers_to_nothing_outside() {
    abc_workload w
    wp report w
    has out "default-src 'none'"
    same "$(grep -oE 'https?://[^"]*|(src|href)="[^"]*' out | sort -u | xargs -d '\n')" \
        'href="data:, http://www.w3.org/2000/svg'
}

test_a_filter_selects_as_in_analyze() {
    abc_workload w
    wp report w --gpu-id 0
    block r0
    check '[.kernels[] | [.index, .name, .percent]] == [[0, "A", 75], [2, "C", 25]]' r0
    block r0-k2
    lacks out 'id="r0-k1"'
}

test_many_kernels_give_a_small_page_that_says_so() {
    seq 1200 | awk '{ print $1 ",kernel_" $1 "," 1000 + $1 ",4" }' | workload w SQ_WAVES
    wp report w
    block r0
    check '.kernel_count == 1200 and (.kernels | length) == 1000 and .detailed >= 100
           and .detailed <= 250' r0
    [ "$(wc -c <out)" -lt 10000000 ]
}

test_a_span_of_durations_keeps_its_outlier() {
    seq 1000 | awk '{ print $1 ",k," ($1 == 503 ? 9000 : 1000) ",4" }' | workload w SQ_WAVES
    wp report w
    block r0-k0
    check '.span == 5 and (.durations | length == 200 and map(select(.[2] > 1000))
           == [[501, 1000, 9000]])' r0-k0
}

test_samples_go_to_their_kernel() {
    workload w SQ_WAVES <<<$'0,first(float*),2000,4\n1,second(),1000,4\n2,third,500,4'
    demo_samples | sampled_process w/passes/pc_sampling/7_ps_file_
    wp report w
    block r0-k0 && block r0-k1 && block r0-k2 && block r0-kall
    same "$(jq -c .samples.samples r0-k0 r0-k1 r0-k2 r0-kall | xargs)" "12 4 null 16"
}

test_further_runs_are_compared_with_the_first() {
    abc_workload a
    workload b SQ_WAVES <<<'0,A,1500,10'
    wp compare a b --format json -o compared
    wp report a b
    block r1 && block c1
    same "$(jq -c .kernels c1)" "$(jq -c '.comparisons[0].kernels' compared)"
}

test_a_failure_leaves_no_page() {
    abc_workload w
    exits 1 report w -k nothing -o page.html
    # shellcheck disable=SC2046
    exits 2 report $(printf 'w %.0s' {1..17}) -o page.html
    has err "at most 16 runs"
    same "$(echo page.html*)" 'page.html*'
}

# serve ARGUMENT...: sets URL and SERVER.
serve() {
    rm -f address && mkfifo address
    "$WAVEPROF" analyze "$@" >address 2>log &
    SERVER=$!
    trap 'kill "$SERVER" 2>/dev/null || true' EXIT
    read -r URL <address || fail "no address: $(cat log)"
}

status_of() {
    curl --noproxy '*' -s -o body -w '%{http_code}' "$@"
}

test_gui_serves_the_same_page_at_a_secret_address() {
    abc_workload w
    wp report w -k B
    serve w -k B --gui --random-port
    [[ $URL =~ ^http://127\.0\.0\.1:[0-9]+/[0-9a-f]{32}$ ]] || fail "the address is $URL"
    same "$(status_of "$URL")" 200
    cmp body out
    for wrong in "${URL%/*}/" "${URL%?}" "${URL}0" "${URL%?}g"; do
        same "$(status_of "$wrong")" 404
    done
    [ "$(status_of -H 'Host: elsewhere.example' "$URL")" -ge 400 ]

    local first=$URL port=${URL##*:}
    exits 1 analyze w --gui "${port%/*}"
    has err --random-port
    kill -TERM "$SERVER"
    wait "$SERVER"
    serve --random-port w
    [ "${URL##*/}" != "${first##*/}" ]
}

test_gui_refuses_what_it_would_ignore() {
    abc_workload w
    exits 2 analyze w --gui 70000
    exits 2 analyze w --gui 0.0.0.0:8050
    exits 2 analyze w --gui --format json
    has err "leave out --format"
}

run_tests "$@"
