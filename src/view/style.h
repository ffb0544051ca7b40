/* Colour, bars and strips for a terminal. Colour only ever repeats what the text says, so nothing
 * is lost in a file or to a colour-blind reader. */
#ifndef WP_VIEW_STYLE_H
#define WP_VIEW_STYLE_H

#include "base/out.h"

typedef enum {
    WP_STYLE_PLAIN,
    WP_STYLE_STRONG,
    WP_STYLE_FAINT,
    WP_STYLE_TITLE,
    WP_STYLE_ACCENT,
    WP_STYLE_GOOD,
    WP_STYLE_DOUBT,
    WP_STYLE_BAD,
} wp_style;

/* These write nothing without `colour`. */
void wp_style_begin(wp_out *out, bool colour, wp_style style);
void wp_style_end(wp_out *out, bool colour, wp_style style);

/* If the text starts with what one of those wrote, sets the style and returns its length; else 0.
 */
size_t wp_style_read(const char *text, wp_style *style);

/* Exactly `cells` columns, filled to `percent` in eighths of a cell. */
void wp_bar_write(wp_out *out, bool colour, wp_style style, double percent, size_t cells);

/* At most `cells` columns whose heights run from zero to the largest value; a missing value is a
 * dot. Where values share a column it shows the one furthest from `usual`, so that a single hot or
 * idle channel is never averaged away. */
void wp_strip_write(wp_out *out, const double *values, size_t count, double usual, size_t cells);

#endif
