# shellcheck shell=bash
# What ./dev, .ci/run and the benchmark share: messages, installing, building and running tests.

set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for the scripts that source this one
BUILD=${WAVEPROF_BUILD:-$ROOT/build}
CACHE=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/waveprof
JOBS=${JOBS:-$(nproc)}

say() {
    printf 'dev: %s\n' "$@" >&2
}

die() {
    say "$@"
    exit 1
}

# shellcheck source=install.sh
source "$ROOT/scripts/install.sh"
use_conda_environment

# configure FOLDER [CMAKE_OPTION...]: a new folder starts without the tests and their packages.
configure() {
    local folder=$1 first=()
    shift
    [ -f "$folder/CMakeCache.txt" ] || first=(-G Ninja -DWAVEPROF_TESTS=OFF)
    cmake -S "$ROOT" -B "$folder" "${first[@]}" "$@" >/dev/null
}

# compile FOLDER TARGET...: off a terminal, only what the compiler has to say is shown.
compile() {
    local command=(cmake --build "$1" --parallel "$JOBS" --target "${@:2}")
    if [ -t 1 ]; then
        "${command[@]}"
    else
        "${command[@]}" | sed -E '/^\[[0-9]+\/[0-9]+\] |^ninja: no work/d'
    fi
}

# run_ctest FOLDER [CTEST_OPTION...]: ends with the skipped test cases and the count of all.
run_ctest() {
    local folder=$1 status=0
    shift
    # Many tests wait for a daemon or a signal, which leaves room for one more.
    ctest --test-dir "$folder" --parallel $((JOBS + 1)) --output-on-failure --no-tests=error "$@" |
        tee "$folder/ctest.txt" || status=$?
    LC_ALL=C awk -f "$ROOT/scripts/count-cases.awk" "$folder/ctest.txt" \
        "$folder/Testing/Temporary/LastTest.log"
    return "$status"
}
