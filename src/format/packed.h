/* Sections of binary data. Each is two lengths, unpacked and packed, and a zlib stream, whose
 * checksum covers it. Inside are 64-bit numbers with the lowest byte first, and texts ended by a
 * NUL. */
#ifndef WP_FORMAT_PACKED_H
#define WP_FORMAT_PACKED_H

#include <stdint.h>

#include "base/out.h"

/* These add to a section in memory; wp_packed_end writes it to `file`, and empties it. */
void wp_packed_put(wp_out *section, uint64_t number);
void wp_packed_put_double(wp_out *section, double number);
void wp_packed_put_text(wp_out *section, const char *text);
void wp_packed_end(wp_out *section, wp_out *file);

/* Set the first three fields. After the end of a section, or anything else that cannot be right,
 * `damaged` is set and reading gives zeros and empty texts. */
typedef struct {
    const char *path;
    int fd;
    uint64_t offset; /* of the next section */
    char *bytes;     /* the owner frees them */
    size_t length, at;
    bool damaged;
} wp_packed_reader;

/* Turns to the next section; refuses one of more than `limit_bytes`. */
wp_status wp_packed_next(wp_packed_reader *reader, size_t limit_bytes, wp_error *err);

uint64_t wp_packed_get(wp_packed_reader *reader);
double wp_packed_get_double(wp_packed_reader *reader);

/* Valid until the next section. */
const char *wp_packed_get_text(wp_packed_reader *reader);

/* A number below `limit`; and a count of items that take at least `item_bytes` of what is left. */
uint32_t wp_packed_get_index(wp_packed_reader *reader, size_t limit);
size_t wp_packed_get_count(wp_packed_reader *reader, size_t item_bytes);

#endif
