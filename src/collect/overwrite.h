/* Deleting what a user may value, and the tests that come before it. */
#ifndef WP_COLLECT_OVERWRITE_H
#define WP_COLLECT_OVERWRITE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#define WP_SCRATCH_FOLDER ".waveprof"
#define WP_PRIVATE_FOLDER ".collected"
#define WP_LOCK_FILE "lock"

/* Passes for a folder that is absent, empty or has our manifest, and with `overwrites` also for
 * another tool's workload. Overwriting is refused if the folder holds `program` or the current
 * folder. */
wp_status wp_overwrite_check(wp_arena *arena, const char *folder, bool overwrites,
                             const char *program, wp_error *err);

/* For the folder above a rank's or a node's. It must not be a workload itself, which would be read
 * in their place. */
wp_status wp_overwrite_check_above(wp_arena *arena, const char *folder, wp_error *err);

/* Removes the ranks from `first` up that an earlier, larger job left in the folder. */
wp_status wp_overwrite_ranks_from(wp_arena *arena, const char *folder, uint64_t first,
                                  wp_error *err);

/* Empties a folder that has passed, but for the lock and the manifest: with that, what an
 * interruption leaves is still known for a workload. */
wp_status wp_overwrite_clear(wp_arena *arena, const char *folder, wp_error *err);

/* Removes the entries whose names match a shell pattern, in which @(a|b) and !(a|b) are allowed. */
wp_status wp_remove_matching(wp_arena *arena, const char *folder, const char *pattern,
                             wp_error *err);

#endif
