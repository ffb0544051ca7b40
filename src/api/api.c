#include "api/api.h"

#include <stdio.h>
#include <string.h>

#include "base/version.h"

enum { LARGEST_OPTIONS = 4096 };

const char *waveprof_version(void)
{
    return wp_version_text;
}

wp_status wp_api_options(const void *given, void *out, size_t size, wp_error *err)
{
    size_t given_size = given ? *(const size_t *)given : 0;
    if (given && (given_size < sizeof given_size || given_size > LARGEST_OPTIONS))
        return wp_fail(err, WP_BAD_USAGE, "set the options' .size to their sizeof");
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return wp_fail(err, WP_BAD_USAGE, "an option is set that libwaveprof %s does not know",
                           wp_version_text);
    if (given)
        memcpy(out, given, wp_min(size, given_size));
    return WP_OK;
}

wp_strings wp_api_words(const char *const *words)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    return (wp_strings){ (const char **)words, count, count };
}

const waveprof_notice *wp_api_notices(wp_arena *arena, const wp_notices *notices)
{
    waveprof_notice *copy = wp_arena_alloc(arena, notices->list.n, sizeof *copy);
    for (size_t i = 0; copy && i < notices->list.n; i++) {
        copy[i].code = notices->list.at[i].code;
        if (!(copy[i].message = wp_arena_strdup(arena, notices->list.at[i].message)))
            return NULL;
    }
    return copy;
}

waveprof_status wp_api_return(wp_status status, const wp_error *inner, waveprof_error *err)
{
    if (err)
        snprintf(err->message, sizeof err->message, "%s", status == WP_OK ? "" : inner->message);
    switch (status) {
    case WP_OK:
        return WAVEPROF_OK;
    case WP_BAD_USAGE:
        return WAVEPROF_BAD_USAGE;
    case WP_IO:
        return WAVEPROF_IO;
    case WP_NO_MEMORY:
        return WAVEPROF_NO_MEMORY;
    default:
        return WAVEPROF_BAD_INPUT;
    }
}
