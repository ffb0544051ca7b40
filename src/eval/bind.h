/* Turns one item's formula into steps. It reads the formula twice: first for its counters, to
 * choose their passes, and then to build. Failures stick to the program's steps. */
#ifndef WP_EVAL_BIND_H
#define WP_EVAL_BIND_H

#include "eval/items.h"

/* Sets `series`, to the formula divided by $denom if `normalised`. */
void wp_bind_series(wp_program *program, const wp_node *formula, bool normalised,
                    wp_item_steps *item);

/* Sets the average, to a formula as written. */
void wp_bind_scalar(wp_program *program, const wp_node *formula, wp_item_steps *item);

/* Joins a step for each channel by one of the reductions over channels. */
uint32_t wp_bind_channels(wp_steps *steps, wp_op op, const uint32_t *values, size_t count);

#endif
