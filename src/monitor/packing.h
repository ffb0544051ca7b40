/* The fields' counters for one architecture, packed into the fewest hardware profiles. Each profile
 * is counted in a window of its own, and all that a field reads is in one of them.
 *
 * A GPU's readings are one array: for each profile, the length of its window in nanoseconds and
 * then its counts. */
#ifndef WP_MONITOR_PACKING_H
#define WP_MONITOR_PACKING_H

#include "catalog/counter.h"
#include "monitor/field.h"

/* The counters that check a reading; see `witnesses` in data/monitor. */
typedef enum {
    WP_WITNESS_ELAPSED,
    WP_WITNESS_ACTIVE,
    WP_WITNESS_WAVES,
    WP_WITNESSES
} wp_witness_kind;

typedef struct {
    const wp_counter **counters;
    size_t counter_count;
    size_t first;                   /* the place of its window among the readings */
    uint32_t witness[WP_WITNESSES]; /* their places, or WP_NONE */
} wp_hardware_profile;

typedef struct {
    const wp_arch *arch;
    wp_hardware_profile *profiles;
    size_t profile_count, reading_count;

    /* For each field. */
    wp_formula *formulas;
    const wp_hardware_profile **homes; /* NULL if it reads no counter */
} wp_packing;

/* The result lives in `arena`. A field that no profile can hold is an error. */
wp_status wp_packing_build(const wp_fields *fields, const wp_arch *arch, wp_arena *arena,
                           wp_packing *out, wp_error *err);

/* The place of a counter among the readings, or WP_NONE. */
uint32_t wp_packing_place(const wp_hardware_profile *profile, const wp_counter *counter);

#endif
