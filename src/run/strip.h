/* A strip is some consecutive values of one column, in the narrowest form that gives every one of
 * them back exactly. Counters are nearly all whole numbers that lie close together, so the usual
 * form is a base and a small unsigned code for each row. */
#ifndef WP_RUN_STRIP_H
#define WP_RUN_STRIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double base;

    /* The bytes of a code. With 0 every value is the base; with 8 the codes are the doubles. */
    uint8_t width;

    /* Some value is missing. A narrow code says so with all of its bits set. */
    bool gaps;
} wp_strip;

/* Writes count * width bytes to `codes`, which is aligned for doubles. `count` is at least 1.
 * `*total` is the values' sum if all are whole and none is negative, and otherwise missing. */
wp_strip wp_strip_pack(const double *values, size_t count, void *codes, double *total);

void wp_strip_unpack(wp_strip strip, const void *codes, size_t count, double *out);

/* out[i] = the value of codes[rows[i] - first]. */
void wp_strip_pick(wp_strip strip, const void *codes, uint32_t first, const uint32_t *rows,
                   size_t count, double *out);

#endif
