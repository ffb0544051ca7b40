/* The aggregates of one series over one group. */
#ifndef WP_EVAL_REDUCE_H
#define WP_EVAL_REDUCE_H

#include "eval/steps.h"

/* Computes each WP_STEP_AGGREGATE of `series` from its values, which it may reorder, and stores it
 * at scalars[slot * stride]. The order of additions depends on the values' order alone. */
void wp_reduce(const wp_steps *steps, uint32_t series, double *values, size_t count,
               double *scalars, size_t stride);

/* Whether the aggregates of `series` follow from the sum and the count of its values. */
bool wp_reduce_needs_only_sum(const wp_steps *steps, uint32_t series);

/* Stores those aggregates, as wp_reduce would. */
void wp_reduce_sum(const wp_steps *steps, uint32_t series, double sum, size_t count,
                   double *scalars, size_t stride);

#endif
