/* Builds one kernel's verdict from those of its launch shapes. Private to the diagnosis. */
#ifndef WP_INSIGHT_VERDICT_H
#define WP_INSIGHT_VERDICT_H

#include "insight/diagnosis.h"
#include "insight/judge.h"

typedef struct {
    wp_judge *judge;
    const wp_ranks *ranks; /* for the owner to set */
    wp_arena *arena;       /* where verdicts are kept */
    wp_arena own;
    wp_verdict *verdict;
    double weight; /* of the shapes so far */
    wp_shape_verdict shapes[WP_MOST_SHAPES_KEPT];
    struct wp_rule_tally *rules;
    struct wp_limiter_tally *limiters; /* the last is for "unknown" */
} wp_verdict_builder;

/* False when memory runs out. Free `own` in either case. */
bool wp_verdict_builder_init(wp_verdict_builder *builder, wp_judge *judge, wp_arena *arena);

void wp_verdict_begin(wp_verdict_builder *builder, wp_verdict *verdict);

/* Adds the shape that the judge has open. They come longest first. */
wp_status wp_verdict_add(wp_verdict_builder *builder, const wp_group *group, wp_error *err);
wp_status wp_verdict_end(wp_verdict_builder *builder, wp_error *err);

#endif
