#include "cli/renames.h"

#include <string.h>

#include "run/kernels.h"

/* The one selected kernel that the word names, as the user's label or as -k would take it. */
static wp_status find_kernel(const wp_selected_run *subject, const char *word, wp_arena *arena,
                             uint32_t *out, wp_error *err)
{
    const wp_selection *selection = &subject->selection;
    size_t kernels = wp_names_count(&subject->run->kernels), found = 0;
    bool *chosen = wp_arena_alloc(arena, kernels, sizeof *chosen), labelled = false;
    if (!chosen)
        return wp_fail_memory(err);
    for (size_t k = 0; subject->aliases && k < kernels; k++)
        labelled |= chosen[k] = subject->aliases[k] && strcmp(subject->aliases[k], word) == 0;
    if (!labelled) {
        wp_selection whole;
        WP_TRY(wp_run_select(subject->run, NULL, &whole, err));
        wp_status status = wp_kernels_match(&whole, word, chosen, err);
        wp_selection_free(&whole);
        WP_TRY(status);
    }
    for (size_t i = 0; i < selection->kernel_count; i++)
        if (chosen[selection->kernels[i].kernel] && found++ == 0)
            *out = selection->kernels[i].kernel;
    if (found == 1)
        return WP_OK;
    return wp_fail(err, WP_BAD_INPUT,
                   "%s: '%.200s' matches %zu selected kernels, not one; 'waveprof analyze "
                   "--list-stats' gives each an index that serves here",
                   subject->path, word, found);
}

/* A name may hold '=' itself, so each is tried as the divider. */
static wp_status find_rename(const wp_selected_run *baseline, const wp_selected_run *other,
                             const char *word, wp_arena *arena, wp_rename *out, wp_error *err)
{
    wp_status status = WP_BAD_USAGE;
    for (const char *at = strchr(word, '='); at && status != WP_OK && status != WP_NO_MEMORY;
         at = strchr(at + 1, '=')) {
        const char *old = wp_arena_strndup(arena, word, (size_t)(at - word));
        status = old ? find_kernel(baseline, old, arena, &out->kernel[WP_BASELINE], err)
                     : wp_fail_memory(err);
        if (status == WP_OK)
            status = find_kernel(other, at + 1, arena, &out->kernel[WP_OTHER], err);
    }
    return status;
}

static wp_status add_rename(wp_renames *renames, wp_rename rename, const char *word, wp_error *err)
{
    for (const wp_rename *r = renames->at; r < renames->at + renames->count; r++)
        if ((r->kernel[WP_BASELINE] == rename.kernel[WP_BASELINE]) !=
            (r->kernel[WP_OTHER] == rename.kernel[WP_OTHER]))
            return wp_fail(err, WP_BAD_USAGE,
                           "--pair %s: an earlier --pair took one of these kernels", word);
    renames->at[renames->count++] = rename;
    return WP_OK;
}

static wp_status apply_word(const char *word, const wp_selected_run *runs, size_t count,
                            wp_arena *arena, wp_renames *renames, wp_error *err)
{
    wp_status failure = WP_OK;
    bool used = false;
    for (size_t i = 1; i < count; i++) {
        wp_rename rename;
        wp_status status = find_rename(runs, &runs[i], word, arena, &rename, err);
        if (status == WP_NO_MEMORY)
            return status;
        if (status == WP_OK)
            WP_TRY(add_rename(&renames[i], rename, word, err));
        used |= status == WP_OK;
        failure = status;
    }
    if (used)
        return WP_OK;
    wp_error_prefix(err, "--pair %.200s: ", word);
    return failure;
}

/* The same filter on both, such as -k 0, would pair by place in a table. */
static bool is_paired_by_filters(const wp_selected_run *a, const wp_selected_run *b)
{
    return a->selection.kernel_count == 1 && b->selection.kernel_count == 1 && *a->filter &&
           *b->filter && strcmp(a->filter, b->filter) != 0;
}

wp_status wp_renames_find(const wp_strings *words, const wp_selected_run *runs, size_t count,
                          wp_arena *arena, wp_renames **out, wp_error *err)
{
    wp_renames *renames = *out = wp_arena_alloc(arena, count, sizeof **out);
    if (!renames)
        return wp_fail_memory(err);
    for (size_t i = 1; i < count; i++)
        if (!(renames[i].at = wp_arena_alloc(arena, words->n + 1, sizeof(wp_rename))))
            return wp_fail_memory(err);
    for (size_t i = 0; i < words->n; i++)
        WP_TRY(apply_word(words->at[i], runs, count, arena, renames, err));
    for (size_t i = 1; i < count; i++)
        if (is_paired_by_filters(runs, &runs[i]))
            renames[i].at[renames[i].count++] =
                (wp_rename){ { runs->selection.kernels->kernel,
                               runs[i].selection.kernels->kernel } };
    return WP_OK;
}
