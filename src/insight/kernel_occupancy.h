/* The occupancy of each kernel and launch shape of a run: what fits, what the grid can fill, and
 * what was measured. All are in waves for each compute unit. */
#ifndef WP_INSIGHT_KERNEL_OCCUPANCY_H
#define WP_INSIGHT_KERNEL_OCCUPANCY_H

#include "insight/occupancy.h"
#include "run/group.h"

typedef struct {
    const wp_kernel_stats *kernel;
    const wp_shape *shape;
    size_t dispatches;
    double total_ns;

    bool known; /* the launch was recorded, and so `theory` is filled in */
    wp_occupancy theory;

    /* Each may be missing. */
    double workgroups;
    double within_grid;
    double achieved;      /* over all CUs and the whole kernel */
    double achieved_busy; /* on a CU while it has any wave */
    unsigned marks;       /* of `achieved`: a set of wp_mark */
} wp_shape_occupancy;

typedef struct {
    WP_VEC(wp_shape_occupancy) shapes; /* kernels by falling time, and their shapes likewise */
    wp_notices notices;
} wp_run_occupancy;

wp_status wp_occupancy_counters(const wp_arch *arch, wp_names *counters, wp_error *err);

/* The selection must outlive `out`, which needs freeing even on failure. */
wp_status wp_run_occupancy_of(const wp_selection *selection, const wp_arch *arch,
                              wp_run_occupancy *out, wp_error *err);
void wp_run_occupancy_free(wp_run_occupancy *occupancy);

#endif
