#include "base/walk.h"

#include <sys/stat.h>

#include "base/file.h"

typedef struct {
    const char *root;
    wp_file_fn *visit;
    void *argument;
    size_t names;
} walk;

static wp_status walk_folder(walk *w, const char *folder, size_t depth, wp_error *err)
{
    wp_arena arena = { 0 };
    const char **names;
    size_t count = 0;
    wp_status status = wp_folder_list(&arena, folder, &names, &count, err);
    if (status == WP_OK && (w->names += count) > WP_WALK_MOST_NAMES)
        status = wp_fail(err, WP_BAD_INPUT, "%s holds more than %d files; name a folder below it",
                         w->root, WP_WALK_MOST_NAMES);
    for (size_t i = 0; status == WP_OK && i < count; i++) {
        if (names[i][0] == '.')
            continue;
        struct stat info;
        const char *path = wp_path_join(&arena, folder, names[i]);
        if (!path)
            status = wp_fail_memory(err);
        else if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
            status = depth ? walk_folder(w, path, depth - 1, err) : WP_OK;
        else if (wp_path_is_file(path))
            status = w->visit(w->argument, path, err);
    }
    wp_arena_free(&arena);
    return status;
}

wp_status wp_folder_walk(const char *folder, size_t depth, wp_file_fn *visit, void *argument,
                         wp_error *err)
{
    return walk_folder(&(walk){ folder, visit, argument, 0 }, folder, depth, err);
}
