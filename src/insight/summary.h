/* Reduces a run to what a summary keeps: every dispatch with its own duration, but one row of
 * counters for each class of dispatches that are alike (run/run.h). */
#ifndef WP_INSIGHT_SUMMARY_H
#define WP_INSIGHT_SUMMARY_H

#include "catalog/catalog.h"
#include "run/run.h"

/* Changes the run in place. After a failure it can only be freed. */
wp_status wp_run_summarise(wp_run *run, const wp_arch *arch, wp_error *err);

#endif
