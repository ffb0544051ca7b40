/* Samples of the program counter, added up for each instruction of each kernel. The size follows
 * the code that ran, not the number of samples. Ingest builds it; after that it does not change. */
#ifndef WP_RUN_SAMPLES_H
#define WP_RUN_SAMPLES_H

#include "base/context.h"
#include "base/names.h"
#include "base/notice.h"

enum { WP_STALL_REASONS = 11, WP_INSTRUCTION_TYPES = 18 };

/* As rocprofiler-sdk spells them, without their prefix. The last of each stands for any other. */
extern const char *const wp_stall_names[WP_STALL_REASONS];
extern const char *const wp_instruction_type_names[WP_INSTRUCTION_TYPES];

typedef struct {
    uint64_t count;
    uint64_t with_lanes, lanes; /* samples that have an execution mask, and the bits set in them */

    /* Only stochastic samples tell the rest. Each was either issued or stalled. */
    uint64_t stochastic, issued;
    uint64_t with_waves, waves; /* on the compute unit */
    uint64_t stalls[WP_STALL_REASONS];
    uint64_t issued_types[WP_INSTRUCTION_TYPES];
} wp_tally;

void wp_tally_add(wp_tally *to, const wp_tally *from);

/* Each is missing if no sample tells. */
double wp_tally_issue_percent(const wp_tally *tally);
double wp_tally_active_lanes(const wp_tally *tally);
double wp_tally_waves(const wp_tally *tally);

#define WP_NO_OFFSET UINT64_MAX

/* Without offsets, equal instructions on one source line cannot be told apart, and are one spot. */
typedef struct {
    uint32_t kernel;  /* or WP_NONE */
    uint32_t source;  /* or WP_NONE */
    uint64_t offset;  /* in the code object, or WP_NO_OFFSET */
    const char *text; /* NULL if the profiler could not decode it */
    wp_tally tally;
} wp_spot;

/* Of the whole recording, whatever was filtered. */
typedef struct {
    uint64_t samples;
    double traced_ns;
} wp_sampled_kernel;

typedef struct {
    wp_context *context;
    const char *path;
    wp_strings files;
    wp_notices notices;
    bool synthetic;

    wp_names kernels; /* whole and demangled */
    WP_VEC(wp_sampled_kernel) kernel_totals;
    wp_names sources; /* "path:line" */
    WP_VEC(wp_spot) spots;

    wp_names texts, spot_keys; /* behind wp_samples_add */
    size_t charged_bytes;
    wp_arena arena;
} wp_samples;

/* NULL when memory runs out. */
wp_samples *wp_samples_new(wp_context *context, const char *path);
void wp_samples_free(wp_samples *samples);

/* Returns the kernel's number, old or new; WP_NONE when memory runs out. */
uint32_t wp_samples_add_kernel(wp_samples *samples, const char *name);

/* `text` and `source` are empty where they are not known. */
wp_status wp_samples_add(wp_samples *samples, uint32_t kernel, uint64_t offset, const char *text,
                         const char *source, const wp_tally *tally, wp_error *err);

#endif
