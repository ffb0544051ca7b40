/* Names the first few of any number of things, as in "a, b, c and 12 more". */
#ifndef WP_BASE_BRIEF_LIST_H
#define WP_BASE_BRIEF_LIST_H

#include "base/out.h"

typedef struct {
    wp_out *out;
    size_t most;  /* that are named */
    size_t count; /* of all so far */
} wp_brief_list;

/* Counts one more. If it is to be named, this writes what goes before it and returns true. */
static inline bool wp_brief_list_next(wp_brief_list *list)
{
    if (list->count && list->count < list->most)
        wp_out_puts(list->out, ", ");
    return list->count++ < list->most;
}

static inline void wp_brief_list_add(wp_brief_list *list, const char *text)
{
    if (wp_brief_list_next(list))
        wp_out_puts(list->out, text);
}

/* Returns the count. */
static inline size_t wp_brief_list_end(const wp_brief_list *list)
{
    if (list->count > list->most)
        wp_out_printf(list->out, " and %zu more", list->count - list->most);
    return list->count;
}

#endif
