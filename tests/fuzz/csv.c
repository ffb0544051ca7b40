/* Any bytes as a table of dispatches. Small chunks on two threads give what one thread gives, be
 * that a reading or an error. */
#include <stdio.h>
#include <string.h>

#include "format/csv.h"
#include "support/reading.h"
#include "support/test.h"

static char *read_with(const char *path, size_t threads, size_t chunk_bytes)
{
    wp_context context;
    wp_context_init(&context, threads, 1 << 30);
    context.chunk_bytes = chunk_bytes;
    char *text = test_read_csv(path, &(wp_read_request){ .context = &context });
    if (context.used_bytes)
        abort();
    return text;
}

static void read_records(const char *path)
{
    wp_csv *csv;
    wp_error err;
    wp_notices notices = { 0 };
    const wp_csv_record *record;
    if (wp_csv_open(path, (const char *[]){ "Kernel_Name", NULL }, &notices, &csv, &err) != WP_OK)
        return;
    while (wp_csv_next(csv, &record, &err) == WP_OK && record)
        if (record->count != wp_csv_header(csv)->count)
            abort();
    wp_csv_free(csv);
    wp_notices_free(&notices);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *path;
    path = path ? path : test_path("input.csv");
    FILE *file = fopen(path, "w");
    if (!file || (size && fwrite(data, 1, size, file) != size) || fclose(file) != 0)
        abort();

    read_records(path);
    char *whole = read_with(path, 1, 0), *in_chunks = read_with(path, 2, size / 9 + 1);
    if (strcmp(whole, in_chunks) != 0) {
        fprintf(stderr, "whole:\n%s\nin chunks:\n%s\n", whole, in_chunks);
        abort();
    }
    free(whole);
    free(in_chunks);
    return 0;
}
