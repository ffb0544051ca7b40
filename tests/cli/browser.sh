#!/usr/bin/env bash
# The HTML report in Chromium. This makes the pages, and web/tests clicks on them.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"
# shellcheck source=../support/workload.sh
source "$TESTS/support/workload.sh"
# shellcheck source=../support/samples.sh
source "$TESTS/support/samples.sh"

test_pages_work_in_a_browser() {
    need_program node
    need_program chromium
    [ -d "$ROOT/web/node_modules" ] || skip "'./dev lint web' installs the browser's driver"
    "$BUILD/waveprof-synth" demo
    "$BUILD/waveprof-synth" --optimised tuned
    wp report "$PWD/demo" "$PWD/tuned" -o demo.html
    wp analyze demo -k transpose -n per_wave --format json -o transpose.json

    "$BUILD/waveprof-synth" job --ranks 4 --slow-rank 2 --dispatches 40
    wp report job -o job.html
    "$BUILD/waveprof-synth" large --ranks 17 --slow-rank 2 --dispatches 40 -b l2.hit_rate
    wp summarize large -o summaries
    wp report summaries -o large-job.html

    workload '<i>odd' SQ_WAVES,TCC_HIT_sum,TCC_MISS_sum <<'END'
0,</script><img src=x onerror=alert(1)>,3000,4,-1,2
1,first(float*),2000,4,1,1
END
    demo_samples | sampled_process '<i>odd/passes/pc_sampling/7_ps_file_'
    wp report '<i>odd' -o odd.html

    # Nine cycles in a nanosecond.
    workload fast GRBM_GUI_ACTIVE,SQ_ACTIVE_INST_VALU <<<'0,A,100000,900000,9000000'
    wp report fast -o fast.html

    CHROMIUM=$(command -v chromium) node --test-reporter=spec "$ROOT/web/tests/page.js"
}

run_tests "$@"
