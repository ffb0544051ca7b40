/* From the bytes of a CSV field to text or a number. */
#ifndef WP_FORMAT_CSV_FIELD_H
#define WP_FORMAT_CSV_FIELD_H

#include "format/csv_cursor.h"

typedef struct {
    const char *at;
    size_t length;
} wp_csv_field;

/* As written, with any quotes. */
static inline wp_csv_field wp_csv_field_at(const wp_csv_row *row, size_t column)
{
    const int32_t *bounds = row->bounds + column;
    return (wp_csv_field){ row->text + bounds[0] + 1, (size_t)(bounds[1] - bounds[0] - 1) };
}

/* Without the quotes and blanks around it. */
wp_csv_field wp_csv_field_trim(wp_csv_field field);

/* Writes the text without its quotes, then a NUL, and returns the place after that. `out` has room
 * for one byte more than the field. */
char *wp_csv_field_copy(const wp_csv_dialect *dialect, wp_csv_field field, char *out);

/* The same in an arena; NULL when memory runs out. */
char *wp_csv_field_text(const wp_csv_dialect *dialect, wp_csv_field field, wp_arena *arena);

/* False if it is not a number. An empty field, "nan", "inf" and "NA" are missing. */
bool wp_csv_field_number(const wp_csv_dialect *dialect, wp_csv_field field, double *out);

/* Reads a number as profilers write it, which some byte that is no part of one follows. Returns
 * the place of that byte, or NULL for text that needs wp_csv_field_number. */
const char *wp_csv_take_number(const wp_csv_dialect *dialect, const char *text, double *out);

/* A column of the cursor's record as a number. The column WP_NONE is missing. */
wp_status wp_csv_cursor_number(const wp_csv_cursor *cursor, uint32_t column, double *out,
                               wp_error *err);

/* Describes a field of the cursor's record that is not `expected`, such as "a number". */
void wp_csv_cursor_blame(const wp_csv_cursor *cursor, uint32_t column, const char *expected,
                         wp_error *err);

static inline bool wp_csv_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Where commas do not separate fields, they mark decimals. */
static inline bool wp_csv_is_decimal_mark(const wp_csv_dialect *dialect, char c)
{
    return c == '.' || (c == ',' && dialect->scanner.separator != ',');
}

#endif
