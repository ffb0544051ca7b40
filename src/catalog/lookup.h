/* Finding metrics by what a user remembers of them, and the pieces that a formula is made of. */
#ifndef WP_CATALOG_LOOKUP_H
#define WP_CATALOG_LOOKUP_H

#include "catalog/selection.h"
#include "expr/print.h"

/* Adds the keys of the metrics that have every word, in any letter case, in their key or name, or
 * that read a counter of that name. If there are none, descriptions count too. A metric whose whole
 * name is the words comes alone. */
wp_status wp_arch_search(const wp_arch *arch, const wp_strings *words, wp_names *keys,
                         wp_error *err);

/* The text of the term or metric of that name; NULL if there is none. */
const char *wp_arch_definition(const wp_arch *arch, const char *name);

/* Adds the terms and metrics that the text names, and those that they name. */
wp_status wp_arch_definitions_in(const wp_arch *arch, const char *text, wp_names *names,
                                 wp_error *err);

/* The id of the first row that shows the metric, or NULL. */
const char *wp_arch_metric_id(const wp_arch *arch, const wp_metric *metric);

#endif
