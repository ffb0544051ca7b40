/* The terminal browser on a command's inputs, for `tui` and `analyze --tui`. */
#ifndef WP_CLI_BROWSE_H
#define WP_CLI_BROWSE_H

#include "cli/command.h"

wp_status wp_browse(const wp_args *args, wp_error *err);

#endif
