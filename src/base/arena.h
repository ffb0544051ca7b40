/* Memory for things that die together. A zeroed arena is empty. Every function returns NULL when
 * memory runs out. Not thread-safe. */
#ifndef WP_BASE_ARENA_H
#define WP_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    struct wp_arena_chunk *chunk;
    size_t used;
} wp_arena;

/* Zeroed, and aligned for any type. */
void *wp_arena_alloc(wp_arena *arena, size_t count, size_t size);
void *wp_arena_copy(wp_arena *arena, const void *items, size_t count, size_t size);
char *wp_arena_strdup(wp_arena *arena, const char *text);

/* Copies exactly `length` bytes and ends them with a NUL. */
char *wp_arena_strndup(wp_arena *arena, const char *text, size_t length);
char *wp_arena_printf(wp_arena *arena, const char *format, ...) WP_PRINTF(2, 3);
char *wp_arena_vprintf(wp_arena *arena, const char *format, va_list args) WP_PRINTF(2, 0);

/* Leaves the arena empty and usable. */
void wp_arena_free(wp_arena *arena);

#endif
