/* The host's view of the kernels in collect/kernels: their source, the work that they do, and the
 * result that proves it was done. A launch is made longer by adding groups, never steps, so every
 * value stays exact. */
#ifndef WP_COLLECT_ROOF_KERNEL_H
#define WP_COLLECT_ROOF_KERNEL_H

#include "base/out.h"
#include "catalog/benchmark.h"

enum { WP_ROOF_GROUP_SIZE = 256, WP_ROOF_TILE_BYTES = 16 * WP_ROOF_GROUP_SIZE };

typedef struct {
    const wp_benchmark *benchmark;
    const char *file;
    uint32_t chains, repeats;  /* see kernels/common.cl */
    uint32_t steps, hop, mask; /* the kernel's arguments */
    double step_work;          /* bytes or operations of one work-item in one step */
} wp_roof_kernel;

/* The benchmark's kind is not WP_BENCHMARK_NONE. */
wp_roof_kernel wp_roof_kernel_for(const wp_benchmark *benchmark);

/* A complete OpenCL C 1.2 program. */
void wp_roof_kernel_write_source(const wp_roof_kernel *kernel, wp_out *out);

/* What that work-item reports. */
uint32_t wp_roof_kernel_result(const wp_roof_kernel *kernel, uint32_t group, uint32_t lane);

#endif
