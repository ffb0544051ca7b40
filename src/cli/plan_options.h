/* The options that say what to collect, shared by `plan` and `profile`. */
#ifndef WP_CLI_PLAN_OPTIONS_H
#define WP_CLI_PLAN_OPTIONS_H

#include "cli/command.h"
#include "plan/plan.h"

/* -b, --set, --counters, -i, --as-written, --list-sets and --config-dir. */
extern const wp_option_group wp_plan_options;

/* Says that the counters of `name` are not known, and whose are. */
wp_status wp_plan_options_refuse_arch(const wp_catalog *catalog, const char *name, wp_error *err);

/* Adds what the options ask for to a request whose `arch` and `channels` are set. If they ask for
 * nothing and the request is still empty, it becomes the full report. The caller shows the
 * request's notices. */
wp_status wp_plan_options_read(const wp_args *args, wp_plan_request *request, wp_error *err);

/* Answers --list-sets, as text or under --format json, for one architecture or, if `arch` is NULL,
 * for all. */
wp_status wp_plan_options_list_sets(const wp_args *args, wp_catalog *catalog, const wp_arch *arch,
                                    wp_error *err);

#endif
