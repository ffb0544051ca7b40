/* Where in a run the names of a formula can be read: which passes hold a counter, under any of its
 * spellings, and which dispatches have a duration or a cycle count that cannot be right. */
#ifndef WP_EVAL_SOURCES_H
#define WP_EVAL_SOURCES_H

#include "catalog/catalog.h"
#include "eval/steps.h"
#include "run/run.h"

/* What is wrong with a dispatch. */
enum { WP_FAULT_NO_TIME = 1, WP_FAULT_NO_CYCLES = 2 };

typedef struct {
    const char *name;
    uint32_t launch;       /* the step of a launch column or a time; WP_NONE for a counter */
    const uint32_t *steps; /* for a counter, its step in each pass, or WP_STEP_MISSING */
    bool counts_cycles;
} wp_origin;

typedef struct {
    const wp_run *run;
    const wp_arch *arch;
    wp_steps *steps;
    size_t channels;
    const char *cycle_counter; /* the one that "per cycle" divides by, or NULL */
    uint8_t *faults;           /* for each dispatch */
    bool *has_holes;           /* for each pass: some dispatch is not in it */
    bool *has_zero_cycles;     /* for each pass */
    bool any_untimed;
    wp_names names;
    WP_VEC(const wp_origin *) origins;
    wp_arena arena;
} wp_sources;

/* `sources` needs freeing even on failure. */
wp_status wp_sources_init(wp_sources *sources, const wp_run *run, const wp_arch *arch,
                          wp_steps *steps, wp_error *err);
void wp_sources_free(wp_sources *sources);

/* `channel` is a number or WP_NO_CHANNEL. NULL when memory runs out, which also fails the steps. */
const wp_origin *wp_sources_find(wp_sources *sources, const char *name, int32_t channel);

/* The column of exactly that name, or WP_STEP_MISSING. */
uint32_t wp_sources_column(wp_sources *sources, size_t pass, const char *name);

/* A device fact, or else a constant of the architecture; missing if it is neither. */
double wp_sources_variable(const wp_sources *sources, const char *name);

/* out[i] = the value of an input for dispatches[i], which rise. Safe from any thread. */
wp_status wp_input_read(const wp_run *run, const wp_step_key *input, const uint32_t *dispatches,
                        size_t count, double *out, wp_error *err);

#endif
