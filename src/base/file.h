/* Files, folders and paths. Results live in the caller's arena. */
#ifndef WP_BASE_FILE_H
#define WP_BASE_FILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* These return NULL when memory runs out, or when a path given to them is NULL. */
char *wp_path_join(wp_arena *arena, const char *folder, const char *name);
char *wp_path_parent(wp_arena *arena, const char *path);

/* What follows the last slash. */
const char *wp_path_name(const char *path);
bool wp_path_is_file(const char *path);
bool wp_path_is_folder(const char *path);

/* Whether `inner`, or else the nearest folder above it that exists, is `outer` or lies below it. */
bool wp_path_is_within(const char *inner, const char *outer);

/* Reads a whole file and ends it with a NUL; refuses one of more than `limit_bytes`. Suits sysfs,
 * whose files misstate their size. `length` may be NULL. After WP_IO, errno says why. */
wp_status wp_file_read(wp_arena *arena, const char *path, size_t limit_bytes, char **text,
                       size_t *length, wp_error *err);

/* The copy appears only when it is complete. */
wp_status wp_file_copy(const char *from, const char *to, wp_error *err);

/* The names in a folder, but for "." and "..", in the order of wp_text_compare_natural. */
wp_status wp_folder_list(wp_arena *arena, const char *path, const char ***names, size_t *count,
                         wp_error *err);

/* Makes the folder and any above it. It may exist. */
wp_status wp_folder_make(const char *path, wp_error *err);

/* Removes a tree without following links. Only for what we created. */
wp_status wp_folder_remove(const char *path, wp_error *err);

/* TMPDIR, or /tmp. */
const char *wp_temporary_folder(void);

/* These go on after a short transfer or a signal, and leave errno set on failure. The read
 * returns fewer bytes than asked for only at the end of the file, and -1 on failure. */
bool wp_write_all(int fd, const void *bytes, size_t length);
bool wp_write_at(int fd, const void *bytes, size_t length, uint64_t offset);
int64_t wp_read_at(int fd, void *bytes, size_t length, uint64_t offset);

#endif
