/* Visits every file below a folder, in the order of wp_folder_list. It passes over hidden names,
 * and follows no link to a folder. */
#ifndef WP_BASE_WALK_H
#define WP_BASE_WALK_H

#include <stddef.h>

#include "base/error.h"

enum { WP_WALK_MOST_NAMES = 1000000 };

/* `path` starts with the folder as it was given, and is valid during the call. */
typedef wp_status wp_file_fn(void *argument, const char *path, wp_error *err);

/* It goes `depth` folders down; 0 is the folder's own files. */
wp_status wp_folder_walk(const char *folder, size_t depth, wp_file_fn *visit, void *argument,
                         wp_error *err);

#endif
