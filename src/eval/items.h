/* The inside of a program: each item as the steps that give its values and the evidence for its
 * marks. Private to this folder. */
#ifndef WP_EVAL_ITEMS_H
#define WP_EVAL_ITEMS_H

#include "eval/program.h"
#include "eval/sources.h"

/* Two passes that an item mixes, and a ratio between them that is 1 if they agree. */
typedef struct {
    const wp_pass *first, *other;
    const char *what; /* "wave counts" */
    uint32_t ratio;
    double tolerance;
} wp_witness;

/* A step that is not needed is WP_STEP_MISSING. */
typedef struct {
    const wp_metric *metric; /* or NULL */
    int32_t channel;
    uint32_t series; /* the value for each dispatch; a formula as written has none */
    uint32_t stats[WP_STATS];
    uint32_t total;

    uint32_t covered;          /* dispatches behind the average, where that may not be all */
    uint32_t measured;         /* of those, how many recorded the scarcest input */
    uint32_t own_rows;         /* 0 if an input of some dispatch is a mean of unpaired rows */
    uint32_t clamp;            /* a series: whether a limit acts */
    uint32_t average_clamped;  /* whether one acts on the average */
    uint32_t dispatch_clamped; /* whether one acts on a dispatch that other statistics show */

    const wp_input *inputs;
    const uint32_t *input_counts; /* for an input with gaps, how many dispatches have it */
    const wp_witness *witnesses;
    const wp_item *parts; /* the metrics whose averages a formula uses */
    size_t input_count, witness_count, part_count;

    const char *unknown_fact, *unknown_peak_fact;
    bool reads_counters, reads_cycles, reads_time;
    bool is_text;
    unsigned withheld; /* a WP_STAT_BIT for each that a summary may not be able to give */
} wp_item_steps;

struct wp_program {
    const wp_run *run;
    const wp_arch *arch;
    wp_eval_options options;
    wp_steps steps;
    wp_sources sources;
    WP_VEC(wp_item_steps) items;
    wp_names item_keys;
    uint32_t clock_mhz; /* cycles over time; WP_NONE until an item reads cycles */
    wp_arena arena;
};

/* The item of a metric as a formula sees it: never normalised. 0 when memory runs out, which also
 * fails the steps. */
wp_item wp_program_part(wp_program *program, const wp_metric *metric, int32_t channel);

#endif
