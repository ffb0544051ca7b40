#include "base/vec.h"

void *wp_vec_grow(void *items, size_t *capacity, size_t count, size_t item_size)
{
    size_t wanted = wp_max(wp_max(count, 8), *capacity + *capacity / 2);
    void *grown = reallocarray(items, wanted, item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
