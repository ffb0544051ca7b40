#include "format/packed.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"

/* What deflate can do at best. */
enum { MOST_COMPRESSION = 1040 };

void wp_packed_put(wp_out *section, uint64_t number)
{
    number = htole64(number);
    wp_out_write(section, &number, sizeof number);
}

void wp_packed_put_double(wp_out *section, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    wp_packed_put(section, bits);
}

void wp_packed_put_text(wp_out *section, const char *text)
{
    wp_out_write(section, text, strlen(text) + 1);
}

void wp_packed_end(wp_out *section, wp_out *file)
{
    uLongf length = compressBound(section->length);
    const char *bytes = wp_out_text(section);
    Bytef *packed = malloc(length);
    if (bytes && packed &&
        compress2(packed, &length, (const Bytef *)bytes, section->length, Z_BEST_SPEED) == Z_OK) {
        wp_packed_put(file, section->length);
        wp_packed_put(file, length);
        wp_out_write(file, packed, length);
    } else {
        wp_out_fail(file, ENOMEM);
    }
    free(packed);
    wp_out_free(section);
}

static wp_status unpack(wp_packed_reader *r, size_t length, size_t packed_length, wp_error *err)
{
    Bytef *packed = malloc(packed_length + 1);
    uLongf unpacked = length;
    r->bytes = malloc(length + 1);
    int64_t got = packed && r->bytes ? wp_read_at(r->fd, packed, packed_length, r->offset) : 0;
    int outcome =
        got > 0 ? uncompress((Bytef *)r->bytes, &unpacked, packed, (uLong)got) : Z_DATA_ERROR;
    wp_status status = got < 0 ? wp_fail_errno(err, "%s", r->path)
                       : !packed || !r->bytes || outcome == Z_MEM_ERROR ? wp_fail_memory(err)
                                                                        : WP_OK;
    free(packed);
    r->offset += packed_length;
    r->damaged = outcome != Z_OK || unpacked != length;
    r->length = r->damaged ? 0 : length;
    return status;
}

wp_status wp_packed_next(wp_packed_reader *r, size_t limit_bytes, wp_error *err)
{
    uint64_t lengths[2] = { 0 };
    free(r->bytes);
    r->bytes = NULL;
    r->length = r->at = 0;
    int64_t got = wp_read_at(r->fd, lengths, sizeof lengths, r->offset);
    if (got < 0)
        return wp_fail_errno(err, "%s", r->path);
    uint64_t length = le64toh(lengths[0]), packed = le64toh(lengths[1]);
    r->offset += sizeof lengths;
    r->damaged |=
        got != sizeof lengths || length / MOST_COMPRESSION > packed || packed / 2 > length + 64;
    if (!r->damaged && length > limit_bytes)
        return wp_fail(err, WP_NO_MEMORY, "%s: a part of it takes %zu MiB; raise --memory", r->path,
                       (size_t)(length >> 20));
    return r->damaged ? WP_OK : unpack(r, length, packed, err);
}

uint64_t wp_packed_get(wp_packed_reader *r)
{
    uint64_t number = 0;
    r->damaged |= r->length - r->at < sizeof number;
    if (r->damaged)
        return 0;
    memcpy(&number, r->bytes + r->at, sizeof number);
    r->at += sizeof number;
    return le64toh(number);
}

double wp_packed_get_double(wp_packed_reader *r)
{
    uint64_t bits = wp_packed_get(r);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

const char *wp_packed_get_text(wp_packed_reader *r)
{
    const char *end = r->damaged ? NULL : memchr(r->bytes + r->at, '\0', r->length - r->at);
    r->damaged = !end;
    if (!end)
        return "";
    const char *text = r->bytes + r->at;
    r->at = (size_t)(end - r->bytes) + 1;
    return text;
}

uint32_t wp_packed_get_index(wp_packed_reader *r, size_t limit)
{
    uint64_t index = wp_packed_get(r);
    r->damaged |= index >= limit;
    return r->damaged ? 0 : (uint32_t)index;
}

size_t wp_packed_get_count(wp_packed_reader *r, size_t item_bytes)
{
    uint64_t count = wp_packed_get(r);
    r->damaged |= count > (r->length - r->at) / item_bytes;
    return r->damaged ? 0 : (size_t)count;
}
