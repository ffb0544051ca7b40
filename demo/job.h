/* The application that is made up: which kernel each dispatch runs, and for how long. All noise is
 * a hash of the seed and the place, so every pass and every form sees the same dispatches. */
#ifndef WP_DEMO_JOB_H
#define WP_DEMO_JOB_H

#include "demo/model.h"
#include "plan/plan.h"

/* Formatting numbers would take most of the time, so dispatches draw their counters from a stock
 * of a few thousand specimens: each a kernel of some size, with its own noise. */
typedef struct {
    synth_kernel kernel;
    synth_timing timing;
} synth_specimen;

typedef struct {
    /* Set these, zero the rest, and call synth_job_prepare. */
    synth_gpu gpu;
    const wp_plan *plan;
    size_t dispatches, kernels, ranks, seed;
    bool optimised;
    size_t slow_rank; /* or SIZE_MAX */

    const char **names; /* of each kernel */
    synth_specimen *specimens;
    size_t sizes, variants; /* there is a specimen for each pair */
    wp_arena arena;
} synth_job;

wp_status synth_job_prepare(synth_job *job, wp_error *err);
void synth_job_free(synth_job *job);

static inline const synth_kernel *synth_job_kernel(const synth_job *job, size_t number)
{
    return &job->specimens[number % job->sizes * job->variants].kernel;
}

/* One pass of one rank, as it goes by. Set the first three members and zero the rest. */
typedef struct {
    const synth_job *job;
    size_t rank, pass;

    size_t done; /* the current dispatch is number `done`, counting from 1 */
    size_t kernel, specimen;
    const synth_kernel *launch;
    uint64_t start_ns, end_ns;
} synth_walk;

/* Moves to the next dispatch; false at the end. */
bool synth_walk_next(synth_walk *walk);

/* Each pass of each rank is a process of its own. */
static inline size_t synth_walk_pid(const synth_walk *walk)
{
    return 100000 + 2000 * walk->pass + walk->rank;
}

#endif
