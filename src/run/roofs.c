#include "run/roofs.h"

#include <strings.h>

const wp_measured_roof *wp_roofs_find(const wp_measured_roofs *roofs, const char *quantity,
                                      uint64_t gpu)
{
    enum { MOST_COMPARED = 64 };
    const wp_measured_roof *sorted[MOST_COMPARED];
    size_t count = 0;
    for (size_t i = 0; i < roofs->n; i++) {
        const wp_measured_roof *roof = &roofs->at[i];
        if (strcasecmp(roof->quantity, quantity) != 0)
            continue;
        if (roof->device == gpu)
            return roof;
        if (count == MOST_COMPARED)
            continue;
        size_t place = count++;
        for (; place > 0 && sorted[place - 1]->mean > roof->mean; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = roof;
    }
    return count ? sorted[count / 2] : NULL;
}
