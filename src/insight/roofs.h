/* The roofs of a GPU, as data/gpus/roofs.yaml describes them: a bandwidth for each level of memory,
 * and the rates of the vector and matrix units for each data type. */
#ifndef WP_INSIGHT_ROOFS_H
#define WP_INSIGHT_ROOFS_H

#include "catalog/catalog.h"

enum { WP_MOST_LEVELS = 8 };

/* GB/s, or 10^9 operations a second. A figure that is not known is missing. */
typedef struct {
    const char *name;      /* "HBM", "matrix"; NULL if the GPU has no such roof */
    const wp_metric *rate; /* NULL if no counter sees this work */
    const char *quantity;  /* its column in roofline.csv, or NULL */
    double data_sheet, measured, low, high;
} wp_roof;

typedef struct {
    wp_roof roof;
    wp_roof cache;            /* one whose hits count as this level's traffic */
    const char *alias, *note; /* or NULL */
    bool overstated;          /* its traffic is only an upper bound */
    bool shown;
} wp_roof_level;

typedef enum { WP_VECTOR_UNIT, WP_MATRIX_UNIT, WP_ARITHMETIC_UNITS } wp_arithmetic_unit;

typedef struct {
    const char *name;
    const char *rate_unit, *intensity_unit;
    const char *note; /* or NULL */
    wp_roof roofs[WP_ARITHMETIC_UNITS];
    bool incidental; /* every kernel does some, to work out addresses */
} wp_roof_type;

typedef struct {
    wp_roof_level levels[WP_MOST_LEVELS]; /* slowest first */
    size_t level_count;
    WP_VEC(wp_roof_type) types;
} wp_roof_set;

/* Every figure is still missing, and an unknown GPU has no roofs. Text lives as long as the
 * catalogue. Free `out->types.at` whatever the outcome. */
wp_status wp_roof_set_load(const wp_arch *arch, wp_roof_set *out, wp_error *err);

/* The measured figure if there is one, else the data sheet's. */
double wp_roof_height(const wp_roof *roof);

#endif
