# shellcheck shell=bash
# What a case is written with. It makes an input, times waveprof on it, and then times others:
#
#     synth wide-10k --dispatches 10000
#     ours "full report" analyze "$INPUT"
#     at_most 12 "wc -l" wc -l "$INPUT"/*.csv
#     memory_within 400

export LC_ALL=C
INPUTS=${BENCH_INPUTS:-$BUILD/bench-inputs}
RUNS=${BENCH_RUNS:-3}
WAVEPROF=$BUILD/waveprof

begin_table() {
    mkdir -p "$INPUTS"
    SCRATCH=$(mktemp -d "$INPUTS/scratch.XXXXXX")
    trap 'rm -rf "$SCRATCH"' EXIT
    echo '| Work | Input | Time | Memory | Beside it | Target |' >"$SCRATCH/table"
    echo '|---|--:|--:|--:|---|---|' >>"$SCRATCH/table"
}

end_table() {
    end_row
    cat "$SCRATCH/table"
    printf '\n%s; %s cores of %s; the fastest of %s runs, with the input in the page cache.\n' \
        "$("$WAVEPROF" --version)" "$(nproc)" \
        "$(sed -n 's/^model name\s*: //p' /proc/cpuinfo | head -1)" "$RUNS"
}

# calculate FORMAT EXPRESSION
calculate() {
    awk "BEGIN { printf \"$1\", ($2) }"
}

# Three digits of a time in seconds.
duration() {
    awk -v s="$1" 'BEGIN { printf (s < 0.9995 ? "%.3g ms" : s < 999 ? "%.3g s" : "%.0f s"),
                                  (s < 0.9995 ? 1000 * s : s) }'
}

# input NAME COMMAND...: sets INPUT to a folder, which `COMMAND... FOLDER` makes unless it is there.
input() {
    INPUT=$INPUTS/$1
    [ ! -e "$INPUT" ] || return 0
    say "making $INPUT"
    "${@:2}" "$SCRATCH/input" >&2
    mv "$SCRATCH/input" "$INPUT"
    sync --file-system "$INPUT"
}

run_synth() {
    "$BUILD/waveprof-synth" "${@: -1}" "${@:1:$#-1}"
}

# synth NAME OPTION...: an input from waveprof-synth.
synth() {
    input "$1" run_synth "${@:2}"
}

# measure RUNS COMMAND...: sets TIME to the seconds of the fastest run, and MEMORY to the most MB.
# What a run writes belongs in $SCRATCH/out.
measure() {
    local run start took kb
    TIME=1e9 MEMORY=0
    for ((run = 0; run < $1; run++)); do
        rm -rf "$SCRATCH/out"
        start=$EPOCHREALTIME
        command time -f %M -o "$SCRATCH/kb" "${@:2}" >/dev/null 2>"$SCRATCH/log" ||
            die "failed: ${*:2}" "$(tail -5 "$SCRATCH/log")"
        took="$EPOCHREALTIME - $start"
        kb=$(tail -1 "$SCRATCH/kb")
        TIME=$(calculate %.6f "$took < $TIME ? $took : $TIME")
        MEMORY=$(calculate %.0f "$kb * 0.001024 > $MEMORY ? $kb * 0.001024 : $MEMORY")
    done
    rm -rf "$SCRATCH/out"
}

ROW='' BESIDE='' TARGETS=''

end_row() {
    [ -z "$ROW" ] || echo "| $ROW | ${BESIDE#; } | ${TARGETS#; } |" >>"$SCRATCH/table"
    ROW='' BESIDE='' TARGETS=''
}

# ours WORK ARGUMENT...: times waveprof and starts a row. OUR_TIME is its time.
ours() {
    local size=''
    end_row
    if [ -n "${INPUT:-}" ]; then
        find "$INPUT/" -type f -exec cat {} + >/dev/null
        size=$(du -sbL "$INPUT" | awk '{ printf ($1 < 1e7 ? "%.1f MB" : "%.0f MB"), $1 / 1e6 }')
    fi
    measure "$RUNS" "$WAVEPROF" "${@:2}"
    OUR_TIME=$TIME OUR_MEMORY=$MEMORY
    ROW="$1 | $size | $(duration "$TIME") | $MEMORY MB"
}

# target TEXT CONDITION
target() {
    TARGETS+="; $1: $(calculate %s "$2 ? \"met\" : \"**missed**\"")"
}

memory_within() {
    target "$1 MB" "$OUR_MEMORY <= $1"
}

# takes_at_most TIMES NAME SECONDS: compares with a time already measured. TIMES is - for no target.
takes_at_most() {
    BESIDE+="; $(calculate %.1f "$OUR_TIME / $3") × $2"
    [ "$1" = - ] || target "at most $1 × $2" "$OUR_TIME <= $1 * $3"
}

# at_most TIMES NAME COMMAND...
at_most() {
    measure "$RUNS" "${@:3}"
    takes_at_most "$1" "$2" "$TIME"
    BESIDE+=" ($(duration "$TIME"))"
}

# faster TIMES NAME COMMAND...: TIMES is - for no target.
faster() {
    measure "$RUNS" "${@:3}"
    BESIDE+="; $(calculate "$(calculate %s "$TIME > 99 * $OUR_TIME ? \"%.0f\" : \"%.1f\"")" \
        "$TIME / $OUR_TIME") × as fast as $2 ($(duration "$TIME"), $MEMORY MB)"
    [ "$1" = - ] || target "$1 × as fast as $2" "$TIME >= $1 * $OUR_TIME"
}
