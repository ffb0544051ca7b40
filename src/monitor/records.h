/* Rounds as a log for programs: a line of JSON for each round, or a row of CSV for each GPU. */
#ifndef WP_MONITOR_RECORDS_H
#define WP_MONITOR_RECORDS_H

#include "monitor/monitor.h"

void wp_round_write_json(const wp_monitor *monitor, wp_out *out);

/* One more line: each field's mean, lowest and highest value over `elapsed_s`. */
void wp_rounds_write_json_summary(const wp_monitor *monitor, double elapsed_s, wp_out *out);

void wp_round_write_csv_header(const wp_monitor *monitor, wp_out *out);
void wp_round_write_csv(const wp_monitor *monitor, wp_out *out);

#endif
