/* KFD lists every cache of a GPU, hundreds of them; this counts those that are alike. */
#ifndef WP_DEVICE_CACHES_H
#define WP_DEVICE_CACHES_H

#include "device/topology.h"

/* Fills in the device's caches from the folder of its KFD node. They live in `arena`. */
wp_status wp_device_read_caches(wp_device *device, const char *node_folder, wp_arena *arena,
                                wp_error *err);

/* The size of the largest data cache at a level, or 0. At level 1 that is the vector cache: the
 * scalar caches, which KFD does not tell from it, are never larger. */
unsigned wp_device_cache_kib(const wp_device *device, unsigned level);

#endif
