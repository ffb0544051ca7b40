/* Exact quantiles by selection, in time linear in the number of values. */
#ifndef WP_BASE_QUANTILE_H
#define WP_BASE_QUANTILE_H

#include <stddef.h>

/* out[i] = the quantile at[i], from 0 to 1, interpolated at position at[i] * (count - 1) of the
 * sorted values: 1, 2, 3, 10 at 0.25 gives 1.75. The values hold no NaN, and are reordered.
 * Without values the quantiles are missing. */
void wp_quantiles(double *values, size_t count, const double *at, size_t quantiles, double *out);
double wp_median(double *values, size_t count);

#endif
