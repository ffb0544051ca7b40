/* The operators of the formula language, each as a loop over arrays. Constants are folded, groups'
 * scalars combined and dispatches' values computed by these same loops, so they always agree. */
#ifndef WP_EVAL_LOOPS_H
#define WP_EVAL_LOOPS_H

#include <stddef.h>

#include "expr/graph.h"

/* out[i] = op(args[0][i], args[1][i], args[2][i]). `out` overlaps no argument. Here the minimum and
 * maximum over channels take two arguments, and pass over one that is missing. */
void wp_loop_apply(wp_op op, size_t count, double *restrict out, const double *const args[3]);

void wp_loop_fill(size_t count, double *out, double value);

/* Whether one missing argument always makes the result missing. */
bool wp_op_is_strict(wp_op op);

static inline size_t wp_op_arity(wp_op op)
{
    return op == WP_OP_IF ? 3 : op <= WP_OP_KNOWN ? 1 : 2;
}

#endif
