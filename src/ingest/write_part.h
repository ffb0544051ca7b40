/* Writes one joined part as a workload. */
#ifndef WP_INGEST_WRITE_PART_H
#define WP_INGEST_WRITE_PART_H

#include "ingest/join.h"

/* The join must have kept its starts. `folder` exists; a sysinfo.csv or perfmon/ in it stays. */
wp_status wp_part_write(const wp_job_part *part, const wp_join *join,
                        const wp_source_options *options, const char *folder, wp_error *err);

#endif
