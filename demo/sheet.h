/* The counters of one file, as text that is made once for each specimen. */
#ifndef WP_DEMO_SHEET_H
#define WP_DEMO_SHEET_H

#include "demo/job.h"

typedef void synth_cell_fn(wp_out *out, size_t column, const char *name, uint64_t value);

/* Set the first two members, zero the rest, and add columns. */
typedef struct {
    const synth_job *job;
    synth_cell_fn *write_cell;

    wp_names columns;
    wp_out *texts; /* for each specimen */
    synth_counters counters;
} synth_sheet;

/* Adds the counters of that pass which it lacks; accumulators only if asked. */
wp_status synth_sheet_add_pass(synth_sheet *sheet, size_t number, bool accumulators, wp_error *err);

/* The cells of a specimen, one after another. Valid until the sheet is freed. */
wp_status synth_sheet_text(synth_sheet *sheet, size_t specimen, const wp_out **out, wp_error *err);
void synth_sheet_free(synth_sheet *sheet);

/* For forms with a row for each counter, whose cells end with a newline: writes each cell between
 * `before` and `after`. */
void synth_write_rows(wp_out *out, const wp_out *cells, const char *before, const char *after);

#endif
