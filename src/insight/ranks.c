/* Members are compared on a kernel's total time, over all its launch shapes: more work often shows
 * as a larger grid or as more launches, which a comparison within one shape would miss. */
#include "insight/ranks.h"

#include <math.h>
#include <string.h>

#include "base/quantile.h"
#include "catalog/selection.h"
#include "eval/result.h"

#define SLOW_RATIO 1.15
#define SLOW_DEVIATIONS 3

/* A cause must be this large, and account for a third of the slowness, on a scale of ratios. */
#define NOTABLE_RATIO 1.05
#define NOTABLE_REMOTE_POINTS 5

const char *const wp_member_measure_names[WP_MEMBER_MEASURES] = {
    "time_ns", "launches", "work_items", "instructions", "bytes", "clock_mhz", "remote_percent",
};
const char *const wp_slowness_names[] = { "unknown", "more-work", "lower-clock", "remote-traffic" };

enum { GRID, PER_WAVE, WAVES, BYTES, CLOCK, REMOTE_READS, REMOTE_WRITES, METRICS };
static const char *const keys[METRICS] = {
    "launch.grid_size",
    "wave.instructions",
    "wave.count",
    "fabric.bytes",
    "kernel.clock",
    "fabric.remote_read_share",
    "fabric.remote_write_share",
};

typedef struct {
    wp_ranks *ranks;
    wp_program *program;
    wp_item items[METRICS];
    wp_groups groups;
    wp_member *members; /* one for each group */
    double *scratch;    /* one for each member of the job */
} work;

wp_status wp_ranks_counters(const wp_arch *arch, wp_names *counters, wp_error *err)
{
    for (size_t i = 0; i < METRICS; i++)
        WP_TRY(
            wp_metric_counters(arch, wp_arch_metric(arch, keys[i]), WP_PER_KERNEL, counters, err));
    return WP_OK;
}

static wp_member measure(const work *w, const wp_result *result, size_t index,
                         const wp_group *group)
{
    double means[METRICS], count = (double)group->count;
    for (size_t i = 0; i < METRICS; i++)
        means[i] = wp_result_value(result, index, w->items[i], WP_STAT_AVG);
    return (wp_member){
        .site = w->ranks->selection->run->dispatches.at[group->dispatches[0]].site,
        .measures = { group->total_ns, count, means[GRID] * count,
                      means[PER_WAVE] * means[WAVES] * count, means[BYTES] * count, means[CLOCK],
                      fmax(means[REMOTE_READS], means[REMOTE_WRITES]) },
    };
}

static wp_status bind(work *w, const wp_arch *arch, wp_error *err)
{
    WP_TRY(
        wp_program_new(w->ranks->selection->run, arch, (wp_eval_options){ 0 }, &w->program, err));
    for (size_t i = 0; i < METRICS; i++)
        WP_TRY(wp_program_add_metric(w->program, wp_arch_metric(arch, keys[i]), WP_NO_CHANNEL, 0,
                                     &w->items[i], err));
    return WP_OK;
}

/* Groups the dispatches by member, and within that as `by` says. */
static wp_status measure_members(work *w, unsigned by, wp_error *err)
{
    wp_ranks *ranks = w->ranks;
    wp_groups_free(&w->groups);
    WP_TRY(wp_selection_group(ranks->selection, by | (ranks->by_gpu ? WP_BY_GPU : WP_BY_RANK),
                              &w->groups, err));
    if (!(w->members = wp_arena_alloc(&ranks->arena, w->groups.n, sizeof *w->members)))
        return wp_fail_memory(err);
    size_t limit = wp_program_group_limit(w->program);
    for (size_t first = 0; first < w->groups.n; first += limit) {
        size_t count = wp_min(limit, w->groups.n - first);
        wp_result *result;
        WP_TRY(wp_program_evaluate(w->program, w->groups.at + first, count, &result, err));
        for (size_t i = 0; i < count; i++)
            w->members[first + i] = measure(w, result, i, &w->groups.at[first + i]);
        wp_result_free(result);
    }
    return WP_OK;
}

/* Fills `out` with a measure's known values, less `centre` and without sign if that is known. */
static size_t gather(const wp_spread *s, wp_member_measure which, double centre, double *out)
{
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++) {
        double value = s->members[i].measures[which];
        if (!isnan(value))
            out[count++] = isnan(centre) ? value : fabs(value - centre);
    }
    return count;
}

static double ratio_of(const wp_spread *s, wp_member_measure which)
{
    return s->usual[which] > 0 ? s->slowest->measures[which] / s->usual[which] : NAN;
}

/* Cycles over time is a clock only for a long kernel: the counter runs on around a short one, so
 * whatever lengthens it lowers the ratio. Equal cycles in more time leave no such doubt. */
static bool is_a_clock(const wp_spread *s, double max_mhz)
{
    double cycles =
        s->clock_ratio * ratio_of(s, WP_MEMBER_TIME_NS) / ratio_of(s, WP_MEMBER_LAUNCHES);
    return !(s->usual[WP_MEMBER_CLOCK_MHZ] > NOTABLE_RATIO * max_mhz) || cycles < NOTABLE_RATIO;
}

