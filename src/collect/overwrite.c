#include "collect/overwrite.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "collect/manifest.h"

typedef struct {
    const char **names;
    size_t count;
} listing;

static size_t count_matching(listing found, const char *pattern)
{
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++)
        count += fnmatch(pattern, found.names[i], FNM_EXTMATCH) == 0;
    return count;
}

/* Two marks are asked for, since one file may have been copied anywhere. A profile that failed has
 * no sysinfo.csv. */
static bool looks_like_workload(listing found)
{
    return (count_matching(found, "sysinfo.csv") &&
            count_matching(found, "@(pmc_perf.csv*|profiling_config.yaml|perfmon)")) ||
           (count_matching(found, "perfmon") && count_matching(found, "pmc_perf*.csv"));
}

/* A folder of nothing but ranks or nodes, each of which made its own. */
static wp_status holds_only_ranks(wp_arena *arena, const char *folder, listing found, bool *out,
                                  wp_error *err)
{
    *out = count_matching(found, "?(node_)+([0-9])") == found.count;
    for (size_t i = 0; *out && i < found.count; i++) {
        const char *rank = wp_path_join(arena, folder, found.names[i]), *manifest;
        WP_TRY(rank ? wp_manifest_read(arena, rank, &manifest, err) : wp_fail_memory(err));
        *out = manifest;
    }
    return WP_OK;
}

static wp_status refuse_to_delete(const char *folder, const char *path, const char *what,
                                  wp_error *err)
{
    char outer[PATH_MAX], inner[PATH_MAX];
    if (!realpath(folder, outer))
        return wp_fail_errno(err, "%s", folder);
    if (!realpath(path, inner) || !wp_text_starts(inner, outer) ||
        !strchr("/", inner[strlen(outer)]))
        return WP_OK;
    return wp_fail(err, WP_BAD_INPUT, "--overwrite will not empty %s, because %s is in it", folder,
                   what);
}

wp_status wp_overwrite_check(wp_arena *arena, const char *folder, bool overwrites,
                             const char *program, wp_error *err)
{
    if (access(folder, F_OK) != 0)
        return WP_OK;
    listing found;
    const char *manifest;
    WP_TRY(wp_folder_list(arena, folder, &found.names, &found.count, err));
    WP_TRY(wp_manifest_read(arena, folder, &manifest, err));
    /* Another process may be setting it up, and have the manifest under a temporary name. */
    if (count_matching(found, "@(" WP_PRIVATE_FOLDER "|*" WP_MANIFEST_FILE "?*)") == found.count &&
        (!found.count || count_matching(found, WP_PRIVATE_FOLDER)))
        return WP_OK;
    bool is_workload = manifest || looks_like_workload(found);
    if (!is_workload)
        WP_TRY(holds_only_ranks(arena, folder, found, &is_workload, err));
    if (!is_workload)
        return wp_fail(err, WP_BAD_INPUT,
                       "%s is not empty and is not a workload, so it is left alone; choose another "
                       "--name or --path",
                       folder);
    if (!overwrites && !manifest)
        return wp_fail(err, WP_BAD_INPUT,
                       "%s holds a workload already; choose another --name, or replace it with "
                       "--overwrite",
                       folder);
    if (!overwrites)
        return WP_OK;
    WP_TRY(refuse_to_delete(folder, ".", "the current folder", err));
    return refuse_to_delete(folder, program, "the application", err);
}

wp_status wp_overwrite_check_above(wp_arena *arena, const char *folder, wp_error *err)
{
    const char *sysinfo = wp_path_join(arena, folder, "sysinfo.csv");
    if (!sysinfo)
        return wp_fail_memory(err);
    if (!wp_path_is_file(sysinfo))
        return WP_OK;
    return wp_fail(err, WP_BAD_INPUT,
                   "%s holds the workload of a single process; choose another --name or --path",
                   folder);
}

wp_status wp_overwrite_ranks_from(wp_arena *arena, const char *folder, uint64_t first,
                                  wp_error *err)
{
    for (uint64_t rank = first;; rank++) {
        const char *path = wp_arena_printf(arena, "%s/%" PRIu64, folder, rank), *manifest;
        WP_TRY(path ? wp_manifest_read(arena, path, &manifest, err) : wp_fail_memory(err));
        if (!manifest)
            return WP_OK;
        WP_TRY(refuse_to_delete(path, ".", "the current folder", err));
        WP_TRY(wp_folder_remove(path, err));
    }
}

wp_status wp_remove_matching(wp_arena *arena, const char *folder, const char *pattern,
                             wp_error *err)
{
    listing found;
    WP_TRY(wp_folder_list(arena, folder, &found.names, &found.count, err));
    for (size_t i = 0; i < found.count; i++) {
        if (fnmatch(pattern, found.names[i], FNM_EXTMATCH) != 0)
            continue;
        const char *path = wp_path_join(arena, folder, found.names[i]);
        WP_TRY(path ? wp_folder_remove(path, err) : wp_fail_memory(err));
    }
    return WP_OK;
}

wp_status wp_overwrite_clear(wp_arena *arena, const char *folder, wp_error *err)
{
    const char *private = wp_path_join(arena, folder, WP_PRIVATE_FOLDER);
    struct stat info;
    if (!private)
        return wp_fail_memory(err);
    if (lstat(private, &info) == 0 && S_ISDIR(info.st_mode))
        WP_TRY(wp_remove_matching(arena, private, "!(" WP_LOCK_FILE ")", err));
    return wp_remove_matching(arena, folder, "!(" WP_PRIVATE_FOLDER "|" WP_MANIFEST_FILE ")", err);
}
