/* The report's two charts: panels 3 and 4. */
#ifndef WP_VIEW_REPORT_CHARTS_H
#define WP_VIEW_REPORT_CHARTS_H

#include "view/report.h"

/* Prepares the chart of a table that has one. A memory chart needs all of its table's rows. */
wp_status wp_report_add_chart(wp_report *report, const wp_report_table *table, wp_error *err);

/* Writes memory_chart.svg and roofline.svg, as far as the report has them, for the whole selection.
 * The folder is made if need be. */
wp_status wp_report_save_charts(const wp_report *report, const char *folder, wp_error *err);

#endif
