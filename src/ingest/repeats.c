#include "ingest/repeats.h"

#include <math.h>
#include <string.h>

/* Counts of cycles and stalls often differ by a third from run to run. */
#define FAR_APART_PERCENT 50

enum { STEP = 1024 };

typedef struct {
    uint32_t pass, column;
} cell;

static wp_status compare(const wp_join *join, cell first, cell other, wp_repeated_counter *out,
                         wp_error *err)
{
    double a[STEP], b[STEP], distance = 0;
    for (size_t at = 0; at < join->count; at += STEP) {
        size_t count = wp_min(join->count - at, STEP);
        WP_TRY(wp_join_read(join, first.pass, first.column, at, count, a, err));
        WP_TRY(wp_join_read(join, other.pass, other.column, at, count, b, err));
        for (size_t i = 0; i < count; i++) {
            if (isnan(a[i]) || isnan(b[i]))
                continue;
            out->first += a[i];
            out->other += b[i];
            distance += fabs(a[i] - b[i]);
        }
    }
    double larger = fmax(fabs(out->first), fabs(out->other));
    out->difference_percent = larger ? 100 * distance / larger : 0;
    return WP_OK;
}

typedef struct {
    wp_names names;
    WP_VEC(cell) firsts; /* for each name */
} counter_list;

static wp_status compare_pass(wp_join *join, uint32_t pass, counter_list *seen, wp_error *err)
{
    const wp_set_pass *passes = join->set.passes.at;
    const wp_names *columns = wp_table_columns(passes[pass].table);
    for (uint32_t c = 0; c < wp_names_count(columns); c++) {
        const char *name = wp_names_text(columns, c);
        if (!strcmp(name, WP_DURATION) || !strcmp(name, WP_ACCUMULATOR))
            continue;
        uint32_t number = wp_names_add(&seen->names, name);
        if (number >= seen->firsts.n) {
            if (number == WP_NONE || !WP_PUSH(seen->firsts, (cell){ pass, c }))
                return wp_fail_memory(err);
            continue;
        }
        cell first = seen->firsts.at[number];
        wp_repeated_counter repeat = { .counter = name,
                                       .first_pass = passes[first.pass].name,
                                       .other_pass = passes[pass].name };
        WP_TRY(compare(join, first, (cell){ pass, c }, &repeat, err));
        if (!WP_PUSH(join->repeats, repeat))
            return wp_fail_memory(err);
    }
    return WP_OK;
}

static wp_status note_worst(wp_join *join, wp_error *err)
{
    const wp_repeated_counter *worst = NULL;
    for (size_t i = 0; i < join->repeats.n; i++)
        if (join->repeats.at[i].difference_percent >
            (worst ? worst->difference_percent : FAR_APART_PERCENT))
            worst = &join->repeats.at[i];
    if (!worst)
        return WP_OK;
    return wp_notices_add(&join->set.notices, err, "counters-disagree",
                          "%s adds up to %.0f in %s and to %.0f in %s, and differs by %.0f%% over "
                          "the same dispatches; the application may not repeat itself",
                          worst->counter, worst->first, worst->first_pass, worst->other,
                          worst->other_pass, worst->difference_percent);
}

wp_status wp_join_compare_repeats(wp_join *join, wp_error *err)
{
    /* A joined file repeats the passes beside it by its nature. */
    if (join->set.passes.n < 2 || join->set.passes.at[0].joined)
        return WP_OK;
    counter_list seen = { 0 };
    wp_status status = WP_OK;
    for (uint32_t p = 0; status == WP_OK && p < join->set.passes.n; p++)
        status = compare_pass(join, p, &seen, err);
    wp_names_free(&seen.names);
    free(seen.firsts.at);
    return status == WP_OK ? note_worst(join, err) : status;
}
