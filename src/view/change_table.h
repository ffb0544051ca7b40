/* Tables of values beside their baseline, as text or Markdown. */
#ifndef WP_VIEW_CHANGE_TABLE_H
#define WP_VIEW_CHANGE_TABLE_H

#include "view/comparison.h"
#include "view/footnotes.h"

/* Set `document`, `notes` and `normal`, and call wp_change_table_begin. */
typedef struct {
    wp_document *document;
    wp_footnotes *notes;
    wp_normal normal;
    wp_layout layout;
    bool ids;
} wp_change_table;

/* `headings` has one for the baseline and one for each of `others` runs. */
void wp_change_table_begin(wp_change_table *table, const char *const *headings, size_t others,
                           bool ids);

/* One metric, in each of the comparisons. An entry is NULL where a comparison lacks the row. */
void wp_change_table_add(wp_change_table *table, const wp_metric_change *const *metrics,
                         size_t others);

/* The label, and the launch shape where that is needed to tell the pair from others. */
void wp_pair_describe(const wp_kernel_pair *pair, const char *label, wp_out *out);

#endif
