/* The rates that a benchmark reached on the run's GPUs: the contents of roofline.csv. */
#ifndef WP_RUN_ROOFS_H
#define WP_RUN_ROOFS_H

#include "base/vec.h"

typedef struct {
    uint64_t device;        /* the GPU's id; from other tools, its HIP index */
    const char *quantity;   /* the column: "HBMBw", "MFMAF16Flops" */
    double mean, low, high; /* GB/s or GFLOP/s; the bounds may be missing */
} wp_measured_roof;

/* A quantity that a GPU does not support has no entry. */
typedef WP_VEC(wp_measured_roof) wp_measured_roofs;

/* The entry for that GPU, in any letter case; NULL if no GPU has the quantity. Older profilers' GPU
 * ids are not HIP indices, so where no row has the id the median GPU stands in. */
const wp_measured_roof *wp_roofs_find(const wp_measured_roofs *roofs, const char *quantity,
                                      uint64_t gpu);

#endif
