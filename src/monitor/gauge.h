/* A field's formula bound to one GPU: its counters to places among the readings, and its variables
 * to that GPU's facts. The arithmetic is eval's own, so a metric means here what it does in a
 * report. */
#ifndef WP_MONITOR_GAUGE_H
#define WP_MONITOR_GAUGE_H

#include "device/facts.h"
#include "monitor/packing.h"

typedef struct wp_gauge wp_gauge;

typedef struct {
    const wp_packing *packing;
    const wp_device *device;
    const wp_device_fact *facts; /* WP_DEVICE_FACTS of them */
    wp_arena *arena;             /* where the gauges live */
    wp_notices *notices;         /* for facts that are not known */
} wp_gauge_site;

/* `*out` is NULL if the field has no formula there. One that needs a dispatch is an error. */
wp_status wp_gauge_bind(const wp_gauge_site *site, const wp_fields *fields, size_t field,
                        const wp_gauge **out, wp_error *err);

/* Finite or missing. The readings may be those of one round, or sums over several. */
double wp_gauge_value(const wp_gauge *gauge, const double *readings);

#endif
