/* Memory for yajl, which does not check its own allocations. They come from an arena, and one that
 * fails jumps to `out_of_memory`, which the caller sets before any call that may allocate. The
 * handle is then of no more use. Freeing the arena releases it. */
#ifndef WP_FORMAT_JSON_MEMORY_H
#define WP_FORMAT_JSON_MEMORY_H

#include <setjmp.h>
#include <yajl/yajl_common.h>

#include "base/arena.h"

typedef struct {
    wp_arena *arena;
    jmp_buf out_of_memory;
} wp_json_memory;

yajl_alloc_funcs wp_json_allocator(wp_json_memory *memory);

#endif
