#include "run/samples.h"

#include <math.h>
#include <string.h>

const char *const wp_stall_names[WP_STALL_REASONS] = {
    "NONE",
    "NO_INSTRUCTION_AVAILABLE",
    "ALU_DEPENDENCY",
    "WAITCNT",
    "INTERNAL_INSTRUCTION",
    "BARRIER_WAIT",
    "ARBITER_NOT_WIN",
    "ARBITER_WIN_EX_STALL",
    "OTHER_WAIT",
    "SLEEP_WAIT",
    "UNKNOWN",
};

const char *const wp_instruction_type_names[WP_INSTRUCTION_TYPES] = {
    "NONE",         "VALU", "MATRIX", "SCALAR",  "TEX",       "LDS",
    "LDS_DIRECT",   "FLAT", "EXPORT", "MESSAGE", "BARRIER",   "BRANCH_NOT_TAKEN",
    "BRANCH_TAKEN", "JUMP", "OTHER",  "NO_INST", "DUAL_VALU", "UNKNOWN",
};

void wp_tally_add(wp_tally *to, const wp_tally *from)
{
    to->count += from->count;
    to->with_lanes += from->with_lanes;
    to->lanes += from->lanes;
    to->stochastic += from->stochastic;
    to->issued += from->issued;
    to->with_waves += from->with_waves;
    to->waves += from->waves;
    for (size_t i = 0; i < WP_STALL_REASONS; i++)
        to->stalls[i] += from->stalls[i];
    for (size_t i = 0; i < WP_INSTRUCTION_TYPES; i++)
        to->issued_types[i] += from->issued_types[i];
}

static double ratio(uint64_t sum, uint64_t count)
{
    return count ? (double)sum / (double)count : NAN;
}

double wp_tally_issue_percent(const wp_tally *tally)
{
    return ratio(100 * tally->issued, tally->stochastic);
}

double wp_tally_active_lanes(const wp_tally *tally)
{
    return ratio(tally->lanes, tally->with_lanes);
}

double wp_tally_waves(const wp_tally *tally)
{
    return ratio(tally->waves, tally->with_waves);
}

wp_samples *wp_samples_new(wp_context *context, const char *path)
{
    wp_samples *samples = wp_calloc(1, sizeof *samples);
    if (!samples)
        return NULL;
    samples->context = context;
    samples->path = wp_arena_strdup(&samples->arena, path);
    if (samples->path)
        return samples;
    wp_samples_free(samples);
    return NULL;
}

void wp_samples_free(wp_samples *samples)
{
    if (!samples)
        return;
    wp_context_refund(samples->context, samples->charged_bytes);
    free(samples->files.at);
    wp_notices_free(&samples->notices);
    wp_names_free(&samples->kernels);
    free(samples->kernel_totals.at);
    wp_names_free(&samples->sources);
    free(samples->spots.at);
    wp_names_free(&samples->texts);
    wp_names_free(&samples->spot_keys);
    wp_arena_free(&samples->arena);
    free(samples);
}

uint32_t wp_samples_add_kernel(wp_samples *samples, const char *name)
{
    uint32_t kernel = wp_names_add(&samples->kernels, name);
    if (kernel == samples->kernel_totals.n &&
        !WP_PUSH(samples->kernel_totals, (wp_sampled_kernel){ 0 }))
        return WP_NONE;
    return kernel;
}

wp_status wp_samples_add(wp_samples *samples, uint32_t kernel, uint64_t offset, const char *text,
                         const char *source, const wp_tally *tally, wp_error *err)
{
    uint32_t text_number = wp_names_add(&samples->texts, text);
    uint32_t source_number = *source ? wp_names_add(&samples->sources, source) : WP_NONE;
    if (text_number == WP_NONE || (*source && source_number == WP_NONE))
        return wp_fail_memory(err);
    uint64_t key[] = { kernel, offset, (uint64_t)text_number << 32 | source_number };
    uint32_t number = wp_names_add_bytes(&samples->spot_keys, key, sizeof key);
    if (number == WP_NONE)
        return wp_fail_memory(err);
    if (number == samples->spots.n) {
        size_t bytes = sizeof(wp_spot) + sizeof key + strlen(text);
        WP_TRY(wp_context_charge(samples->context, bytes, "the sampled instructions", err));
        samples->charged_bytes += bytes;
        wp_spot spot = { .kernel = kernel, .source = source_number, .offset = offset };
        spot.text = *text ? wp_names_text(&samples->texts, text_number) : NULL;
        if (!WP_PUSH(samples->spots, spot))
            return wp_fail_memory(err);
    }
    wp_tally_add(&samples->spots.at[number].tally, tally);
    return WP_OK;
}
