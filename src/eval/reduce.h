/* The aggregates of one series over one group. */
#ifndef WP_EVAL_REDUCE_H
#define WP_EVAL_REDUCE_H

#include "eval/steps.h"

/* Computes each WP_STEP_AGGREGATE of `series` from its values, which it may reorder, and stores it
 * at scalars[slot * stride]. The order of additions depends on the values' order alone. */
void wp_reduce(const wp_steps *steps, uint32_t series, double *values, size_t count,
               double *scalars, size_t stride);

/* The same from the values' sum alone, where none is missing. False, with nothing stored, if the
 * series has an aggregate that needs more. */
bool wp_reduce_sum(const wp_steps *steps, uint32_t series, double sum, size_t count,
                   double *scalars);

#endif
