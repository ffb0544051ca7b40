/* -s: the facts about this machine that a profile would record. */
#ifndef WP_CLI_SPECS_H
#define WP_CLI_SPECS_H

#include "cli/command.h"

/* Of the host and its first visible GPU, if any. It heeds --sysfs, --format and --output. */
wp_status wp_specs_show(const wp_args *args, wp_error *err);

#endif
