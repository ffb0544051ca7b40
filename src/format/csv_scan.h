/* The two inner loops of reading CSV, in vector instructions chosen at run time, each with a plain
 * twin that gives the same answers. Both read up to WP_CSV_PADDING bytes to either side of the
 * text that they are given. */
#ifndef WP_FORMAT_CSV_SCAN_H
#define WP_FORMAT_CSV_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WP_CSV_PADDING = 64, WP_CSV_MOST_COLUMNS = 65536 };

typedef enum { WP_CSV_PLAIN, WP_CSV_SSE2, WP_CSV_AVX2 } wp_csv_instructions;

/* The best that this CPU has. It has the ones before it too. */
wp_csv_instructions wp_csv_best_instructions(void);

typedef struct {
    wp_csv_instructions instructions;
    char separator, newline;
} wp_csv_scanner;

/* A record split into fields. Field i lies between the bytes at bounds[i] and bounds[i + 1], and
 * still has its quotes; bounds[0] is -1. */
typedef struct {
    const char *text;
    int32_t *bounds; /* room for WP_CSV_BOUNDS */
    size_t count;
} wp_csv_row;

enum { WP_CSV_BOUNDS = WP_CSV_MOST_COLUMNS + 2 * WP_CSV_PADDING };

/* Ends a field at each separator from offset `at` up to the next newline or quote, of which there
 * must be one, and returns its offset. The count stops at WP_CSV_MOST_COLUMNS. */
size_t wp_csv_scan(const wp_csv_scanner *scanner, wp_csv_row *row, size_t at);

/* out[i] = the field columns[i], where it is up to 16 digits with or without ".0". The columns
 * rise. Other fields come out missing; returns whether any did. */
bool wp_csv_scan_counts(const wp_csv_scanner *scanner, const wp_csv_row *row,
                        const uint32_t *columns, size_t count, double *out);

#endif
