#include "cli/display.h"

#include <strings.h>
#include <unistd.h>

#include "cli/console.h"

static const wp_option display_options[] = {
    { "format", 0, WP_TAKES_ONE, WP_FORMAT_CHOICES, "JSON and CSV are never rounded", NULL },
    { "output", 'o', WP_TAKES_ONE, "FILE", "write there instead of to standard output", NULL },
    { "time-unit", 't', WP_TAKES_ONE, "s|ms|us|ns", "for all times (default: what suits each)",
      NULL },
    { "decimal", 0, WP_TAKES_ONE, "N", "show numbers in full, with this many decimal places",
      NULL },
    { 0 },
};
const wp_option_group wp_display_options = { "Output", display_options };

static const wp_option evaluation_options[] = {
    { "normal-unit", 'n', WP_TAKES_ONE, "per_kernel|per_wave|per_cycle|per_second",
      "what counts are divided by (default: per_kernel)", NULL },
    { "average", 0, WP_TAKES_ONE, "pooled|dispatch",
      "total over total (default), or the mean of the dispatches' values", NULL },
    { 0 },
};
const wp_option_group wp_evaluation_options = { "Evaluation", evaluation_options };

/* By name, since a command may offer only some of the formats. */
static wp_format chosen_format(const wp_args *args)
{
    static const char *const names[] = { "text", "json", "csv", "markdown" };
    for (size_t i = 0; i < WP_COUNT(names); i++)
        if (strcasecmp(wp_args_text(args, "format", ""), names[i]) == 0)
            return (wp_format)i;
    return WP_FORMAT_TEXT;
}

wp_status wp_display_open(const wp_args *args, wp_display *display, wp_error *err)
{
    size_t decimals = 0;
    *display = (wp_display){ .format = chosen_format(args) };
    WP_TRY(wp_args_count(args, "decimal", 0, WP_MOST_DECIMALS, &decimals, err));
    WP_TRY(wp_console_open(args, &display->out, err));
    bool markdown = display->format == WP_FORMAT_MARKDOWN;
    display->document = (wp_document){
        .out = &display->out,
        .columns = wp_console_columns(&display->out),
        .colour = !markdown && wp_console_colour(&display->out),
        .markdown = markdown,
        .figures = { .plain = markdown,
                     .fixed = wp_args_has(args, "decimal"),
                     .decimals = (int)decimals,
                     .time_unit =
                         (wp_time_unit)(WP_TIME_S + wp_args_choice(args, "time-unit", -1)) },
    };
    return WP_OK;
}

bool wp_display_is_watched(const wp_display *display)
{
    return display->format == WP_FORMAT_TEXT && isatty(display->out.fd);
}

wp_eval_options wp_args_evaluation(const wp_args *args)
{
    return (wp_eval_options){
        .normal = (wp_normal)wp_args_choice(args, "normal-unit", WP_PER_KERNEL),
        .average = (wp_average)wp_args_choice(args, "average", WP_AVERAGE_POOLED),
    };
}
