# Usage: awk -f count-cases.awk CTEST_OUTPUT CTEST_LOG
#
# Counts test cases in CTest's log, where a test is a whole program or script, and lists the cases
# that were skipped. It knows the lines of cmocka and of tests/support/harness.sh. A program that
# prints neither is one case, and one that fails without naming a case adds a failure.

function skip(name, reason) {
    skipped++
    here["skipped"]++
    print "skipped: " test (name == "" ? "" : " " name) (reason == "" ? "" : " (" reason ")")
}

function end_test(outcome) {
    if (outcome == "failed" && !here["failed"])
        failed++
    else if (outcome == "skipped" && !here["skipped"])
        skip("", last_output)
    else if (outcome == "passed" && !here["passed"] && !here["skipped"])
        passed++
    test = ""
}

# The log says that a skipped test passed; only the output tells them apart.
NR == FNR { if ($NF == "(Skipped)") was_skipped[$3] = 1; next }

/^[0-9]+\/[0-9]+ Test: / { test = $3; split("", here); running = ""; last_output = "" }

/^\[ RUN      \] / { running = $NF }
/^\[       OK \] / || /^ok    test_/ { passed++; here["passed"]++ }
/^FAIL  test_/ || (/^\[  FAILED  \] / && $NF == running) { failed++; here["failed"]++; running = "" }
/^skip  test_/ { skip($2, previous) }
/^\[  SKIPPED \] / && $NF == running { skip(running, ""); running = "" }

/^<end of output>$/ { last_output = previous }
test != "" && /^Test Passed\.$/ { end_test(test in was_skipped ? "skipped" : "passed") }
test != "" && /^Test (Failed\.|Fail Reason:)$/ { end_test("failed") }

{ previous = $0 }

END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }
