/* The named lists of metrics in the `sets:` section, which --set chooses from. */
#ifndef WP_CATALOG_SET_H
#define WP_CATALOG_SET_H

#include "catalog/catalog.h"

typedef struct {
    const char *name, *about;
    const wp_metric **metrics; /* those that the architecture lacks included */
    size_t metric_count;
} wp_set;

/* In the order of the files. The list lives in `arena`. */
wp_status wp_arch_sets(const wp_arch *arch, wp_arena *arena, const wp_set **sets, size_t *count,
                       wp_error *err);

#endif
