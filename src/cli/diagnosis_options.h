/* The flags of every command that diagnoses. */
#ifndef WP_CLI_DIAGNOSIS_OPTIONS_H
#define WP_CLI_DIAGNOSIS_OPTIONS_H

#include "cli/command.h"
#include "insight/diagnosis.h"

/* --min-bytes, --useful-flops and --empty-kernel. */
extern const wp_option_group wp_diagnosis_option_group;

wp_status wp_args_diagnosis(const wp_args *args, wp_diagnosis_options *out, wp_error *err);

#endif
