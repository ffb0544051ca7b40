/* What a plan must collect: counter names, and the groups of them that belong in one pass.
 *
 *     wp_plan_request request = { .arch = arch, .channels = 128 };
 *     wp_plan_add_set(&request, "triage", err);
 *     wp_plan_build(&request, &plan, err);
 *     wp_plan_request_free(&request);
 */
#ifndef WP_PLAN_REQUEST_H
#define WP_PLAN_REQUEST_H

#include "base/notice.h"
#include "catalog/counter.h"

/* The raw counters that integrate whichever register comes before them start with this. */
#define WP_ACCUMULATOR_PREFIX "SQ_ACCUM_PREV"

/* The set that the roofline panel stands for. */
#define WP_ROOFLINE_SET "roofline"

/* How much it matters that a group's counters are counted at the same time. */
typedef enum {
    WP_SHARE_SUM,   /* they are added up, so noise between passes does little harm */
    WP_SHARE_RATIO, /* one is divided by another, or taken from it */
    WP_SHARE_MUST,  /* even at the price of another pass */
} wp_sharing;

/* One column of the profiler's output. */
typedef struct {
    const char *name;          /* as rocprofv3 is asked for it: "TCC_HIT_sum", "TCC_HIT[3]" */
    const wp_counter *counter; /* for a channel, the raw counter */
    int32_t channel;           /* or WP_NO_CHANNEL */
} wp_planned;

typedef struct {
    const char *label; /* a metric's key, or the place of a line in a file */
    wp_sharing sharing;
    bool is_metric;
    const uint32_t *members; /* indices into the request's counters, without repeats */
    size_t member_count;
} wp_plan_group;

/* Set the first five members, zero the rest, and fill it with the functions below. */
typedef struct {
    const wp_arch *arch;
    unsigned channels;  /* the L2 channels of the GPU, which NAME[c] stands for */
    bool unpadded;      /* collect nothing but what was asked for: no cycle or wave counter */
    bool as_written;    /* each group is a pass of its own, in order; implies `unpadded` */
    bool skips_unknown; /* an input file's unknown counters are left out, with a notice */

    WP_VEC(wp_planned) counters;
    WP_VEC(wp_plan_group) groups;
    bool wants_roofline; /* the roofline panel or set was chosen, or everything was */
    bool wants_samples;  /* the PC sampling panel was named */
    bool wants_metrics;  /* metrics were chosen, as against bare counters */
    wp_notices notices;  /* what was left out of the request, and why */

    wp_names names, metrics; /* of `counters`, and of the metrics added so far */
    wp_arena arena;
} wp_plan_request;

void wp_plan_request_free(wp_plan_request *request);

/* A raw or derived counter, NAME[3] or NAME[c], in any letter case and under either spelling. */
wp_status wp_plan_add_counter(wp_plan_request *request, const char *name, wp_error *err);
bool wp_plan_has_counter(const wp_plan_request *request, const char *name);

/* Like wp_arch_counter, in any letter case. */
const wp_counter *wp_plan_find_counter(const wp_arch *arch, const char *name);

/* The counter that a normalisation divides by, or NULL. */
wp_status wp_plan_denominator(const wp_arch *arch, wp_normal normal, const wp_counter **out,
                              wp_error *err);

/* Adds the counters, and asks that they share a pass. A WP_SHARE_MUST group that no pass can hold
 * is an error that names `label` and the block. */
wp_status wp_plan_add_group(wp_plan_request *request, const char *label, const wp_names *counters,
                            wp_sharing sharing, wp_error *err);

/* Adds what the metric reads, as a group: one that must share a pass if it has an accumulator. A
 * metric that the GPU lacks adds nothing. */
wp_status wp_plan_add_metric(wp_plan_request *request, const wp_metric *metric, wp_error *err);

/* Words as wp_arch_choose takes them. No words ask for the full report, less its metrics that are
 * `on_request`. */
wp_status wp_plan_add_blocks(wp_plan_request *request, const wp_strings *words, wp_error *err);

/* One of the named sets of data/sets. */
wp_status wp_plan_add_set(wp_plan_request *request, const char *name, wp_error *err);

/* The text of a rocprof input file; `path` is for messages. */
wp_status wp_plan_add_pmc_text(wp_plan_request *request, const char *path, const char *text,
                               size_t length, wp_error *err);

/* Adds every metric whose counters are all in the request already, so that a bare list of counters
 * is packed with the same care as the report. */
wp_status wp_plan_add_implied_metrics(wp_plan_request *request, wp_error *err);

#endif
