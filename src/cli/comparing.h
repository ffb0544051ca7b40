/* The steps from a command line with several inputs to a comparison of each with the first:
 *
 *     wp_comparing_begin(&comparing, args, err);
 *     wp_inputs_read(args, wp_comparing_needs, &comparing, &inputs, err);
 *     wp_comparing_finish(&comparing, &inputs, err);
 */
#ifndef WP_CLI_COMPARING_H
#define WP_CLI_COMPARING_H

#include "cli/input.h"
#include "view/comparison.h"

/* --pair and --noise. A command's --block and --fail-on are read too, if it has them. */
extern const wp_option_group wp_comparing_options;

typedef struct {
    wp_comparison_request request; /* the caller may change `every_metric` before finishing */
    wp_choices choices;            /* the baseline's, once its needs have been stated */
    WP_VEC(wp_compared) list;      /* one for each run after the first */
    wp_strings pairs;              /* the words of --pair */
    wp_arena arena;

    /* Private. */
    wp_strings blocks;
    wp_choices limited;
    WP_VEC(wp_limit) limits;
    WP_VEC(wp_comparison *) comparisons;
    WP_VEC(wp_limit_check *) checks;
} wp_comparing;

/* Reads the flags. Free `out`, before the inputs, whether or not any step succeeds. */
wp_status wp_comparing_begin(wp_comparing *out, const wp_args *args, wp_error *err);

/* A wp_needs_fn, whose argument is the wp_comparing. */
wp_status wp_comparing_needs(void *argument, wp_needs *needs, wp_error *err);
wp_status wp_comparing_finish(wp_comparing *comparing, const wp_inputs *inputs, wp_error *err);
void wp_comparing_free(wp_comparing *comparing);

/* The member "comparisons". */
wp_status wp_comparing_write_json(const wp_comparing *comparing, wp_json *json, wp_error *err);

#endif
