/* The memory chart, for a terminal and as SVG. Both are drawn from one layout. */
#ifndef WP_VIEW_MEMORY_CHART_H
#define WP_VIEW_MEMORY_CHART_H

#include "format/json_writer.h"
#include "insight/memory_chart.h"
#include "view/document.h"

/* From 76 to 100 columns wide, as the document has room. `normal` is the program's. The reasons
 * for marked and missing values are the caller's to give (wp_chart_notices). */
void wp_memory_chart_write_text(const wp_chart_values *values, wp_normal normal,
                                wp_document *document);

/* With a title and the notices below it. A NULL `title` leaves both out, for a page that has its
 * own. */
void wp_memory_chart_write_svg(const wp_chart_values *values, wp_normal normal, const char *title,
                               const wp_notices *notices, wp_out *out);

/* The members of an object: what a page needs to fill that SVG with these values. */
wp_status wp_memory_chart_write_json(const wp_chart_values *values, wp_normal normal, wp_json *json,
                                     wp_error *err);

#endif
