#include "format/csv_scan.h"

#include <math.h>
#include <string.h>

#include "base/vec.h"

enum { MOST_DIGITS = 16 };

static size_t scan_plain(const wp_csv_scanner *scanner, wp_csv_row *row, size_t at)
{
    for (; row->text[at] != scanner->newline && row->text[at] != '"'; at++)
        if (row->text[at] == scanner->separator && row->count < WP_CSV_MOST_COLUMNS)
            row->bounds[++row->count] = (int32_t)at;
    return at;
}

/* Where a field's digits end, and how many there are. Whether a column has ".0" is as good as
 * random to the branch predictor, so this has no branch. */
static inline const char *find_digits(const wp_csv_row *row, uint32_t column, uint32_t *count)
{
    const int32_t *bounds = row->bounds + column;
    int32_t end = bounds[1] - 2 * (memcmp(row->text + bounds[1] - 2, ".0", 2) == 0);
    *count = (uint32_t)(end - bounds[0] - 1);
    return row->text + end;
}

static bool counts_plain(const wp_csv_row *row, const uint32_t *columns, size_t count, double *out)
{
    bool any_missing = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t digits;
        const char *end = find_digits(row, columns[i], &digits), *at = end - digits;
        int64_t value = 0;
        for (; digits <= MOST_DIGITS && at < end && *at >= '0' && *at <= '9'; at++)
            value = 10 * value + (*at - '0');
        out[i] = digits && at == end ? (double)value : NAN;
        any_missing |= !digits || at != end;
    }
    return any_missing;
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
#define INLINE __attribute__((always_inline)) static inline

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t separators, stops;
} masks;

INLINE masks masks_sse2(const char *text, char separator, char newline)
{
    masks found = { 0 };
    for (int at = 0; at < 64; at += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)(text + at));
        __m128i separators = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator));
        __m128i stops = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(newline)),
                                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
        found.separators |= (uint64_t)_mm_movemask_epi8(separators) << at;
        found.stops |= (uint64_t)_mm_movemask_epi8(stops) << at;
    }
    return found;
}

static size_t scan_sse2(const wp_csv_scanner *scanner, wp_csv_row *row, size_t at)
{
    for (;; at += 64) {
        masks found = masks_sse2(row->text + at, scanner->separator, scanner->newline);
        uint64_t bits = found.separators & (found.stops - 1) & ~found.stops;
        for (; bits && row->count < WP_CSV_MOST_COLUMNS; bits &= bits - 1)
            row->bounds[++row->count] = (int32_t)at + __builtin_ctzll(bits);
        if (found.stops)
            return at + (size_t)__builtin_ctzll(found.stops);
    }
}

AVX2 INLINE masks masks_avx2(const char *text, __m256i separator, __m256i newline)
{
    masks found = { 0 };
#pragma GCC unroll 2
    for (int at = 0; at < 64; at += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)(text + at));
        __m256i separators = _mm256_cmpeq_epi8(bytes, separator);
        __m256i stops = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, newline),
                                        _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')));
        found.separators |= (uint64_t)(uint32_t)_mm256_movemask_epi8(separators) << at;
        found.stops |= (uint64_t)(uint32_t)_mm256_movemask_epi8(stops) << at;
    }
    return found;
}

/* Writes the offsets of the lowest 16 bits, however few there are: the spare stores cost less than
 * a loop whose end is mispredicted. Returns the other bits. */
AVX2 INLINE uint64_t write_offsets(int32_t *out, size_t at, uint64_t bits)
{
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++, bits = _blsr_u64(bits))
        out[i] = (int32_t)(at + _tzcnt_u64(bits));
    return bits;
}

AVX2 static size_t scan_avx2(const wp_csv_scanner *scanner, wp_csv_row *row, size_t at)
{
    const __m256i separator = _mm256_set1_epi8(scanner->separator);
    const __m256i newline = _mm256_set1_epi8(scanner->newline);
    for (size_t count = row->count;; at += 64) {
        masks found = masks_avx2(row->text + at, separator, newline);
        uint64_t bits = found.separators & (found.stops - 1) & ~found.stops;
        int32_t *out = row->bounds + count + 1;
        count = wp_min(count + (size_t)_mm_popcnt_u64(bits), WP_CSV_MOST_COLUMNS);
        for (; bits; out += 16)
            bits = write_offsets(out, at, bits);
        if (found.stops) {
            row->count = count;
            return at + _tzcnt_u64(found.stops);
        }
    }
}

