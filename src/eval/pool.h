/* The means that a pooled formula is evaluated on, when its inputs have gaps.
 *
 * A group is split into cells: its dispatches of one kernel and launch shape. Within a cell an
 * input's mean over the dispatches that have it stands for all of them. A cell that lacks one of
 * the formula's inputs altogether is left out of all their means, so that they describe the same
 * work. For HIT / REQ:
 *
 *     cell   HIT       REQ          counts as
 *     A      4, -, 6   -, 10, -     HIT 15, REQ 30, 3 dispatches
 *     B      7         -            nothing
 *
 * Dispatches whose duration or cycle count cannot be right form cells of their own, so that they
 * are left out of what needs that value instead of being given their neighbours'. */
#ifndef WP_EVAL_POOL_H
#define WP_EVAL_POOL_H

#include "eval/tape.h"

typedef struct {
    uint32_t group, size;
} wp_cell_size;

/* A zeroed one is empty. */
typedef struct {
    uint32_t *of_row;
    WP_VEC(wp_cell_size) list;
} wp_cells;

/* `faults` has an entry for each dispatch of the run. False when memory runs out. */
bool wp_cells_build(wp_cells *cells, const wp_tape_rows *rows, const uint8_t *faults);
void wp_cells_free(wp_cells *cells);

/* Computes the pooling steps of `series` for every group, into scalars[slot * groups + group]. */
wp_status wp_pool(const wp_steps *steps, uint32_t series, const wp_tape_rows *rows,
                  const wp_cells *cells, double *scalars, wp_error *err);

#endif
