#!/usr/bin/env bash
# waveprof export --to sqlite.
# shellcheck source=tests/support/harness.sh
. "$(dirname "$0")/../support/harness.sh"
# shellcheck source=tests/support/workload.sh
. "$TESTS/support/workload.sh"

# answers SQL ROWS: the rows have blanks between them.
answers() {
    same "$(sqlite3 -nullvalue - team.db "$1" | paste -sd ' ')" "$2"
}

test_views_answer_the_common_questions() {
    need_program sqlite3
    abc_workload w
    wp export w --to sqlite -o team.db --label "it's v1"
    answers "PRAGMA user_version; PRAGMA foreign_key_check; PRAGMA integrity_check" "1 ok"
    answers "SELECT label, gpu_arch, dispatches, total_ns, synthetic FROM runs" "it's v1|gfx90a|3|6000.0|0"
    answers "SELECT value, origin FROM facts WHERE name = 'cu_per_gpu'" "104|recorded"
    answers "SELECT kernel, total_ns FROM kernel_times ORDER BY place" "A|3000.0 B|2000.0 C|1000.0"
    answers "SELECT avg, min, median, max, unit FROM run_metrics WHERE key = 'l2.hit_rate'" "44.0|10.0|50.0|75.0|%"
    answers "SELECT kernel, avg FROM kernel_metrics WHERE key = 'l2.hit_rate' ORDER BY 1" "A|75.0 B|50.0 C|10.0"
    answers "SELECT dispatch, gpu, value FROM dispatch_metrics WHERE key = 'l2.hit_rate' ORDER BY 1" \
        "0|0|75.0 1|1|50.0 2|0|10.0"
    answers "SELECT count(*) FROM metrics WHERE formula = '' OR description = ''" 0
}

test_runs_add_up_to_a_history() {
    need_program sqlite3
    abc_workload w
    workload faster SQ_WAVES <<<"0,A,1500,1"$'\n'"1,');DROP TABLE runs;--,10,1"
    workload larger Grid_Size <<<"0,A,9000,8192"
    wp export w faster --to sqlite -o team.db -b l2.hit_rate
    wp export larger --to sqlite -o team.db --dispatch-values none
    answers "SELECT run_id, previous_run_id, change_percent FROM kernel_history WHERE kernel = 'A' ORDER BY 1" \
        "1|-|- 2|1|-50.0 3|-|-"
    answers "SELECT count(*) FROM kernels; SELECT count(*) FROM dispatch_values" "4 3"
    answers "SELECT avg, note LIKE '%TCC_HIT_sum%' FROM run_metrics WHERE run_id = 2" "-|1"
    lacks err "added again"
    wp export w --to sqlite -o team.db -b l2.hits -n per_wave
    has err "run 1 of team.db has the same dispatches and time"
    answers "PRAGMA foreign_keys = ON; DELETE FROM runs WHERE id IN (1, 4); SELECT count(*) FROM dispatch_values" 0
}

test_a_failure_leaves_the_file_as_it_was() {
    need_program sqlite3
    abc_workload w
    wp export w --to sqlite -o team.db
    sqlite3 team.db "CREATE TRIGGER quota BEFORE INSERT ON dispatch_values BEGIN SELECT RAISE(ABORT, 'over quota'); END"
    sqlite3 team.db .dump >before
    exits 1 export w --to sqlite -o team.db
    has err "team.db: cannot write: over quota"
    sqlite3 team.db .dump | cmp - before
    exits 1 export absent --to sqlite -o new.db
    exits 1 export w --to sqlite -o no/folder.db
    [ ! -e new.db ]
}

test_other_files_are_left_alone() {
    need_program sqlite3
    abc_workload w
    sqlite3 other.db "CREATE TABLE runs (x)"
    wp export w --to sqlite -o later.db
    sqlite3 later.db "PRAGMA user_version = 2"
    seq 1000 >notes.txt
    md5sum other.db later.db notes.txt >sums
    exits 1 export w --to sqlite -o other.db
    has err "another program's database"
    exits 1 export w --to sqlite -o later.db
    has err "version 2 of the schema"
    exits 1 export w --to sqlite -o notes.txt
    has err "is not a database"
    md5sum --quiet -c sums
    wp export w --to sqlite -o :memory:
    [ -s :memory: ]
}

test_writers_take_turns() {
    need_program sqlite3
    abc_workload w
    local writers=() writer
    for writer in 1 2 3; do
        "$WAVEPROF" export w -q --to sqlite -o team.db &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do wait "$writer"; done
    answers "SELECT count(*) FROM dispatches GROUP BY run_id" "3 3 3"
}

run_tests "$@"
