# shellcheck shell=bash
# The harness of tests/cli. A script sources it, defines functions named test_*, and ends with
# `run_tests "$@"`. Each test runs in a subshell, in an empty folder of its own, under `set -e`.
# Name tests on the command line to run only those.

set -uo pipefail
export LC_ALL=C
unset COLUMNS NO_COLOR
TESTS=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ROOT=$(dirname "$TESTS")
BUILD=${WAVEPROF_BUILD:-$ROOT/build}
WAVEPROF=$BUILD/waveprof
SHARED=${WAVEPROF_SHARED:-}
# A sanitizer's report must not pass for the exit status of bad input.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=exitcode=99

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Under CI everything is installed, so a test that would skip fails instead.
skip() {
    [ -z "${WAVEPROF_NO_SKIP:-}" ] || fail "may not be skipped: $*"
    echo "$*"
    exit 77
}

need_recordings() {
    [ -d "$SHARED/recordings" ] || skip "WAVEPROF_SHARED does not name a folder with recordings/"
}

need_program() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# exits STATUS ARGUMENT...: runs waveprof, leaving its output in the files `out` and `err`.
exits() {
    local want=$1 got=0
    shift
    "$WAVEPROF" "$@" >out 2>err || got=$?
    [ "$got" = "$want" ] || fail "waveprof $* exited $got, not $want: $(head -c 2000 err)"
}

wp() {
    exits 0 "$@"
}

# has FILE TEXT, lacks FILE TEXT: the text is literal.
has() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 2000 "$1")"
}

lacks() {
    [ -f "$1" ] || fail "$1 does not exist"
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2': $(grep -F -- "$2" "$1" | head -c 1000)"
}

same() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# Filters for `check`: metric("2.1.9") or metric("l2.hit_rate") is that entry of the first run;
# near(x) allows one part in a million, near(x; slack) an absolute difference.
# shellcheck disable=SC2016
JQ_FILTERS='
def metric($m): first(.runs[0].metrics[] | select(.id == $m or .key == $m));
def near($x; $slack): type == "number" and (. - $x | fabs) <= $slack;
def near($x): near($x; ($x | fabs) * 1e-6 + 1e-12);
def codes: [.notices[].code];'

# check FILTER [FILE]: the jq filter must give exactly `true` on the JSON in FILE (default: out).
check() {
    local got
    got=$(jq -c "$JQ_FILTERS $1" "${2:-out}") || fail "jq could not run: $1"
    [ "$got" = true ] || fail "$1 gave '${got:0:500}'"
}

run_tests() {
    local names=("$@") name folder status passed=0 failed=0 skipped=0
    [ $# -gt 0 ] || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        folder=$(mktemp -d)
        (
            set -eE
            trap 'echo "FAILED: line $LINENO: $BASH_COMMAND" >&2' ERR
            cd "$folder"
            "$name"
        ) </dev/null
        status=$?
        chmod -R u+rwX "$folder" && rm -rf "$folder"
        case $status in
        0) passed=$((passed + 1)) && echo "ok    $name" ;;
        77) skipped=$((skipped + 1)) && echo "skip  $name" ;;
        *) failed=$((failed + 1)) && echo "FAIL  $name" ;;
        esac
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    [ "$failed" = 0 ] && [ $((passed + skipped)) -gt 0 ] || exit 1
    # Keep tests that may skip in scripts of their own: one skip marks the whole script.
    [ "$skipped" = 0 ] || exit 77
}
