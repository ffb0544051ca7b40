#include "format/json_memory.h"

#include <string.h>

#include "base/vec.h"

typedef union {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *argument, size_t size)
{
    wp_json_memory *memory = argument;
    header *block = wp_arena_alloc(memory->arena, 1, sizeof *block + size);
    if (!block)
        longjmp(memory->out_of_memory, 1);
    block->size = size;
    return block + 1;
}

/* yajl doubles its buffers, so the old ones together are smaller than the last. */
static void *reallocate(void *argument, void *old, size_t size)
{
    void *bytes = allocate(argument, size);
    return old ? memcpy(bytes, old, wp_min(((header *)old)[-1].size, size)) : bytes;
}

static void keep(void *argument, void *bytes)
{
    (void)argument, (void)bytes;
}

yajl_alloc_funcs wp_json_allocator(wp_json_memory *memory)
{
    return (yajl_alloc_funcs){ allocate, reallocate, keep, memory };
}
