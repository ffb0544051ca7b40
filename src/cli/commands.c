/* Every command, in the order in which help lists them. */
#include "cli/command.h"

const wp_command *const wp_commands[] = {
    NULL,
};
