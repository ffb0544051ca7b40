#include "view/footnotes.h"

#include <stdio.h>

void wp_footnotes_cell(wp_footnotes *notes, const wp_notices *notices, wp_layout *layout)
{
    wp_out text = { 0 };
    for (size_t i = 0; i < notices->list.n; i++) {
        uint32_t number = wp_names_add(&notes->messages, notices->list.at[i].message);
        layout->failed |= number == WP_NONE;
        /* A long list gets spaces at which it can wrap. */
        wp_out_printf(&text, "%s%u", i == 0 ? "[" : i % 2 ? "," : ", ", number + 1);
    }
    if (notices->list.n) {
        wp_out_putc(&text, ']');
        layout->failed |= !wp_out_text(&text);
    }
    wp_layout_cell(layout, WP_STYLE_FAINT, layout->failed ? NULL : text.text);
    wp_out_free(&text);
}

void wp_footnotes_write(wp_footnotes *notes, wp_style style, wp_document *document)
{
    for (; notes->written < wp_names_count(&notes->messages); notes->written++) {
        char lead[32];
        snprintf(lead, sizeof lead, "[%zu] ", notes->written + 1);
        wp_document_item(document, style, lead, "%s",
                         wp_names_text(&notes->messages, notes->written));
    }
}

void wp_footnotes_free(wp_footnotes *notes)
{
    wp_names_free(&notes->messages);
    notes->written = 0;
}