/* The values of the 16 bytes that end with a field's digits; the bytes before the field are zero.
 * `*length` is one less than their number, and so below 16 if there are 1 to 16. */
AVX2 INLINE __m128i load_digits(const wp_csv_row *row, uint32_t column, uint32_t *length)
{
    static const int8_t window[31] = { [15] = -1, -1, -1, -1, -1, -1, -1, -1,
                                       -1,        -1, -1, -1, -1, -1, -1, -1 };
    uint32_t count;
    const char *end = find_digits(row, column, &count);
    *length = count - 1;
    __m128i values = _mm_xor_si128(_mm_loadu_si128((const void *)(end - 16)), _mm_set1_epi8('0'));
    return _mm_and_si128(values, _mm_loadu_si128((const void *)(window + (count - 1) % 16)));
}

/* Joins neighbouring digits into pairs, and those into fours. */
AVX2 INLINE __m256i join_digits(__m256i digits)
{
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

/* Each number is its upper eight digits times 10^8, which is exact, plus the lower eight. So it is
 * rounded once at most, as strtod would round it. */
AVX2 INLINE __m256d four_numbers(__m256i first_two, __m256i last_two)
{
    __m256i fours = _mm256_packus_epi32(join_digits(first_two), join_digits(last_two));
    __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
    eights = _mm256_permutevar8x32_epi32(eights, _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7));
    __m256d upper = _mm256_cvtepi32_pd(_mm256_castsi256_si128(eights));
    __m256d lower = _mm256_cvtepi32_pd(_mm256_extracti128_si256(eights, 1));
    return _mm256_add_pd(_mm256_mul_pd(upper, _mm256_set1_pd(1e8)), lower);
}

AVX2 static bool counts_avx2(const wp_csv_row *shared, const uint32_t *columns, size_t count,
                             double *out)
{
    const wp_csv_row row = *shared; /* a copy, which the stores cannot alias */
    bool any_missing = false;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32_t lengths[4];
        __m256i first_two = _mm256_setr_m128i(load_digits(&row, columns[i], lengths),
                                              load_digits(&row, columns[i + 1], lengths + 1));
        __m256i last_two = _mm256_setr_m128i(load_digits(&row, columns[i + 2], lengths + 2),
                                             load_digits(&row, columns[i + 3], lengths + 3));
        __m256i above_nine =
            _mm256_subs_epu8(_mm256_max_epu8(first_two, last_two), _mm256_set1_epi8(9));
        bool valid = (lengths[0] | lengths[1] | lengths[2] | lengths[3]) < MOST_DIGITS &&
                     _mm256_testz_si256(above_nine, above_nine);
        _mm256_storeu_pd(out + i, valid ? four_numbers(first_two, last_two) : _mm256_set1_pd(NAN));
        any_missing |= !valid;
    }
    _mm256_zeroupper();
    return counts_plain(shared, columns + i, count - i, out + i) || any_missing;
}
#endif

wp_csv_instructions wp_csv_best_instructions(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? WP_CSV_AVX2
                                                                           : WP_CSV_SSE2;
#else
    return WP_CSV_PLAIN;
#endif
}

size_t wp_csv_scan(const wp_csv_scanner *scanner, wp_csv_row *row, size_t at)
{
#ifdef __x86_64__
    if (scanner->instructions == WP_CSV_AVX2)
        return scan_avx2(scanner, row, at);
    if (scanner->instructions == WP_CSV_SSE2)
        return scan_sse2(scanner, row, at);
#endif
    return scan_plain(scanner, row, at);
}

bool wp_csv_scan_counts(const wp_csv_scanner *scanner, const wp_csv_row *row,
                        const uint32_t *columns, size_t count, double *out)
{
#ifdef __x86_64__
    if (scanner->instructions == WP_CSV_AVX2)
        return counts_avx2(row, columns, count, out);
#else
    (void)scanner;
#endif
    return counts_plain(row, columns, count, out);
}
