/* The last round in Prometheus's text format. A field without a value has no sample. */
#ifndef WP_MONITOR_PROMETHEUS_H
#define WP_MONITOR_PROMETHEUS_H

#include "monitor/monitor.h"

#define WP_PROMETHEUS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

typedef enum {
    WP_NAMES_OURS,
    WP_NAMES_RDC, /* for the fields that RDC has: its names, its units and its one label */
} wp_export_names;

void wp_prometheus_write(const wp_monitor *monitor, wp_export_names names, wp_out *out);

#endif
