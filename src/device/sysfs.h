/* Small files of sysfs and /proc, any of which may be absent or refuse to be read. */
#ifndef WP_DEVICE_SYSFS_H
#define WP_DEVICE_SYSFS_H

#include <stdint.h>

#include "base/arena.h"
#include "base/vec.h"

/* Reads need no check each: running out of memory, the only failure, sticks in `exhausted`. */
typedef struct {
    wp_arena *arena;
    bool exhausted;
} wp_sysfs;

/* These return NULL for a NULL `folder`. */
const char *wp_sysfs_path(wp_sysfs *sysfs, const char *folder, const char *name);

/* The file's text without the blanks at its end; NULL if it is empty or cannot be read. */
const char *wp_sysfs_text(wp_sysfs *sysfs, const char *folder, const char *name);

/* The paths of what is in folder/name, in natural order; none if it cannot be listed. */
size_t wp_sysfs_list(wp_sysfs *sysfs, const char *folder, const char *name, const char ***paths);

/* In lines of `key value`, `key: value` or `key=value`, where the value starts; or NULL. */
const char *wp_sysfs_find(const char *text, const char *key);

/* The decimal number that `text` starts with; 0 if it has none or is NULL. */
uint64_t wp_sysfs_number(const char *text);

#endif
