#include "format/csv_field.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"

static bool is_quoted(wp_csv_field field)
{
    return field.length >= 2 && field.at[0] == '"' && field.at[field.length - 1] == '"';
}

static wp_csv_field without_blanks(wp_csv_field field)
{
    while (field.length && (field.at[0] == ' ' || field.at[0] == '\t'))
        field = (wp_csv_field){ field.at + 1, field.length - 1 };
    while (field.length &&
           (field.at[field.length - 1] == ' ' || field.at[field.length - 1] == '\t'))
        field.length--;
    return field;
}

wp_csv_field wp_csv_field_trim(wp_csv_field field)
{
    field = without_blanks(field);
    return is_quoted(field) ? without_blanks((wp_csv_field){ field.at + 1, field.length - 2 })
                            : field;
}

/* A lone quote shows that the writer doubled none. */
static bool has_doubled_quotes(wp_csv_field inside)
{
    const char *end = inside.at + inside.length, *first = memchr(inside.at, '"', inside.length);
    for (const char *quote = first; quote; quote = memchr(quote + 2, '"', end - quote - 2))
        if (quote + 1 == end || quote[1] != '"')
            return false;
    return first != NULL;
}

char *wp_csv_field_copy(const wp_csv_dialect *dialect, wp_csv_field field, char *out)
{
    bool quoted = is_quoted(field);
    if (quoted)
        field = (wp_csv_field){ field.at + 1, field.length - 2 };
    if (quoted && !dialect->bare_quotes && has_doubled_quotes(field)) {
        for (size_t i = 0; i < field.length; i += field.at[i] == '"' ? 2 : 1)
            *out++ = field.at[i];
    } else {
        out = mempcpy(out, field.at, field.length);
    }
    *out = '\0';
    return out + 1;
}

char *wp_csv_field_text(const wp_csv_dialect *dialect, wp_csv_field field, wp_arena *arena)
{
    char *text = wp_arena_alloc(arena, field.length + 1, 1);
    if (text)
        wp_csv_field_copy(dialect, field, text);
    return text;
}

/* Digits with a decimal mark or none, as profilers write them. A whole number below 2^53 and a
 * power of ten up to 10^22 are exact as doubles, so their quotient is what strtod would give. */
static bool parse_short(const wp_csv_dialect *dialect, wp_csv_field field, double *out)
{
    const char *at = field.at, *end = at + field.length;
    uint64_t digits = 0;
    for (; at < end && wp_csv_is_digit(*at); at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    if (at == field.at || at - field.at > 15)
        return false;
    double scale = 1;
    if (at < end && wp_csv_is_decimal_mark(dialect, *at)) {
        while (end[-1] == '0')
            end--;
        if (end - field.at > 16)
            return false;
        for (at++; at < end && wp_csv_is_digit(*at); at++) {
            digits = 10 * digits + (uint64_t)(*at - '0');
            scale *= 10;
        }
    }
    *out = scale == 1 ? (double)(int64_t)digits : (double)(int64_t)digits / scale;
    return at == end;
}

/* Profilers print these for a derived counter whose divisor was zero; R writes the last. */
static bool spells_missing(wp_csv_field field)
{
    static const char *const words[] = { "", "nan", "-nan", "inf", "-inf", "NA" };
    for (size_t i = 0; i < WP_COUNT(words); i++)
        if (field.length == strlen(words[i]) && strncasecmp(field.at, words[i], field.length) == 0)
            return true;
    return false;
}

bool wp_csv_field_number(const wp_csv_dialect *dialect, wp_csv_field field, double *out)
{
    static const char zero[] = "0.00000000e+00"; /* half of rocprofv3's values */
    if (parse_short(dialect, field, out))
        return true;
    field = wp_csv_field_trim(field);
    *out = 0;
    if (field.length == strlen(zero) && memcmp(field.at, zero, strlen(zero)) == 0)
        return true;
    *out = NAN;
    if (spells_missing(field))
        return true;
    char pointed[352];
    if (field.length > sizeof pointed)
        return false;
    for (size_t i = 0; i < field.length; i++)
        pointed[i] = wp_csv_is_decimal_mark(dialect, field.at[i]) ? '.' : field.at[i];
    return wp_number_parse(pointed, field.length, out);
}

const char *wp_csv_take_number(const wp_csv_dialect *dialect, const char *text, double *out)
{
    const char *at = text;
    uint64_t whole = 0;
    for (; wp_csv_is_digit(*at); at++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    if (at == text)
        return NULL;
    bool exact = at - text <= 15;
    if (wp_csv_is_decimal_mark(dialect, *at))
        for (at++; *at == '0';)
            at++;
    *out = (double)(int64_t)whole;
    if (exact && !wp_csv_is_digit(*at) && *at != 'e')
        return at;
    while (wp_csv_is_digit(*at) || *at == 'e' || *at == '+' || *at == '-')
        at++;
    wp_csv_field field = { text, (size_t)(at - text) };
    return wp_csv_field_number(dialect, field, out) ? at : NULL;
}

/* Whether three digits follow some mark, as in 16,384. */
static bool has_groups(wp_csv_field field)
{
    size_t digits = 0;
    for (size_t i = 0; i < field.length; i++) {
        digits = wp_csv_is_digit(field.at[i]) ? digits + 1 : 0;
        bool ends = i + 1 == field.length || !wp_csv_is_digit(field.at[i + 1]);
        if (ends && digits == 3 && i > 3)
            return true;
    }
    return false;
}

void wp_csv_cursor_blame(const wp_csv_cursor *cursor, uint32_t column, const char *expected,
                         wp_error *err)
{
    enum { SHOWN_BYTES = 60 };
    wp_csv_field field = wp_csv_field_trim(wp_csv_field_at(&cursor->row, column));
    bool grouped = field.length && wp_csv_is_digit(*field.at) && has_groups(field);
    wp_error_set(
        err, "%s:%" PRIu64 ": column %" PRIu32 " (%.200s) holds '%.*s%s', which is not %s%s",
        cursor->dialect->path, cursor->row_line, column + 1, cursor->dialect->names[column],
        (int)wp_min(field.length, SHOWN_BYTES), field.at, field.length > SHOWN_BYTES ? "..." : "",
        expected, grouped ? "; save numbers with a decimal point and no thousands separator" : "");
}

wp_status wp_csv_cursor_number(const wp_csv_cursor *cursor, uint32_t column, double *out,
                               wp_error *err)
{
    *out = NAN;
    if (column == WP_NONE ||
        wp_csv_field_number(cursor->dialect, wp_csv_field_at(&cursor->row, column), out))
        return WP_OK;
    wp_csv_cursor_blame(cursor, column, "a number", err);
    return WP_BAD_INPUT;
}
