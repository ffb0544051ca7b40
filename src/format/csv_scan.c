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
        bool valid = at == end && row->bounds[columns[i] + 1] - row->bounds[columns[i]] > 1;
        out[i] = valid ? (double)value : NAN;
        any_missing |= !valid;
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

/* For each byte, the places of its set bits: 0x16 has 1, 2 and 4, which is 0x040201. */
static uint64_t bit_places[256];

__attribute__((constructor)) static void list_bit_places(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 8; bit-- > 0;)
            if (byte >> bit & 1)
                bit_places[byte] = bit_places[byte] << 8 | bit;
}

/* Writes eight offsets for each byte of `bits`, and moves on by as many as were real. The spare
 * stores cost less than a loop whose end is mispredicted. */
AVX2 INLINE void write_offsets(int32_t *out, size_t at, uint64_t bits)
{
    __m256i start = _mm256_set1_epi32((int32_t)at);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, bits >>= 8) {
        __m256i places =
            _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&bit_places[bits & 255]));
        _mm256_storeu_si256((void *)out, _mm256_add_epi32(start, places));
        start = _mm256_add_epi32(start, _mm256_set1_epi32(8));
        out += _mm_popcnt_u64(bits & 255);
    }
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
        write_offsets(out, at, bits);
        if (found.stops) {
            row->count = count;
            return at + _tzcnt_u64(found.stops);
        }
    }
}

/* The digits of two fields, each at the end of 16 bytes that are otherwise zero. Lane `pair` of
 * each half of `lengths` has a field's length. Where it ends in ".0" the bytes move up by two. */
AVX2 INLINE __m256i load_digits(const char *low_end, const char *high_end, __m256i lengths,
                                int pair)
{
    const __m256i places = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const __m256i from_end = _mm256_sub_epi8(_mm256_set1_epi8(15), places);
    __m256i bytes =
        _mm256_loadu2_m128i((const void *)(high_end - 16), (const void *)(low_end - 16));
    __m256i inside = _mm256_cmpgt_epi8(
        _mm256_shuffle_epi8(lengths, _mm256_set1_epi8((char)(4 * pair))), from_end);
    __m256i digits = _mm256_and_si256(_mm256_xor_si256(bytes, _mm256_set1_epi8('0')), inside);
    __m256i pointed = _mm256_cmpeq_epi16(digits, _mm256_set1_epi16('.' ^ '0'));
    pointed = _mm256_shuffle_epi8(pointed, _mm256_set1_epi8(15));
    return _mm256_shuffle_epi8(digits, _mm256_add_epi8(places, _mm256_add_epi8(pointed, pointed)));
}

/* Joins neighbouring digits into pairs, and those into fours. */
AVX2 INLINE __m256i join_digits(__m256i digits)
{
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

/* Each number is its upper eight digits times 10^8, which is exact, plus the lower eight. So it is
 * rounded once at most, as strtod would round it. Both arguments hold a field of the first four in
 * their low half, and one of the last four in their high half; so does the result, two of each. */
AVX2 INLINE __m256i join_halves(__m256i first, __m256i second)
{
    __m256i fours = _mm256_packus_epi32(join_digits(first), join_digits(second));
    return _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
}

AVX2 INLINE void store_numbers(double *out, __m128i upper, __m128i lower)
{
    __m256d scaled = _mm256_mul_pd(_mm256_cvtepi32_pd(upper), _mm256_set1_pd(1e8));
    _mm256_storeu_pd(out, _mm256_add_pd(scaled, _mm256_cvtepi32_pd(lower)));
}

/* Converts the eight fields that end at ends[i] and have the given lengths, unless one is no count.
 */
AVX2 INLINE bool eight_counts(const char *text, const int32_t *ends, __m256i lengths, double *out)
{
    __m256i digits[4], highest = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        digits[i] = load_digits(text + ends[i], text + ends[4 + i], lengths, i);
        highest = _mm256_max_epu8(highest, digits[i]);
    }
    __m256i bad_length = _mm256_srli_epi32(_mm256_sub_epi32(lengths, _mm256_set1_epi32(1)), 4);
    __m256i bad = _mm256_or_si256(_mm256_subs_epu8(highest, _mm256_set1_epi8(9)), bad_length);
    __m256 first = _mm256_castsi256_ps(join_halves(digits[0], digits[1]));
    __m256 second = _mm256_castsi256_ps(join_halves(digits[2], digits[3]));
    __m256i upper = _mm256_castps_si256(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)));
    __m256i lower = _mm256_castps_si256(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)));
    store_numbers(out, _mm256_castsi256_si128(upper), _mm256_castsi256_si128(lower));
    store_numbers(out + 4, _mm256_extracti128_si256(upper, 1), _mm256_extracti128_si256(lower, 1));
    return _mm256_testz_si256(bad, bad);
}

AVX2 INLINE __m256i load_eight(const int32_t *at)
{
    return _mm256_loadu_si256((const void *)at);
}

AVX2 INLINE __m256i pick_eight(const int32_t *from, const uint32_t *at)
{
    return _mm256_setr_epi32(from[at[0]], from[at[1]], from[at[2]], from[at[3]], from[at[4]],
                             from[at[5]], from[at[6]], from[at[7]]);
}

/* The last eight may overlap the eight before them. */
AVX2 static bool counts_avx2(const wp_csv_row *row, const uint32_t *columns, size_t count,
                             double *out)
{
    const char *text = row->text;
    const int32_t *bounds = row->bounds;
    bool any_missing = false;
    for (size_t next = 0; next < count; next += 8) {
        const size_t i = wp_min(next, count - 8);
        int32_t picked[8];
        const int32_t *ends = bounds + columns[i] + 1;
        __m256i starts = load_eight(ends - 1);
        if (columns[i + 7] != columns[i] + 7) {
            starts = pick_eight(bounds, columns + i);
            _mm256_storeu_si256((void *)picked, pick_eight(bounds + 1, columns + i));
            ends = picked;
        }
        __m256i lengths =
            _mm256_sub_epi32(_mm256_sub_epi32(load_eight(ends), starts), _mm256_set1_epi32(1));
        if (!eight_counts(text, ends, lengths, out + i)) {
            _mm256_zeroupper();
            any_missing |= counts_plain(row, columns + i, 8, out + i);
        }
    }
    return any_missing;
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
    if (scanner->instructions == WP_CSV_AVX2 && count >= 8)
        return counts_avx2(row, columns, count, out);
#else
    (void)scanner;
#endif
    return counts_plain(row, columns, count, out);
}
