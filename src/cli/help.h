/* Help text, laid out from the commands' own tables. */
#ifndef WP_CLI_HELP_H
#define WP_CLI_HELP_H

#include "cli/command.h"

void wp_help_overview(wp_out *out);
void wp_help_command(wp_out *out, const wp_command *command);
void wp_help_group(wp_out *out, const wp_option_group *group);

/* "  -b, --block ID...", indented so that long names line up. */
void wp_help_option_form(wp_out *out, const wp_option *option);

#endif
