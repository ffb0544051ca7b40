#include "cli/roofline_options.h"

static const wp_option flags[] = {
    { "roofline-data-type", 'R', WP_TAKES_WORDS, "TYPE",
      "FP64, FP32, FP16, BF16, FP8, FP6, FP4, I8, I32, I64 or all (default: each kernel's own)",
      NULL },
    { "mem-level", 'm', WP_TAKES_WORDS, "LEVEL", "HBM, L2, vL1D or LDS (default: all)", NULL },
    { "sort", 0, WP_TAKES_ONE, "kernels|dispatches", "plot the longest kernels or dispatches",
      NULL },
    { "kernel-names", 0, WP_TAKES_NOTHING, NULL, "write names beside the points too", NULL },
    { 0 },
};
const wp_option_group wp_roofline_option_group = { "Roofline", flags };

wp_status wp_roofline_options_read(const wp_args *args, wp_roofline_options *out, wp_error *err)
{
    *out = (wp_roofline_options){ .by_dispatch = wp_args_choice(args, "sort", 0) == 1 };
    WP_TRY(wp_args_count(args, "max-stat-num", 1, SIZE_MAX, &out->most, err));
    WP_TRY(wp_args_words(args, "roofline-data-type", &out->types, err));
    return wp_args_words(args, "mem-level", &out->levels, err);
}

void wp_roofline_options_free(wp_roofline_options *options)
{
    free(options->types.at);
    free(options->levels.at);
}
