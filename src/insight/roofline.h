/* The roofline of a run: its longest kernels against the roofs of each data type. A kernel's point
 * under a type counts the operations of that type alone. docs/roofline.md has the method. */
#ifndef WP_INSIGHT_ROOFLINE_H
#define WP_INSIGHT_ROOFLINE_H

#include "insight/roofs.h"
#include "run/select.h"

enum { WP_USUAL_ROOFLINE_KERNELS = 10, WP_MOST_ROOFLINE_KERNELS = 1000 };

/* Zeroed, it gives the ten longest kernels at every level, each under its main type. */
typedef struct {
    wp_strings types; /* names in any case, or "all"; every kernel is then shown under each */
    wp_strings levels;
    bool by_dispatch; /* the longest dispatches in place of kernels */
    size_t most;
} wp_roofline_options;

/* A percentage of a roof of each origin; missing where there is no such roof. */
typedef struct {
    double measured, data_sheet;
} wp_roof_percent;

/* One kernel under one data type. */
typedef struct {
    bool listed;         /* it belongs in this type's table */
    const char *why_not; /* why it cannot be plotted; NULL if it can */
    double rate;
    const wp_roof *unit; /* of the unit that does most of the work */

    /* For each level; missing where it moved no bytes, or they are not known. */
    double intensity[WP_MOST_LEVELS];
    wp_roof_percent at_level[WP_MOST_LEVELS];

    /* The lowest roof above it, shown or not, and how much of that it reaches. */
    const wp_roof *limit;
    wp_roof_percent percent;
    wp_notices notices; /* reasons for doubt */
} wp_roof_point;

typedef struct {
    const wp_kernel_stats *kernel;
    const wp_dispatch *dispatch; /* NULL unless by dispatch */
    size_t count;
    double total_ns;
    double bandwidth[WP_MOST_LEVELS];
    const wp_roof_type *main_type; /* the one that it does most operations in, or NULL */
    const char *why_not;           /* why it has none */
    wp_roof_point *points;         /* one for each type */
} wp_roofline_kernel;

typedef struct {
    const wp_selection *selection;
    wp_roof_set roofs;
    wp_roofline_kernel *kernels; /* longest first */
    size_t kernel_count, left_out;
    WP_VEC(const wp_roof_type *) charts; /* the types to show; those of long kernels first */
    bool by_dispatch;
    bool own_types; /* no type was asked for */
    bool measured;  /* some roof is */
    bool lacks_counters;
    wp_notices notices; /* about the roofs */
    wp_arena arena;
} wp_roofline;

/* Adds the counters that a roofline reads. */
wp_status wp_roofline_counters(const wp_arch *arch, wp_names *counters, wp_error *err);

/* The selection and the architecture must outlive it. It is safe from any thread. */
wp_status wp_roofline_new(const wp_selection *selection, const wp_arch *arch,
                          const wp_roofline_options *options, wp_roofline **out, wp_error *err);
void wp_roofline_free(wp_roofline *roofline);

static inline const wp_roof_point *wp_roofline_point(const wp_roofline *roofline, size_t kernel,
                                                     const wp_roof_type *type)
{
    return &roofline->kernels[kernel].points[type - roofline->roofs.types.at];
}

#endif
