/* The project's one hash table: it numbers distinct byte strings from 0, in the order of their
 * arrival. With an array beside it, it is a map; with a padding-free struct as the bytes, a map
 * on compound keys. A zeroed table is empty. Look-ups are safe from any thread while none adds. */
#ifndef WP_BASE_NAMES_H
#define WP_BASE_NAMES_H

#include "base/arena.h"
#include "base/vec.h"

typedef struct {
    const char *text; /* followed by a NUL; not aligned; never moves */
    uint32_t length, hash;
} wp_name;

typedef struct {
    WP_VEC(wp_name) entries;
    uint32_t *slots; /* entry number + 1, or 0 */
    size_t slot_count;
    wp_arena arena;
} wp_names;

/* Returns the key's number, old or new; WP_NONE when memory runs out. */
uint32_t wp_names_add_bytes(wp_names *names, const void *key, size_t length);
uint32_t wp_names_add(wp_names *names, const char *text);

/* Returns WP_NONE for an unknown key. */
uint32_t wp_names_find_bytes(const wp_names *names, const void *key, size_t length);
uint32_t wp_names_find(const wp_names *names, const char *text);

/* For a text that is looked up in many tables: it is measured and hashed once, and not copied. */
wp_name wp_name_of(const char *text);
uint32_t wp_names_find_name(const wp_names *names, wp_name name);

/* The entry that a mistyped `text` most likely meant, or NULL if none is close. */
const char *wp_names_nearest(const wp_names *names, const char *text);

void wp_names_free(wp_names *names);

static inline size_t wp_names_count(const wp_names *names)
{
    return names->entries.n;
}

static inline const char *wp_names_text(const wp_names *names, size_t number)
{
    return names->entries.at[number].text;
}

#endif
