/* The flags of rocprofiler-compute that waveprof lacks. Each is refused with its replacement; but
 * when the program is called by that tool's name, those that change no result are passed over with
 * a notice, so that scripts go on working. */
#ifndef WP_CLI_PEER_FLAGS_H
#define WP_CLI_PEER_FLAGS_H

#include "cli/command.h"

/* Whether argv[0] is rocprof-compute, or omniperf as it was called before. */
bool wp_peer_is_name(const char *program);

/* Fails, naming the replacement, if that is a command of the other tool's only. */
wp_status wp_peer_refuse_command(const char *name, wp_error *err);

/* `argv` starts at the command's name. What is passed over is taken out of it. */
wp_status wp_peer_sift_flags(const wp_command *command, bool as_peer, int *argc, char **argv,
                             wp_notices *notices, wp_error *err);

#endif
