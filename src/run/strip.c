/* The loops are written so that the compiler vectorises them. */
#include "run/strip.h"

#include <math.h>
#include <string.h>

#include "base/vectorised.h"

enum { LANES = 8 };

/* Adding this to a number below 2^51 rounds it to a whole one, which is then in the low bits. */
static const double rounder = 0x1.8p52;

static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* What a strip's form depends on. */
typedef struct {
    double lowest, highest, sum;
    bool fractions; /* minus zero counts as one, since a code would lose its sign */
    bool gaps;
} survey;

/* A missing value fails both comparisons, and so changes nothing. */
static inline void include(double *lowest, double *highest, double *sum, double value)
{
    *sum += value;
    *lowest = *lowest > value ? value : *lowest;
    *highest = *highest < value ? value : *highest;
}

WP_VECTORISED static survey look_at(const double *values, size_t count)
{
    survey found = { .lowest = INFINITY, .highest = -INFINITY };
    double lowest[LANES], highest[LANES], sums[LANES] = { 0 };
    for (size_t lane = 0; lane < LANES; lane++) {
        lowest[lane] = found.lowest;
        highest[lane] = found.highest;
    }
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++)
            include(lowest + lane, highest + lane, sums + lane, values[i + lane]);
    for (; i < count; i++)
        include(lowest, highest, sums, values[i]);
    for (size_t lane = 0; lane < LANES; lane++) {
        found.sum += sums[lane];
        found.lowest = lowest[lane] < found.lowest ? lowest[lane] : found.lowest;
        found.highest = highest[lane] > found.highest ? highest[lane] : found.highest;
    }
    uint64_t rounded_away = 0, beyond_infinity = 0;
    for (i = 0; i < count; i++) {
        rounded_away |= bits_of(values[i] + rounder - rounder) ^ bits_of(values[i]);
        beyond_infinity |= bits_of(INFINITY) - bits_of(fabs(values[i]));
    }
    found.fractions = rounded_away != 0;
    found.gaps = beyond_infinity >> 63;
    return found;
}

static wp_strip choose_form(survey found)
{
    const double highest = found.highest;
    wp_strip strip = { .base = found.lowest, .gaps = found.gaps };
    double span = highest - strip.base;
    if (strip.base > highest)
        strip.base = NAN;
    else if (found.fractions || strip.base <= -0x1p51 || highest >= 0x1p51)
        strip.width = span == 0 && highest != 0 && !strip.gaps ? 0 : 8;
    else if (span > 0 || strip.gaps)
        strip.width = span < UINT8_MAX ? 1 : span < UINT16_MAX ? 2 : span < INT32_MAX ? 4 : 8;
    return strip;
}

/* Runs `loop(type)` with the type of the strip's codes, if they are narrow. The widest are
 * signed, which converts faster. */
#define FOR_NARROW_CODES(strip, loop)                                                              \
    do {                                                                                           \
        if ((strip).width == 1) {                                                                  \
            loop(uint8_t)                                                                          \
        } else if ((strip).width == 2) {                                                           \
            loop(uint16_t)                                                                         \
        } else if ((strip).width == 4) {                                                           \
            loop(int32_t)                                                                          \
        }                                                                                          \
    } while (0)

#define ENCODE(type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
        ((type *)codes)[i] = (type)bits_of(values[i] + shift);                                     \
    for (size_t i = 0; strip.gaps && i < count; i++)                                               \
        if (isnan(values[i]))                                                                      \
            ((type *)codes)[i] = (type)UINT32_MAX;

WP_VECTORISED static void encode(wp_strip strip, const double *restrict values, size_t count,
                                 void *restrict codes)
{
    const double shift = rounder - strip.base;
    FOR_NARROW_CODES(strip, ENCODE);
}

wp_strip wp_strip_pack(const double *values, size_t count, void *codes, double *total)
{
    const survey found = look_at(values, count);
    const wp_strip strip = choose_form(found);
    *total = !found.fractions && found.lowest >= 0 && found.highest < 0x1p51 ? found.sum : NAN;
    if (strip.width == 8)
        memcpy(codes, values, count * sizeof *values);
    else
        encode(strip, values, count, codes);
    return strip;
}

/* AT is the index of the code that belongs in out[i]. */
#define DECODE(type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
        out[i] = strip.base + ((const type *)codes)[AT];                                           \
    for (size_t i = 0; strip.gaps && i < count; i++)                                               \
        out[i] = ((const type *)codes)[AT] == (type)UINT32_MAX ? NAN : out[i];

WP_VECTORISED static void decode(wp_strip strip, const void *restrict codes, size_t count,
                                 double *restrict out)
{
#define AT i
    FOR_NARROW_CODES(strip, DECODE);
#undef AT
    if (strip.width == 8)
        memcpy(out, codes, count * sizeof *out);
    for (size_t i = 0; strip.width == 0 && i < count; i++)
        out[i] = strip.base;
}

void wp_strip_unpack(wp_strip strip, const void *codes, size_t count, double *out)
{
    decode(strip, codes, count, out);
}

void wp_strip_pick(wp_strip strip, const void *restrict codes, uint32_t first,
                   const uint32_t *restrict rows, size_t count, double *restrict out)
{
#define AT (rows[i] - first)
    FOR_NARROW_CODES(strip, DECODE);
    for (size_t i = 0; strip.width == 8 && i < count; i++)
        out[i] = ((const double *)codes)[AT];
#undef AT
    if (strip.width == 0)
        wp_strip_unpack(strip, codes, count, out);
}
