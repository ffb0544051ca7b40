/* Most columns are wanted only for their means. Where a column holds counts whose total is exact,
 * the order of additions makes no difference, so the groups' sums need no series laid out for them;
 * and the sum over a whole table is known without reading it. */
#ifndef WP_EVAL_TOTALS_H
#define WP_EVAL_TOTALS_H

#include "eval/tape.h"
#include "run/group.h"

bool wp_totals_suffice(const wp_steps *steps, uint32_t series, const wp_run *run);

/* Computes the aggregates of `series` for every group, into scalars[slot * groups + group]. */
wp_status wp_totals_reduce(const wp_steps *steps, uint32_t series, const wp_tape_rows *rows,
                           const wp_group *groups, double *scalars, wp_error *err);

#endif
