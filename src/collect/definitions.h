/* The counter definitions that a step needs and rocprofv3 lacks, in the YAML that it reads. */
#ifndef WP_COLLECT_DEFINITIONS_H
#define WP_COLLECT_DEFINITIONS_H

#include "collect/schedule.h"

typedef enum {
    WP_DEFINITIONS_NONE,     /* the installed ones are enough */
    WP_DEFINITIONS_ADDED,    /* to the installed ones, with --extra-counters */
    WP_DEFINITIONS_COMPLETE, /* in their place, through ROCPROFILER_METRICS_PATH */
} wp_definitions_route;

/* Adding is preferred, since it keeps whatever a later release has corrected. But ROCm 6 lacks more
 * than the catalogue knows, and a long text cannot be added. `out` collects in memory and is
 * empty. */
wp_status wp_definitions_write(const wp_schedule *schedule, const wp_step *step, wp_out *out,
                               wp_definitions_route *route, wp_error *err);

#endif
