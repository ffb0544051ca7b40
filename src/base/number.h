/* Numbers to and from text, always with a decimal point, whatever locale the host program set.
 * Throughout the project a missing value is a NaN. */
#ifndef WP_BASE_NUMBER_H
#define WP_BASE_NUMBER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { WP_NUMBER_BYTES = 32 };

/* True if all `length` bytes spell one finite decimal number. */
bool wp_number_parse(const char *text, size_t length, double *out);

/* True if all `length` bytes are digits and the number fits. */
bool wp_number_parse_u64(const char *text, size_t length, uint64_t *out);

/* A size such as "512M", "1.5GiB" or "4096". Suffixes are powers of 1024. */
bool wp_number_parse_bytes(const char *text, size_t *out);

/* Writes a short text that reads back as exactly `value`, and returns its length. A missing or
 * infinite value gives the empty text. */
size_t wp_number_format(char out[WP_NUMBER_BYTES], double value);

/* vsnprintf in the C locale. */
int wp_vsnprintf(char *out, size_t size, const char *format, va_list args) WP_PRINTF(3, 0);

#endif