static void explain(wp_spread *s, double max_mhz)
{
    s->work_ratio = fmax(ratio_of(s, WP_MEMBER_INSTRUCTIONS), ratio_of(s, WP_MEMBER_BYTES));
    if (isnan(s->work_ratio))
        s->work_ratio = fmax(ratio_of(s, WP_MEMBER_WORK_ITEMS), ratio_of(s, WP_MEMBER_LAUNCHES));
    s->clock_ratio = ratio_of(s, WP_MEMBER_CLOCK_MHZ);
    s->remote_points =
        s->slowest->measures[WP_MEMBER_REMOTE_PERCENT] - s->usual[WP_MEMBER_REMOTE_PERCENT];
    double least = fmax(NOTABLE_RATIO, cbrt(ratio_of(s, WP_MEMBER_TIME_NS)));
    bool busier = s->work_ratio > least,
         clock = 1 / s->clock_ratio > least && is_a_clock(s, max_mhz);
    if (!s->slowest->slow)
        return;
    if (busier && !(clock && 1 / s->clock_ratio > s->work_ratio))
        s->cause = WP_SLOW_WORK;
    else if (clock)
        s->cause = WP_SLOW_CLOCK;
    else if (s->remote_points > NOTABLE_REMOTE_POINTS)
        s->cause = WP_SLOW_REMOTE;
}

static void sum_up(wp_spread *s, wp_member *members, const work *w)
{
    double *scratch = w->scratch;
    size_t timed = gather(s, WP_MEMBER_TIME_NS, NAN, scratch);
    const wp_member *fastest = NULL;
    double total = 0;
    s->median_ns = wp_median(scratch, timed);
    s->least_ns = s->most_ns = s->work_ratio = s->clock_ratio = s->remote_points = NAN;
    for (const wp_member *m = members; m < members + s->count; m++) {
        double ns = m->measures[WP_MEMBER_TIME_NS];
        if (isnan(ns))
            continue;
        total += ns;
        fastest = ns >= s->least_ns ? fastest : m;
        s->slowest = ns <= s->most_ns ? s->slowest : m;
        s->least_ns = fmin(s->least_ns, ns);
        s->most_ns = fmax(s->most_ns, ns);
    }
    s->mean_ns = timed ? total / (double)timed : NAN;
    for (wp_member_measure i = 0; i < WP_MEMBER_MEASURES; i++)
        s->usual[i] = timed == 2 && fastest ? fastest->measures[i]
                                            : wp_median(scratch, gather(s, i, NAN, scratch));
    double usual = s->usual[WP_MEMBER_TIME_NS];
    double deviation =
        timed > 2 ? wp_median(scratch, gather(s, WP_MEMBER_TIME_NS, usual, scratch)) : 0;
    for (wp_member *m = members; m < members + s->count; m++) {
        double ns = m->measures[WP_MEMBER_TIME_NS];
        m->slow = ns > SLOW_RATIO * usual && ns - usual > SLOW_DEVIATIONS * deviation;
        s->slow_count += m->slow;
    }
    if (s->slowest)
        explain(s, wp_system_number(&w->ranks->selection->run->system, "max_sclk"));
}

static wp_status count_members(wp_ranks *ranks, wp_error *err)
{
    const wp_selection *selection = ranks->selection;
    const wp_run *run = selection->run;
    const wp_site *first = &run->sites.at[run->dispatches.at[selection->dispatches[0]].site];
    for (size_t i = 1; i < selection->count; i++) {
        const wp_site *site = &run->sites.at[run->dispatches.at[selection->dispatches[i]].site];
        ranks->several_ranks |= site->rank != first->rank;
        ranks->several_nodes =
            ranks->several_nodes || (site != first && strcmp(site->node, first->node) != 0);
    }
    ranks->by_gpu = !ranks->several_ranks && !ranks->several_nodes;
    wp_groups groups;
    WP_TRY(wp_selection_group(selection, ranks->by_gpu ? WP_BY_GPU : WP_BY_RANK, &groups, err));
    ranks->members = groups.n;
    wp_groups_free(&groups);
    return WP_OK;
}

static wp_status compare(work *w, const wp_arch *arch, wp_error *err)
{
    wp_ranks *ranks = w->ranks;
    const wp_selection *selection = ranks->selection;
    w->scratch = wp_calloc(ranks->members, sizeof *w->scratch);
    ranks->kernels = wp_arena_alloc(&ranks->arena, selection->kernel_count, sizeof *ranks->kernels);
    if (!w->scratch || !ranks->kernels)
        return wp_fail_memory(err);
    WP_TRY(bind(w, arch, err));
    WP_TRY(measure_members(w, 0, err));
    ranks->all = (wp_spread){ .members = w->members, .count = w->groups.n };
    sum_up(&ranks->all, w->members, w);
    WP_TRY(measure_members(w, WP_BY_KERNEL, err));
    for (size_t k = 0, next = 0; k < selection->kernel_count; k++) {
        wp_spread *spread = &ranks->kernels[k];
        size_t first = next;
        while (next < w->groups.n &&
               wp_run_kernel_of(selection->run, w->groups.at[next].dispatches[0]) ==
                   selection->kernels[k].kernel)
            next++;
        *spread = (wp_spread){ &selection->kernels[k], w->members + first, .count = next - first };
        sum_up(spread, w->members + first, w);
    }
    return WP_OK;
}

wp_status wp_ranks_compare(const wp_selection *selection, const wp_arch *arch, wp_ranks *out,
                           wp_error *err)
{
    *out = (wp_ranks){ .selection = selection, .members = 1 };
    if (selection->run->sites.n > 1 && selection->count)
        WP_TRY(count_members(out, err));
    if (out->members == 1)
        return WP_OK;
    work w = { .ranks = out };
    wp_status status = compare(&w, arch, err);
    free(w.scratch);
    wp_groups_free(&w.groups);
    wp_program_free(w.program);
    return status;
}

void wp_ranks_free(wp_ranks *ranks)
{
    wp_arena_free(&ranks->arena);
    ranks->kernels = NULL;
}
