#include "cli/diagnosis_options.h"

#include "base/number.h"

static const wp_option options[] = {
    { "min-bytes", 0, WP_TAKES_ONE, "SIZE",
      "the data that one dispatch has to move, such as 96M; shows wasted traffic", NULL },
    { "useful-flops", 0, WP_TAKES_ONE, "N",
      "the operations that one dispatch has to do, such as 2 M N K; shows padding", NULL },
    { "empty-kernel", 0, WP_TAKES_ONE, "NS",
      "what an empty kernel takes on this GPU; bounds the cost of tiny launches", NULL },
    { 0 },
};
const wp_option_group wp_diagnosis_option_group = { "What only you can know", options };

wp_status wp_args_diagnosis(const wp_args *args, wp_diagnosis_options *out, wp_error *err)
{
    const char *size = wp_args_text(args, "min-bytes", NULL);
    size_t bytes = 0;
    if (size && (!wp_number_parse_bytes(size, &bytes) || !bytes))
        return wp_fail(err, WP_BAD_USAGE, "--min-bytes takes a size such as 96M, not '%s'", size);
    *out = (wp_diagnosis_options){ .min_bytes = (double)bytes };
    WP_TRY(wp_args_number(args, "useful-flops", 1, 1e24, &out->useful_flops, err));
    return wp_args_number(args, "empty-kernel", 1, 1e9, &out->empty_kernel_ns, err);
}
