#include "device/sysfs.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"

/* /proc/cpuinfo is the largest: under 2 KiB for each hardware thread. */
enum { LARGEST_FILE_BYTES = 16 << 20 };

const char *wp_sysfs_path(wp_sysfs *sysfs, const char *folder, const char *name)
{
    const char *path = wp_path_join(sysfs->arena, folder, name);
    sysfs->exhausted |= folder && !path;
    return path;
}

const char *wp_sysfs_text(wp_sysfs *sysfs, const char *folder, const char *name)
{
    const char *path = wp_sysfs_path(sysfs, folder, name);
    if (!path)
        return NULL;
    char *text;
    size_t length;
    wp_error ignored;
    wp_status status =
        wp_file_read(sysfs->arena, path, LARGEST_FILE_BYTES, &text, &length, &ignored);
    sysfs->exhausted |= status == WP_NO_MEMORY;
    if (status != WP_OK)
        return NULL;
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return *text ? text : NULL;
}

size_t wp_sysfs_list(wp_sysfs *sysfs, const char *folder, const char *name, const char ***paths)
{
    const char *path = wp_sysfs_path(sysfs, folder, name);
    if (!path)
        return 0;
    size_t count;
    wp_error ignored;
    wp_status status = wp_folder_list(sysfs->arena, path, paths, &count, &ignored);
    sysfs->exhausted |= status == WP_NO_MEMORY;
    if (status != WP_OK)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (!((*paths)[i] = wp_sysfs_path(sysfs, path, (*paths)[i])))
            return 0;
    return count;
}

const char *wp_sysfs_find(const char *text, const char *key)
{
    size_t length = strlen(key);
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (strncmp(line, key, length) != 0)
            continue;
        size_t gap = strspn(line + length, " \t:=");
        if (gap)
            return line + length + gap;
    }
    return NULL;
}

uint64_t wp_sysfs_number(const char *text)
{
    uint64_t number;
    return text && wp_number_parse_u64(text, strspn(text, "0123456789"), &number) ? number : 0;
}
