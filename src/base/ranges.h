/* Sets of whole numbers as users write them: "12", "3-9", "3:9", "> 5", "<=7", "1,4". A zeroed set
 * is empty; free(set.at) releases it. */
#ifndef WP_BASE_RANGES_H
#define WP_BASE_RANGES_H

#include "base/out.h"
#include "base/vec.h"

typedef struct {
    uint64_t first, last; /* both belong to it; none does if first > last */
    const char *word;     /* where it came from, or NULL */
} wp_range;

typedef WP_VEC(wp_range) wp_ranges;

/* Appends a range for each item of each word. `option` is for the message, as in "--dispatch". */
wp_status wp_ranges_parse(const wp_strings *words, const char *option, wp_ranges *out,
                          wp_error *err);

/* False when memory runs out. */
bool wp_ranges_add(wp_ranges *set, uint64_t number);

/* Sorts and merges the ranges, as the functions below need. */
void wp_ranges_tidy(wp_ranges *set);
bool wp_ranges_overlap(const wp_ranges *set, uint64_t first, uint64_t last);

/* "0-2, 5, 9"; a long list is cut short, and ends with its last number. */
void wp_ranges_write(wp_out *out, const wp_ranges *set);

static inline bool wp_ranges_has(const wp_ranges *set, uint64_t number)
{
    return wp_ranges_overlap(set, number, number);
}

#endif
