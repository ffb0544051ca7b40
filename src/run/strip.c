/* The loops are written so that the compiler vectorises them. */
#include "run/strip.h"

#include <math.h>
#include <string.h>

enum { LANES = 4 };

/* Adding this to a number below 2^51 rounds it to a whole one, which is then in the low bits. */
static const double rounder = 0x1.8p52;

static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

typedef struct {
    double lowest[LANES], highest[LANES];
} extremes;

/* A missing value fails both comparisons, and so changes nothing. */
static inline void include(extremes *e, size_t lane, double value)
{
    e->lowest[lane] = e->lowest[lane] > value ? value : e->lowest[lane];
    e->highest[lane] = e->highest[lane] < value ? value : e->highest[lane];
}

static void find_range(const double *values, size_t count, double *lowest, double *highest)
{
    extremes e = { { INFINITY, INFINITY, INFINITY, INFINITY },
                   { -INFINITY, -INFINITY, -INFINITY, -INFINITY } };
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            include(&e, lane, values[i + lane]);
    for (; i < count; i++)
        include(&e, 0, values[i]);
    *lowest = fmin(fmin(e.lowest[0], e.lowest[1]), fmin(e.lowest[2], e.lowest[3]));
    *highest = fmax(fmax(e.highest[0], e.highest[1]), fmax(e.highest[2], e.highest[3]));
}

/* Minus zero counts as a fraction, since a code would lose its sign. */
static void find_oddities(const double *values, size_t count, bool *fractions, bool *gaps)
{
    uint64_t rounded_away = 0, beyond_infinity = 0;
    for (size_t i = 0; i < count; i++) {
        rounded_away |= bits_of(values[i] + rounder - rounder) ^ bits_of(values[i]);
        beyond_infinity |= bits_of(INFINITY) - bits_of(fabs(values[i]));
    }
    *fractions = rounded_away != 0;
    *gaps = beyond_infinity >> 63;
}

static wp_strip choose_form(const double *values, size_t count)
{
    double highest;
    bool fractions;
    wp_strip strip = { 0 };
    find_range(values, count, &strip.base, &highest);
    find_oddities(values, count, &fractions, &strip.gaps);
    double span = highest - strip.base;
    if (strip.base > highest)
        strip.base = NAN;
    else if (fractions || strip.base <= -0x1p51 || highest >= 0x1p51)
        strip.width = span == 0 && highest != 0 && !strip.gaps ? 0 : 8;
    else if (span > 0 || strip.gaps)
        strip.width = span < UINT8_MAX ? 1 : span < UINT16_MAX ? 2 : span < UINT32_MAX ? 4 : 8;
    return strip;
}

/* Runs `loop(type)` with the type of the strip's codes, if they are narrow. */
#define FOR_NARROW_CODES(strip, loop)                                                              \
    do {                                                                                           \
        if ((strip).width == 1) {                                                                  \
            loop(uint8_t)                                                                          \
        } else if ((strip).width == 2) {                                                           \
            loop(uint16_t)                                                                         \
        } else if ((strip).width == 4) {                                                           \
            loop(uint32_t)                                                                         \
        }                                                                                          \
    } while (0)

#define ENCODE(type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
        ((type *)codes)[i] = (type)bits_of(values[i] + shift);                                     \
    for (size_t i = 0; strip.gaps && i < count; i++)                                               \
        if (isnan(values[i]))                                                                      \
            ((type *)codes)[i] = (type)UINT32_MAX;

wp_strip wp_strip_pack(const double *restrict values, size_t count, void *restrict codes)
{
    const wp_strip strip = choose_form(values, count);
    const double shift = rounder - strip.base;
    FOR_NARROW_CODES(strip, ENCODE);
    if (strip.width == 8)
        memcpy(codes, values, count * sizeof *values);
    return strip;
}

/* AT is the index of the code that belongs in out[i]. */
#define DECODE(type)                                                                               \
    for (size_t i = 0; i < count; i++)                                                             \
        out[i] = strip.base + ((const type *)codes)[AT];                                           \
    for (size_t i = 0; strip.gaps && i < count; i++)                                               \
        out[i] = ((const type *)codes)[AT] == (type)UINT32_MAX ? NAN : out[i];

void wp_strip_unpack(wp_strip strip, const void *restrict codes, size_t count, double *restrict out)
{
#define AT i
    FOR_NARROW_CODES(strip, DECODE);
#undef AT
    if (strip.width == 8)
        memcpy(out, codes, count * sizeof *out);
    for (size_t i = 0; strip.width == 0 && i < count; i++)
        out[i] = strip.base;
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
