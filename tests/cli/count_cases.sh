#!/usr/bin/env bash
# The closing line of ./dev test, on a real run of CTest with every kind of outcome.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

# add NAME STATUS LINE...: a test that prints the lines and exits with the status.
add() {
    printf '%s\n' "${@:3}" >"$1.txt"
    echo "add_test($1 sh -c \"cat $1.txt; exit $2\")" >>CTestTestfile.cmake
    echo "set_tests_properties($1 PROPERTIES SKIP_RETURN_CODE 77)" >>CTestTestfile.cmake
}

test_counts_cases_and_names_the_skipped() {
    add script 77 'ok    test_a' 'ok    test_b' 'tmux is not installed' 'skip  test_c'
    add unit 1 '[ RUN      ] a' '[       OK ] a' '[ RUN      ] b' '[  FAILED  ] b' \
        '[  FAILED  ] 1 test(s), listed below:' '[  FAILED  ] b'
    add crash 99 '[ RUN      ] a' '[       OK ] a' '[ RUN      ] b'
    add plain 0 'nothing to count'
    add absent 77 'no recordings'
    ! ctest >ctest.txt 2>&1 || fail "ctest passed"
    awk -f "$ROOT/scripts/count-cases.awk" ctest.txt Testing/Temporary/LastTest.log >out
    same "$(tail -1 out)" "5 passed, 2 failed, 2 skipped"
    has out "skipped: script test_c (tmux is not installed)"
    has out "skipped: absent (no recordings)"
}

run_tests "$@"
