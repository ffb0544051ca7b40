/* The kernels of some dispatches, by falling time, and the words by which users pick them. */
#ifndef WP_RUN_KERNELS_H
#define WP_RUN_KERNELS_H

#include "run/select.h"

/* Fills in `kernels` and `kernel_count` from the selection's dispatches. Each `index` is the place
 * in that list. */
wp_status wp_selection_rank_kernels(wp_selection *selection, wp_error *err);

/* Sets chosen[kernel] for each kernel that `word` names: an index in `whole`, the selection of the
 * whole run; else a whole name; else part of one; else a regular expression or shell pattern found
 * anywhere in one. A word that names none is an error that lists the kernels. */
wp_status wp_kernels_match(const wp_selection *whole, const char *word, bool *chosen,
                           wp_error *err);

#endif
