#include "view/style.h"

#include <math.h>
#include <string.h>

#include "base/vec.h"

enum { EIGHTHS = 8 };

static const char *const codes[] = {
    [WP_STYLE_PLAIN] = "",           [WP_STYLE_STRONG] = "\033[1m",  [WP_STYLE_FAINT] = "\033[2m",
    [WP_STYLE_TITLE] = "\033[1;36m", [WP_STYLE_ACCENT] = "\033[36m", [WP_STYLE_GOOD] = "\033[32m",
    [WP_STYLE_DOUBT] = "\033[33m",   [WP_STYLE_BAD] = "\033[1;31m",
};

void wp_style_begin(wp_out *out, bool colour, wp_style style)
{
    if (colour)
        wp_out_puts(out, codes[style]);
}

void wp_style_end(wp_out *out, bool colour, wp_style style)
{
    if (colour && style != WP_STYLE_PLAIN)
        wp_out_puts(out, "\033[0m");
}

size_t wp_style_read(const char *text, wp_style *style)
{
    if (*text != '\033')
        return 0;
    size_t length = strcspn(text, "m") + 1;
    *style = WP_STYLE_PLAIN;
    for (size_t i = 0; i < WP_COUNT(codes); i++)
        if (strncmp(text, codes[i], length) == 0)
            *style = (wp_style)i;
    return length - !text[length - 1];
}

void wp_bar_write(wp_out *out, bool colour, wp_style style, double percent, size_t cells)
{
    static const char *const parts[EIGHTHS] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
    double share = percent > 0 ? fmin(percent / 100, 1) : 0;
    size_t filled = (size_t)lround(share * (double)(cells * EIGHTHS));
    wp_style_begin(out, colour, style);
    wp_out_repeat(out, "█", filled / EIGHTHS);
    wp_out_puts(out, parts[filled % EIGHTHS]);
    wp_style_end(out, colour, style);
    wp_style_begin(out, colour, WP_STYLE_FAINT);
    wp_out_repeat(out, "·", cells - (filled + EIGHTHS - 1) / EIGHTHS);
    wp_style_end(out, colour, WP_STYLE_FAINT);
}

void wp_strip_write(wp_out *out, const double *values, size_t count, double usual, size_t cells)
{
    /* The full block is left out, so that a strip does not run into the line above it. */
    static const char *const heights[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇" };
    const size_t top = WP_COUNT(heights) - 1;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, values[i]);
    size_t step = (count + cells - 1) / wp_max(cells, 1);
    for (size_t first = 0; first < count; first += step) {
        double shown = values[first];
        for (size_t i = first + 1; i < wp_min(first + step, count); i++)
            if (isnan(shown) || fabs(values[i] - usual) > fabs(shown - usual))
                shown = values[i];
        if (isnan(shown))
            wp_out_puts(out, "·");
        else
            wp_out_puts(out, heights[shown > 0 ? lround(shown / largest * (double)top) : 0]);
    }
}
