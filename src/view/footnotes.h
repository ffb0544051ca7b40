/* Numbered notes, so that a cause is explained once however many values it touches. A zeroed list
 * is empty. */
#ifndef WP_VIEW_FOOTNOTES_H
#define WP_VIEW_FOOTNOTES_H

#include "base/names.h"
#include "view/layout.h"

typedef struct {
    wp_names messages;
    size_t written; /* the notes before this one have been explained */
} wp_footnotes;

/* Adds a cell such as "[2,5]" that refers to the notices. */
void wp_footnotes_cell(wp_footnotes *notes, const wp_notices *notices, wp_layout *layout);

/* Explains the notes that have not been explained yet. */
void wp_footnotes_write(wp_footnotes *notes, wp_style style, wp_document *document);
void wp_footnotes_free(wp_footnotes *notes);

#endif
