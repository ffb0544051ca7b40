/* Threads that read one file: whichever is slow, chunks are taken over once and in order. */
#include "format/csv_chunks.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>

#include "support/test.h"

enum { ROWS = 40, ROW_BYTES = 5, WORKERS = 2, TRAYS = WORKERS * WP_CSV_TRAYS_PER_WORKER };

/* Each chunk is one row, which holds its own number. */
typedef struct {
    long in_tray[TRAYS], committed[ROWS], bad_row;
    size_t count, parsed_while_held_up;
    atomic_size_t parsed;
} record;

/* The first chunk is held up until every other tray is full, or it is clear that none will be. */
static wp_status parse(void *argument, size_t worker, size_t tray, wp_csv_cursor *cursor,
                       wp_error *err)
{
    (void)worker;
    record *r = argument;
    WP_TRY(wp_csv_cursor_next(cursor, err));
    const long row = r->in_tray[tray] = strtol(cursor->row.text, NULL, 10);
    for (time_t start = time(NULL); row == 0 && r->parsed < TRAYS - 1 && time(NULL) < start + 60;)
        sched_yield();
    if (row == 0)
        r->parsed_while_held_up = r->parsed;
    r->parsed++;
    return row == r->bad_row ? wp_fail(err, WP_BAD_INPUT, "line %d", (int)cursor->row_line) : WP_OK;
}

static wp_status commit(void *argument, size_t tray, wp_error *err)
{
    record *r = argument;
    if (r->count == ROWS)
        return wp_fail(err, WP_BAD_INPUT, "more chunks than rows");
    r->committed[r->count++] = r->in_tray[tray];
    return WP_OK;
}

static wp_status read_rows(record *r, wp_error *err)
{
    char text[ROWS * ROW_BYTES + 8] = "n,x\n";
    for (size_t row = 0; row < ROWS; row++)
        snprintf(text + 4 + row * ROW_BYTES, ROW_BYTES + 1, "%02zu,1\n", row);
    wp_context context;
    wp_context_init(&context, WORKERS, 1 << 30);
    wp_csv_file file;
    wp_notices notices = { 0 };
    wp_csv_job job = { parse, commit, r, WORKERS, ROW_BYTES };
    wp_status status = wp_csv_file_open(&file, test_file("t.csv", text),
                                        (const char *[]){ "n", NULL }, &context, err);
    if (status == WP_OK)
        status = wp_csv_read_chunks(&file, &context, &job, &notices, err);
    wp_csv_file_close(&file);
    wp_notices_free(&notices);
    for (size_t i = 0; i < r->count; i++)
        assert_int_equal(r->committed[i], i);
    return status;
}

static void a_slow_thread_does_not_stop_the_others(void **state)
{
    (void)state;
    wp_error err;
    record r = { .bad_row = -1 };
    assert_ok(read_rows(&r, &err));
    assert_int_equal(r.parsed_while_held_up, TRAYS - 1);
    assert_int_equal(r.count, ROWS);
    assert_int_equal(r.parsed, ROWS);
}

static void a_fault_met_ahead_is_told_in_its_turn(void **state)
{
    (void)state;
    wp_error err;
    record r = { .bad_row = 5 };
    assert_int_equal(read_rows(&r, &err), WP_BAD_INPUT);
    assert_string_equal(err.message, "line 7");
    assert_int_equal(r.count, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_thread_does_not_stop_the_others),
        cmocka_unit_test(a_fault_met_ahead_is_told_in_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
