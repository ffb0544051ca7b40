/* The sentences of a rule: text with {name}, {name:time} or {name:bytes} where a number of its
 * evidence goes. Private to this folder. */
#ifndef WP_CATALOG_SENTENCE_H
#define WP_CATALOG_SENTENCE_H

#include "catalog/rules.h"
#include "format/yaml.h"

/* Fills in the phrases of `out` from a scalar. */
wp_status wp_sentence_parse(wp_arena *arena, const wp_yaml *text, const wp_rule *rule,
                            wp_sentence *out, wp_error *err);

#endif
