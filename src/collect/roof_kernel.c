#include "collect/roof_kernel.h"

#include <string.h>

#include "base/embedded.h"
#include "base/file.h"

enum { WAVE_SIZE = 64, LOAD_BYTES = 16 };

/* On a GPU each group runs for some tens of microseconds, which dwarfs its start and its report. */
static const wp_roof_kernel KERNELS[WP_BENCHMARK_KINDS] = {
    /* A group starts where the one before it ends, so the buffer is swept in order. */
    [WP_BENCHMARK_STREAM] = { .file = "memory.cl",
                              .chains = 8,
                              .repeats = 1,
                              .steps = 4,
                              .hop = 32 },
    /* The groups of a CU start far apart, so that none finds another's lines in the L1. */
    [WP_BENCHMARK_REREAD] = { .file = "memory.cl",
                              .chains = 8,
                              .repeats = 1,
                              .steps = 64,
                              .hop = 167 },
    [WP_BENCHMARK_LDS] = { .file = "lds.cl",
                           .chains = 8,
                           .repeats = 1,
                           .steps = 256,
                           .hop = 16,
                           .mask = 31 },
    [WP_BENCHMARK_FMA] = { .file = "fma.cl", .chains = 8, .repeats = 16, .steps = 100, .hop = 1 },
    [WP_BENCHMARK_ADD] = { .file = "add.cl", .chains = 8, .repeats = 8, .steps = 100 },
    [WP_BENCHMARK_DOT] = { .file = "dot.cl", .chains = 8, .repeats = 16, .steps = 100 },
    [WP_BENCHMARK_MATRIX] = { .file = "matrix.cl", .chains = 4, .repeats = 4, .steps = 250 },
};

/* Of one work-item, each time that a chain is run. A multiply-add is two operations. */
static double chain_work(const wp_benchmark *benchmark)
{
    switch (benchmark->kind) {
    case WP_BENCHMARK_FMA:
        return 2 * 2;
    case WP_BENCHMARK_ADD:
        return 2;
    case WP_BENCHMARK_DOT:
        return 2.0 * benchmark->k;
    case WP_BENCHMARK_MATRIX:
        return 2.0 * benchmark->m * benchmark->m * benchmark->k / WAVE_SIZE;
    default:
        return LOAD_BYTES;
    }
}

wp_roof_kernel wp_roof_kernel_for(const wp_benchmark *benchmark)
{
    wp_roof_kernel kernel = KERNELS[benchmark->kind];
    kernel.benchmark = benchmark;
    kernel.step_work = chain_work(benchmark) * kernel.chains * kernel.repeats;
    if (benchmark->buffer_kib)
        kernel.mask = benchmark->buffer_kib / (WP_ROOF_TILE_BYTES / 1024) - 1;
    return kernel;
}

static void write_file(wp_out *out, const char *name)
{
    for (const wp_embedded *file = wp_embedded_kernels; file->path; file++)
        if (strcmp(wp_path_name(file->path), name) == 0)
            wp_out_printf(out, "\n%s", file->text);
}

void wp_roof_kernel_write_source(const wp_roof_kernel *kernel, wp_out *out)
{
    const wp_benchmark *benchmark = kernel->benchmark;
    wp_out_printf(out, "#define WIDTH %d\n#define CHAINS %u\n#define REPEATS %u\n",
                  WP_ROOF_GROUP_SIZE, kernel->chains, kernel->repeats);
    if (benchmark->type)
        wp_out_printf(out, "#define %s\n", benchmark->type);
    if (benchmark->k)
        wp_out_printf(out, "#define M %u\n#define K %u\n", benchmark->m, benchmark->k);
    write_file(out, "common.cl");
    write_file(out, kernel->file);
}

/* The sum of the four words of pattern() in kernels/common.cl. */
static uint32_t pattern_sum(uint32_t element)
{
    uint32_t hash = element * 2654435761U;
    return hash + (hash >> 7) + (hash >> 13) + element;
}

static uint32_t reading_result(const wp_roof_kernel *k, uint32_t group, uint32_t lane)
{
    uint32_t sum = 0;
    for (uint32_t step = 0; step < k->steps; step++)
        for (uint32_t chain = 0; chain < k->chains; chain++) {
            uint32_t tile = (group * k->hop + step * k->chains + chain) & k->mask;
            uint32_t in_lds = (step * k->hop & k->mask) + 32 * chain;
            bool is_lds = k->benchmark->kind == WP_BENCHMARK_LDS;
            sum += pattern_sum(lane + (is_lds ? in_lds : tile * WP_ROOF_GROUP_SIZE));
        }
    return sum;
}

/* Additions are linear, so the sum of the chains is one chain that starts from their sums. */
static uint32_t adding_result(const wp_roof_kernel *k, uint32_t lane)
{
    uint64_t x = (uint64_t)k->chains * lane, y = k->chains * (k->chains + 1) / 2;
    for (uint32_t i = 0; i < k->steps * k->repeats; i++) {
        x += y;
        y += x;
    }
    return (uint32_t)y + (strcmp(k->benchmark->type, "I64") == 0 ? (uint32_t)(y >> 32) : 0);
}

/* Each chain has `width` values. Value i of all starts at lane + i, and rises by `rise` a time. */
static uint32_t counting_result(const wp_roof_kernel *k, uint32_t lane, uint32_t width,
                                uint32_t rise)
{
    uint32_t values = k->chains * width;
    return values * (lane + k->steps * k->repeats * rise) + values * (values - 1) / 2;
}

uint32_t wp_roof_kernel_result(const wp_roof_kernel *kernel, uint32_t group, uint32_t lane)
{
    const wp_benchmark *benchmark = kernel->benchmark;
    switch (benchmark->kind) {
    case WP_BENCHMARK_FMA:
        return counting_result(kernel, lane, 2, 1);
    case WP_BENCHMARK_ADD:
        return adding_result(kernel, lane);
    case WP_BENCHMARK_DOT:
        return counting_result(kernel, lane, 1, benchmark->k);
    case WP_BENCHMARK_MATRIX:
        return counting_result(kernel, lane, benchmark->m * benchmark->m / WAVE_SIZE, benchmark->k);
    default:
        return reading_result(kernel, group, lane);
    }
}
