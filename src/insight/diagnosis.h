/* What limits each kernel, and what to change. The rules of the catalogue are applied to each
 * kernel and launch shape, and a kernel's verdict sums up those of its shapes. docs/diagnosis.md
 * has the method; view/diagnosis.h puts findings into words. Read the counters of
 * wp_arch_rule_counters. */
#ifndef WP_INSIGHT_DIAGNOSIS_H
#define WP_INSIGHT_DIAGNOSIS_H

#include "catalog/rules.h"
#include "insight/ranks.h"

/* What the run cannot tell; 0 if not given. */
typedef struct {
    double min_bytes;       /* that a dispatch has to move */
    double useful_flops;    /* that a dispatch has to do */
    double empty_kernel_ns; /* the duration of a kernel that does nothing */
    wp_job job;             /* the runs whose ranks are to be compared with this one's */
} wp_diagnosis_options;

typedef struct {
    const wp_rule *rule;
    const wp_ranks *ranks; /* its diagnosis's */

    /* From the launch shape where it costs most. */
    uint32_t shape;
    const double *evidence; /* for each of the rule's; may be missing */
    uint64_t said;          /* a bit for each of the rule's sentences that applies */

    double bound;    /* on the speed-up, at least 1; missing if none is defensible */
    double saved_ns; /* at most, over all dispatches; missing without a bound */
    double covered;  /* the percent of the kernel's time that is in shapes with this finding */
    double rank;     /* what findings are ordered by, across kernels too */
    unsigned doubts; /* a set of wp_mark */
    bool harmless;   /* a symptom whose cure would gain next to nothing */
} wp_finding;

typedef struct {
    const wp_rule_value *of; /* NULL if no load is known */
    double percent;
    bool is_floor; /* another load of its side is unknown, and may be higher */
} wp_load;

/* Of one launch shape. */
typedef struct {
    uint32_t shape;
    size_t dispatches;
    double total_ns;
    const wp_limiter *limiter; /* NULL if it is unknown */
    wp_load compute, memory;   /* the busiest of each side */
    const double *loads;       /* in percent, for each of the rules' values that has a side */
} wp_shape_verdict;

/* A rule that could not be applied. */
typedef struct {
    const wp_rule *rule;
    unsigned marks; /* why: a set of wp_mark; 0 if the data that it needs is not trusted */
    const char *const *counters; /* those that were not collected */
    size_t counter_count;
} wp_unjudged;

enum { WP_MOST_SHAPES_KEPT = 16 };

typedef struct {
    const wp_kernel_stats *kernel;

    /* The longest shape among those with the limiter that holds for most of the time. */
    wp_shape_verdict main;
    double main_percent; /* of the kernel's time, in shapes with that limiter */

    const wp_shape_verdict *shapes; /* the longest ones */
    size_t kept_shapes, shape_count;

    /* Distrust first, then by rank; caveats are apart. */
    const wp_finding *findings, *caveats;
    const wp_unjudged *unjudged;
    size_t finding_count, caveat_count, unjudged_count;

    bool limiter_lacks_counters;
} wp_verdict;

typedef struct {
    const wp_selection *selection;
    const wp_rules *rules;
    wp_verdict *verdicts; /* for each of the selection's kernels, in its order */
    size_t count;
    wp_ranks ranks;
    wp_notices notices; /* its own, without the run's */
    wp_arena arena;
} wp_diagnosis;

/* The selection must outlive the diagnosis. The first call for an architecture is not thread-safe.
 */
wp_status wp_diagnose(const wp_selection *selection, const wp_arch *arch,
                      wp_diagnosis_options options, wp_diagnosis **out, wp_error *err);
void wp_diagnosis_free(wp_diagnosis *diagnosis);

/* Whether more counters would settle its limiter or a rule. */
bool wp_verdict_lacks_counters(const wp_verdict *verdict);

/* "memory" and so on, or "unknown"; and the same for people. */
const char *wp_limiter_key(const wp_limiter *limiter);
const char *wp_limiter_label(const wp_limiter *limiter);

#endif
