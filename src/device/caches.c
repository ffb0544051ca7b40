#include "device/caches.h"

#include <string.h>

#include "device/sysfs.h"

/* HSA_CACHE_TYPE_* in the kernel's kfd_sysfs.h. */
enum { HOLDS_DATA = 1, HOLDS_INSTRUCTIONS = 2 };

static const char INSTRUCTION[] = "instruction";

static const char *type_name(uint64_t type)
{
    if (!(type & HOLDS_INSTRUCTIONS))
        return "data";
    return type & HOLDS_DATA ? "unified" : INSTRUCTION;
}

/* A sibling map is a line of bits with commas between, one set for each CU that shares the cache.
 */
static unsigned count_siblings(const char *map)
{
    unsigned count = 0;
    for (; map && *map && *map != '\n'; map++)
        count += *map == '1';
    return count;
}

static int compare_kinds(const void *left, const void *right)
{
    const wp_cache_kind *a = left, *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (a->type != b->type)
        return strcmp(a->type, b->type);
    if (a->size_kib != b->size_kib)
        return a->size_kib > b->size_kib ? -1 : 1;
    return (a->shared_by_cus < b->shared_by_cus) - (a->shared_by_cus > b->shared_by_cus);
}

/* Returns the number of kinds, which it leaves at the front. */
static size_t merge_alike(wp_cache_kind *caches, size_t count)
{
    qsort(caches, count, sizeof *caches, compare_kinds);
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        if (kinds == 0 || compare_kinds(&caches[kinds - 1], &caches[i]) != 0)
            caches[kinds++] = caches[i];
        caches[kinds - 1].count++;
    }
    return kinds;
}

wp_status wp_device_read_caches(wp_device *device, const char *node_folder, wp_arena *arena,
                                wp_error *err)
{
    wp_arena scratch = { 0 };
    wp_sysfs sysfs = { .arena = &scratch };
    const char **folders;
    size_t listed = wp_sysfs_list(&sysfs, node_folder, "caches", &folders), count = 0;
    wp_cache_kind *caches = wp_arena_alloc(&scratch, listed, sizeof *caches);
    for (size_t i = 0; caches && i < listed; i++) {
        const char *text = wp_sysfs_text(&sysfs, folders[i], "properties");
        if (text)
            caches[count++] = (wp_cache_kind){
                .level = wp_sysfs_number(wp_sysfs_find(text, "level")),
                .type = type_name(wp_sysfs_number(wp_sysfs_find(text, "type"))),
                .size_kib = wp_sysfs_number(wp_sysfs_find(text, "size")),
                .shared_by_cus = count_siblings(wp_sysfs_find(text, "sibling_map")),
            };
    }
    if (caches) {
        device->cache_count = merge_alike(caches, count);
        device->caches = wp_arena_copy(arena, caches, device->cache_count, sizeof *caches);
    }
    wp_arena_free(&scratch);
    return device->caches && !sysfs.exhausted ? WP_OK : wp_fail_memory(err);
}

unsigned wp_device_cache_kib(const wp_device *device, unsigned level)
{
    unsigned largest = 0;
    for (size_t i = 0; i < device->cache_count; i++)
        if (device->caches[i].level == level && device->caches[i].type != INSTRUCTION)
            largest = wp_max(largest, device->caches[i].size_kib);
    return largest;
}
