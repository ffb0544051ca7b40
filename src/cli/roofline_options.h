/* The flags that choose what a roofline shows, for `roofline` and `analyze`. */
#ifndef WP_CLI_ROOFLINE_OPTIONS_H
#define WP_CLI_ROOFLINE_OPTIONS_H

#include "cli/command.h"
#include "insight/roofline.h"

extern const wp_option_group wp_roofline_option_group;

/* It also reads --max-stat-num, which the command declares. Free `out` whatever the outcome. */
wp_status wp_roofline_options_read(const wp_args *args, wp_roofline_options *out, wp_error *err);
void wp_roofline_options_free(wp_roofline_options *options);

#endif
