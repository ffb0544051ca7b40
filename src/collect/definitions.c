#include "collect/definitions.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME_BYTES = 128 };

typedef struct {
    const wp_arch *arch;
    bool new_schema;
    wp_out *out;
} writer;

static void begin_counter(const writer *w, const char *name, const char *arch)
{
    if (w->new_schema)
        wp_out_printf(w->out,
                      "  - {name: \"%s\", description: waveprof, properties: [], definitions: "
                      "[{architectures: [%s], ",
                      name, arch);
    else
        wp_out_printf(w->out, "\"%s\": {description: waveprof, architectures: {%s: {", name, arch);
}

static void end_counter(const writer *w)
{
    wp_out_puts(w->out, w->new_schema ? "}]}\n" : "}}}\n");
}

static void write_counter(const writer *w, const wp_counter *counter)
{
    begin_counter(w, counter->name, w->arch->name);
    if (counter->expression)
        wp_out_printf(w->out, "expression: \"%s\"", counter->expression);
    else
        wp_out_printf(w->out, "block: %s, event: %u", counter->block->name, counter->event);
    end_counter(w);
}

/* Channels are numbered through the XCDs: with 16 on each, channel 19 is the fourth of the second.
 */
static void write_channel(const writer *w, const wp_planned *planned)
{
    int each = (int)wp_arch_constant(w->arch, "l2_channels_per_xcd");
    begin_counter(w, planned->name, w->arch->name);
    wp_out_printf(w->out,
                  "expression: \"select(%s,[DIMENSION_XCC=[%d], DIMENSION_INSTANCE=[%d]])\"",
                  planned->counter->name, planned->channel / each, planned->channel % each);
    end_counter(w);
}

/* Marks the counter and, in turn, every counter that its expression names. */
static void mark(const wp_arch *arch, const wp_counter *counter, bool *needed)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    size_t count;
    bool *is_needed = &needed[counter - wp_arch_counters(arch, &count)];
    if (*is_needed)
        return;
    *is_needed = true;
    for (const char *text = counter->expression; text && *(text += strcspn(text, letters));) {
        char name[LONGEST_NAME_BYTES];
        int length = (int)strspn(text, letters);
        snprintf(name, sizeof name, "%.*s", length, text);
        const wp_counter *named = wp_arch_counter(arch, name);
        if (named)
            mark(arch, named, needed);
        text += length;
    }
}

static void write_channels(const writer *w, const wp_step *step)
{
    wp_names written = { 0 };
    for (const wp_counter_group *g = step->groups; g < step->groups + step->group_count; g++)
        for (const wp_planned *planned = g->counters; planned < g->counters + g->count; planned++) {
            if (planned->channel == WP_NO_CHANNEL ||
                wp_names_find(&written, planned->name) != WP_NONE)
                continue;
            if (wp_names_add(&written, planned->name) == WP_NONE)
                wp_out_fail(w->out, ENOMEM);
            write_channel(w, planned);
        }
    wp_names_free(&written);
}

/* rocprofv3 aborts if any GPU of the machine has no counter at all, even one that is hidden or
 * unused. Every GPU has event 0 of this block. */
static void write_bystanders(const writer *w, const wp_names *archs)
{
    for (size_t i = 0; i < wp_names_count(archs); i++) {
        char name[LONGEST_NAME_BYTES];
        snprintf(name, sizeof name, "UNUSED_%zu", i);
        begin_counter(w, name, wp_names_text(archs, i));
        wp_out_puts(w->out, "block: GRBM, event: 0");
        end_counter(w);
    }
}

/* Returns whether ROCm 7 lacks any of them. */
static bool mark_step(const wp_arch *arch, const wp_step *step, bool *needed)
{
    bool lacks = false;
    for (const wp_counter_group *g = step->groups; g < step->groups + step->group_count; g++)
        for (size_t i = 0; i < g->count; i++) {
            mark(arch, g->counters[i].counter, needed);
            lacks |= g->counters[i].channel != WP_NO_CHANNEL;
        }
    size_t count;
    const wp_counter *counters = wp_arch_counters(arch, &count);
    for (size_t i = 0; i < count; i++)
        lacks |= needed[i] && counters[i].supplied;
    return lacks;
}

/* The file holds only what the step reads, so that an expression which an old release cannot parse
 * spoils no other counter. ROCm 6 always gets one: it lacks more than the catalogue knows. */
wp_status wp_definitions_write(const wp_schedule *schedule, const wp_step *step, wp_out *out,
                               wp_error *err)
{
    writer w = { schedule->plan->arch, schedule->profiler.generation == WP_ROCM_7, out };
    size_t count;
    const wp_counter *counters = wp_arch_counters(w.arch, &count);
    bool *needed = wp_calloc(count, sizeof *needed);
    if (!needed)
        return wp_fail_memory(err);
    if (mark_step(w.arch, step, needed) || !w.new_schema) {
        if (w.new_schema)
            wp_out_puts(out, "rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:\n");
        for (size_t i = 0; i < count; i++)
            if (needed[i])
                write_counter(&w, &counters[i]);
        write_channels(&w, step);
        write_bystanders(&w, &schedule->other_archs);
    }
    free(needed);
    return wp_out_text(out) ? WP_OK : wp_fail_memory(err);
}
