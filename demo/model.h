/* A toy GPU that runs five kernels with known bottlenecks. A kernel is a list of what each wave
 * does; the model turns that into a duration, and both into counters, so that the counters agree
 * with each other. Its latencies and efficiencies are round figures, and predict nothing.
 *
 *     synth_gpu_find(catalog, "gfx942", &gpu, err);
 *     synth_kernel kernel = synth_kernel_make(&gpu, SYNTH_GEMM, false);
 *     synth_timing timing = synth_time(&gpu, &kernel, 1.0);
 *     synth_count(&gpu, &kernel, &timing, &counters, err);
 *     synth_counter(&gpu, &counters, "TCC_HIT[3]");
 */
#ifndef WP_DEMO_MODEL_H
#define WP_DEMO_MODEL_H

#include "catalog/model.h"

enum { SYNTH_LANES = 64, SYNTH_SIMDS = 4 };

typedef struct {
    const wp_arch *arch;
    const wp_model *model;
    double clock_ghz;      /* what it runs at: a little under its maximum */
    double fabric_roof_gb; /* GB/s that a benchmark would reach */
    double wave_slots;     /* of a CU */
    double lds_width_bytes, line_bytes, mfma_ops_per_cycle;
    bool shared_registers; /* VGPRs and AGPRs come from one file of 512 */
    bool wide_reads;       /* the L2 reads 128 bytes at a time from the fabric */
} synth_gpu;

/* The commonest model of an architecture. It lives as long as the catalogue. */
wp_status synth_gpu_find(wp_catalog *catalog, const char *name, synth_gpu *out, wp_error *err);

typedef enum {
    SYNTH_COPY,      /* bound by memory bandwidth */
    SYNTH_GEMM,      /* by the matrix cores */
    SYNTH_TRANSPOSE, /* by LDS bank conflicts */
    SYNTH_STENCIL,   /* by latency, as its registers leave few waves to hide it */
    SYNTH_TINY,      /* by the cost of a launch */
    SYNTH_KINDS
} synth_kind;

/* Vector memory instructions of one wave. */
typedef struct {
    double count, lane_bytes;
} synth_accesses;

typedef struct {
    const char *name, *parameters;
    unsigned workgroups, workgroup_size, lds_bytes, scratch_bytes, vgprs, agprs, sgprs;

    /* The instructions of one wave. `moves` are the vector ones of no counted type. */
    double salu, smem, branches, moves, int32, int64, conversions;
    double f32_fma, f64_add, f64_mul, f64_fma, f64_trans, mfma;
    double lds_reads, lds_writes, lds_lane_bytes;
    synth_accesses loads, stores;
    double spills; /* each a store to scratch and a load from it, which stay in the L2 */

    double bank_ways;        /* of an LDS read: 1 is free of conflicts */
    double l1_hits, l2_hits; /* the part of the loaded bytes that each cache serves */
    double memory_waits;     /* how often a wave stops for a round trip to memory */
    double efficiency;       /* the load that its busiest unit reaches */
    double issue_wait_share; /* of the time in which a wave queues, the part spent ready to issue */
} synth_kernel;

/* `optimised` pads the transpose's tile and frees the stencil's registers; the rest stay. */
synth_kernel synth_kernel_make(const synth_gpu *gpu, synth_kind kind, bool optimised);

/* What one wave asks of each unit. */
typedef struct {
    double valu, instructions;
    double mfma_cycles, lds_useful_cycles, lds_conflict_cycles;
    double lookups, l2_reads, l2_writes;
    double fabric_read_bytes, fabric_write_bytes;
} synth_demand;

typedef struct {
    synth_demand wave;
    double waves, cycles, duration_ns;
    double busy_cus, busy_cycles; /* the CUs that get work, and for how long */
    double resident_waves;        /* in a busy CU, on average */
    double wave_cycles, wait_cycles, issue_wait_cycles, active_cycles; /* of one wave */
    double memory_latency_cycles;
    bool short_of_registers, short_of_lds;
} synth_timing;

/* `stretch` is the noise: 1.02 makes this dispatch 2% longer, with the same work. */
synth_timing synth_time(const synth_gpu *gpu, const synth_kernel *kernel, double stretch);

/* A zeroed one is empty. */
typedef struct {
    wp_names names;
    WP_VEC(double) totals;
    bool failed;
} synth_counters;

/* Replaces the contents of `out` with the counters of one dispatch. */
wp_status synth_count(const synth_gpu *gpu, const synth_kernel *kernel, const synth_timing *timing,
                      synth_counters *out, wp_error *err);
void synth_counters_free(synth_counters *counters);

/* A whole number, for a name as the profiler takes it: SQ_WAVES, TCC_HIT_sum, TCC_HIT[3] or
 * SQ_LEVEL_WAVES_ACCUM. NaN if the model does not know the counter. */
double synth_counter(const synth_gpu *gpu, const synth_counters *counters, const char *name);

#endif
