/* Finds a CSV file's header, and with it the way in which the file is written. */
#ifndef WP_FORMAT_CSV_HEADER_H
#define WP_FORMAT_CSV_HEADER_H

#include "format/csv_cursor.h"

/* Must not move while it is open. A zeroed one is closed. */
typedef struct {
    wp_csv_dialect dialect;
    wp_csv_cursor cursor; /* at the first record after the header */
} wp_csv_file;

/* `header_names` is as for wp_csv_open; `context` may be NULL. The file needs closing even on
 * failure. */
wp_status wp_csv_file_open(wp_csv_file *file, const char *path, const char *const *header_names,
                           const wp_context *context, wp_error *err);
void wp_csv_file_close(wp_csv_file *file);

#endif
