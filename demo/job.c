#include "demo/job.h"

#include <math.h>

enum {
    MOST_SIZES = 101 * SYNTH_KINDS, /* further kernels differ only in name */
    MOST_SPECIMENS = 2048,
    MOST_VARIANTS = 64,
    EXTRA_TINY_LAUNCHES = 31, /* in each step, after one launch of every kernel */
    GAP_NS = 9000,
};

static const uint64_t FIRST_START_NS = 1248227257000000, PASS_NS = 3600000000000;
static const double DISPATCH_NOISE = 0.03, PASS_NOISE = 0.004, SLOW_CLOCK = 0.72;

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t state, uint64_t value)
{
    uint64_t x = state + 0x9e3779b97f4a7c15 * (value + 1);
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/* From -1 to 1, and most often near 0. */
static double noise(uint64_t hash)
{
    return ((double)(hash >> 32) - (double)(uint32_t)hash) / UINT32_MAX;
}

static uint64_t job_seed(const synth_job *job)
{
    return mix(job->seed, job->optimised);
}

/* Kernels 0 to 4 are the five kinds. Further ones are the same with larger grids. */
static synth_kernel sized_kernel(const synth_job *job, size_t number)
{
    synth_kind kind = (synth_kind)(number % SYNTH_KINDS);
    synth_kernel kernel = synth_kernel_make(&job->gpu, kind, job->optimised);
    kernel.workgroups += kernel.workgroups / 32 * (unsigned)(number / SYNTH_KINDS * 37 % 101);
    return kernel;
}

static const char *kernel_name(synth_job *job, size_t number)
{
    const synth_kernel *kernel = synth_job_kernel(job, number);
    if (number < SYNTH_KINDS)
        return wp_arena_printf(&job->arena, "synthetic::%s(%s)", kernel->name, kernel->parameters);
    return wp_arena_printf(&job->arena, "void synthetic::%s<%zu>(%s)", kernel->name,
                           number / SYNTH_KINDS, kernel->parameters);
}

wp_status synth_job_prepare(synth_job *job, wp_error *err)
{
    job->sizes = wp_min(job->kernels, MOST_SIZES);
    job->variants = wp_min(MOST_SPECIMENS / job->sizes, MOST_VARIANTS);
    job->names = wp_arena_alloc(&job->arena, job->kernels, sizeof *job->names);
    job->specimens =
        wp_arena_alloc(&job->arena, job->sizes * job->variants, sizeof *job->specimens);
    if (!job->names || !job->specimens)
        return wp_fail_memory(err);
    for (size_t i = 0; i < job->sizes * job->variants; i++) {
        synth_specimen *specimen = &job->specimens[i];
        uint64_t hash = mix(job_seed(job), i);
        specimen->kernel = sized_kernel(job, i / job->variants);
        specimen->kernel.l2_hits *= 1 + 0.01 * noise(mix(hash, 0));
        specimen->timing =
            synth_time(&job->gpu, &specimen->kernel, 1 + DISPATCH_NOISE * noise(hash));
    }
    for (size_t i = 0; i < job->kernels; i++)
        if (!(job->names[i] = kernel_name(job, i)))
            return wp_fail_memory(err);
    return WP_OK;
}

void synth_job_free(synth_job *job)
{
    wp_arena_free(&job->arena);
}

bool synth_walk_next(synth_walk *walk)
{
    const synth_job *job = walk->job;
    if (walk->done == job->dispatches)
        return false;
    size_t step = job->kernels + (job->kernels > SYNTH_TINY ? EXTRA_TINY_LAUNCHES : 0);
    size_t place = walk->done % step;
    uint64_t hash = mix(mix(~job_seed(job), walk->rank), walk->done++);
    walk->kernel = place < job->kernels ? place : SYNTH_TINY;
    walk->specimen = walk->kernel % job->sizes * job->variants + hash % job->variants;
    walk->launch = &job->specimens[walk->specimen].kernel;

    /* The slow rank takes as many cycles as the others, at a lower clock. */
    double duration_ns = job->specimens[walk->specimen].timing.duration_ns *
                         (1 + PASS_NOISE * noise(mix(hash, walk->pass))) /
                         (walk->rank == job->slow_rank ? SLOW_CLOCK : 1);
    walk->start_ns = walk->end_ns ? walk->end_ns + GAP_NS : FIRST_START_NS + walk->pass * PASS_NS;
    walk->end_ns = walk->start_ns + (uint64_t)llround(duration_ns);
    return true;
}
