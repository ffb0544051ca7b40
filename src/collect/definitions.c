#include "collect/definitions.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* rocprofv3 hands added definitions to the application in one environment variable, and Linux
 * limits one to 128 KiB with its name. */
enum { MOST_ADDED_BYTES = 127 * 1024 };
enum { LONGEST_NAME_BYTES = 128 };

typedef struct {
    const wp_arch *arch;
    bool new_schema;
    wp_out *out;
} writer;

static void begin_counter(const writer *w, const char *name)
{
    if (w->new_schema)
        wp_out_printf(w->out,
                      "  - {name: \"%s\", description: waveprof, properties: [], definitions: "
                      "[{architectures: [%s], ",
                      name, w->arch->name);
    else
        wp_out_printf(w->out, "\"%s\": {description: waveprof, architectures: {%s: {", name,
                      w->arch->name);
}

static void end_counter(const writer *w)
{
    wp_out_puts(w->out, w->new_schema ? "}]}\n" : "}}}\n");
}

static void write_counter(const writer *w, const wp_counter *counter)
{
    begin_counter(w, counter->name);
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
    begin_counter(w, planned->name);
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

/* Returns whether it defined anything. A complete file holds only what the step reads, so that an
 * expression which an old release cannot parse spoils no other counter. */
static bool write_file(const writer *w, const wp_step *step, bool complete)
{
    if (w->new_schema)
        wp_out_puts(w->out, "rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:\n");
    size_t count, start = w->out->length;
    const wp_counter *counters = wp_arch_counters(w->arch, &count);
    bool *needed = wp_calloc(count, sizeof *needed);
    if (!needed) {
        wp_out_fail(w->out, ENOMEM);
        return false;
    }
    for (const wp_counter_group *g = step->groups; g < step->groups + step->group_count; g++)
        for (size_t i = 0; i < g->count; i++)
            mark(w->arch, g->counters[i].counter, needed);
    for (size_t i = 0; i < count; i++)
        if (needed[i] && (complete || counters[i].supplied))
            write_counter(w, &counters[i]);
    free(needed);
    write_channels(w, step);
    return w->out->length > start;
}

wp_status wp_definitions_write(const wp_schedule *schedule, const wp_step *step, wp_out *out,
                               wp_definitions_route *route, wp_error *err)
{
    writer w = { schedule->plan->arch, schedule->profiler.generation == WP_ROCM_7, out };
    *route = WP_DEFINITIONS_COMPLETE;
    if (w.new_schema) {
        bool any = write_file(&w, step, false);
        if (out->length <= MOST_ADDED_BYTES)
            *route = any ? WP_DEFINITIONS_ADDED : WP_DEFINITIONS_NONE;
    }
    if (*route == WP_DEFINITIONS_COMPLETE) {
        out->length = 0;
        write_file(&w, step, true);
    }
    return wp_out_text(out) ? WP_OK : wp_fail_memory(err);
}
