/* Source code with its samples in the margin. Code is never wrapped, so it is not a wp_layout. */
#include "view/samples.h"

#include <inttypes.h>

#include "base/text.h"

enum { CONTEXT_LINES = 3, BAR_CELLS = 5, STALL_COLUMNS = 10 };

typedef struct {
    const wp_hotspots *hotspots;
    wp_document *document;
    int count_columns, stall_columns;
} listing;

static void write_line(const listing *l, const wp_tally *tally, size_t number, const char *text)
{
    wp_out *out = l->document->out;
    bool colour = l->document->colour;
    if (tally->count) {
        double percent = wp_hotspots_percent(l->hotspots, tally->count);
        wp_out_printf(out, "%*" PRIu64 " %5.1f%% ", l->count_columns, tally->count, percent);
        wp_bar_write(out, colour, WP_STYLE_ACCENT, percent, BAR_CELLS);
        wp_out_printf(out, " %-*s", l->stall_columns, wp_stall_label(wp_tally_main_stall(tally)));
    } else {
        wp_out_printf(out, "%*s %6s %*s %*s", l->count_columns, "", "", BAR_CELLS, "",
                      l->stall_columns, "");
    }
    wp_style style = tally->count ? WP_STYLE_STRONG : WP_STYLE_FAINT;
    wp_style_begin(out, colour, style);
    wp_out_printf(out, "%5zu%s", number, *text ? "  " : "");
    wp_text_write_visible(out, text);
    wp_style_end(out, colour, style);
    wp_out_putc(out, '\n');
}

static void write_file(const listing *l, const wp_source_file *file)
{
    wp_out *out = l->document->out;
    wp_document_heading(l->document, WP_HEADING_TABLE, "%s: %.1f%% of the samples", file->path,
                        wp_hotspots_percent(l->hotspots, file->count));
    /* A line of the listing holds digits before any code, so none can close the fence. */
    wp_out_puts(out, l->document->markdown ? "\n```\n" : "");
    size_t next = 0, last_shown = 0, last_hot = 0;
    for (size_t number = 1; number <= file->text.n; number++) {
        wp_tally tally = { 0 };
        for (; next < file->hot.n && file->hot.at[next]->line == number; next++)
            wp_tally_add(&tally, &file->hot.at[next]->tally);
        last_hot = tally.count ? number : last_hot;
        if (!(last_hot && number <= last_hot + CONTEXT_LINES) &&
            !(next < file->hot.n && file->hot.at[next]->line <= number + CONTEXT_LINES))
            continue;
        if (last_shown && number > last_shown + 1)
            wp_out_printf(out, "%*s\n", l->count_columns + BAR_CELLS + l->stall_columns + 14,
                          "...");
        write_line(l, &tally, number, file->text.at[number - 1]);
        last_shown = number;
    }
    wp_out_puts(out, l->document->markdown ? "```\n" : "");
}

void wp_samples_write_listing(const wp_samples_view *view, wp_document *document)
{
    const wp_tally *total = &view->hotspots->total;
    listing l = { view->hotspots, document, 1, total->stochastic ? STALL_COLUMNS : 0 };
    for (uint64_t count = total->count; count >= 10; count /= 10)
        l.count_columns++;
    for (size_t i = 0; i < view->sources->files.n; i++)
        if (view->sources->files.at[i].path)
            write_file(&l, &view->sources->files.at[i]);
}
