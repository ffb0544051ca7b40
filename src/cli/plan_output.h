/* A plan, and the counters that one can be made of, for people and for programs. */
#ifndef WP_CLI_PLAN_OUTPUT_H
#define WP_CLI_PLAN_OUTPUT_H

#include "plan/plan.h"
#include "view/document.h"

void wp_plan_write_text(const wp_plan *plan, const wp_plan_request *request, wp_document *document);
void wp_plan_write_json(const wp_plan *plan, const wp_plan_request *request, wp_out *out);

void wp_counters_write_text(const wp_arch *arch, wp_document *document);
void wp_counters_write_json(const wp_arch *arch, wp_out *out);

#endif
