/* Runs a user's program in the foreground as if we were not there: a signal sent to us reaches it,
 * and it decides when to end. For commands that own their signals. */
#ifndef WP_CLI_SUPERVISE_H
#define WP_CLI_SUPERVISE_H

#include "base/context.h"
#include "base/process.h"

/* From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT cancel the context, unless they were being
 * ignored. */
void wp_supervise_begin(wp_context *context);

/* Runs the program to its end. Those four signals are passed on, and then the result is
 * WP_CANCELLED however it ends; SIGUSR1 and SIGUSR2 are only passed on. No other thread may be
 * running. */
wp_status wp_supervise_run(const wp_process_options *options, wp_process_end *end, wp_error *err);

/* If a signal cancelled the work, prints the error and dies by that signal, which tells a shell to
 * stop its loop too. Otherwise returns `status`. */
wp_status wp_supervise_end(wp_status status, const wp_error *err);

#endif
