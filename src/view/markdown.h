/* Keeps users' text from being read as Markdown or HTML. */
#ifndef WP_VIEW_MARKDOWN_H
#define WP_VIEW_MARKDOWN_H

#include "base/out.h"

/* Writes text that stays text within a line or a table cell. Control characters are replaced. */
void wp_markdown_write(wp_out *out, const char *text);

#endif
