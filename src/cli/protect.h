/* A recording cannot be made again, so -o must not replace any part of one. */
#ifndef WP_CLI_PROTECT_H
#define WP_CLI_PROTECT_H

#include "base/error.h"

/* Refuses an `output` that is `input` itself, or a recorded file below it. It may be NULL. */
wp_status wp_protect_input(const char *output, const char *input, wp_error *err);

#endif
