/* The fast ways of splitting and converting, against the plain ones. */
#include "format/csv_scan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/csv_field.h"
#include "support/test.h"

enum { TEXT_BYTES = 700 };

static int32_t bounds[2][WP_CSV_BOUNDS] = { { -1 }, { -1 } };
static char padded[TEXT_BYTES + 2 * WP_CSV_PADDING];
static char *const text = padded + WP_CSV_PADDING;

static void vector_scanners_split_like_the_plain_one(void **state)
{
    (void)state;
    for (uint64_t round = 1; round <= 3000; round++) {
        uint64_t seed = round;
        size_t density = 1 + test_random(&seed) % 12;
        for (size_t i = 0; i < TEXT_BYTES; i++) {
            uint64_t dice = test_random(&seed);
            text[i] = (char)(dice % density ? dice >> 8 : ';');
        }
        text[TEXT_BYTES - 1] = '\r';
        size_t from = test_random(&seed) % TEXT_BYTES;
        wp_csv_scanner scanner = { WP_CSV_PLAIN, ';', '\r' };
        wp_csv_row want = { text, bounds[0], 0 };
        size_t stop = wp_csv_scan(&scanner, &want, from);
        while (scanner.instructions++ < wp_csv_best_instructions()) {
            wp_csv_row got = { text, bounds[1], 0 };
            if (wp_csv_scan(&scanner, &got, from) != stop || got.count != want.count ||
                memcmp(got.bounds, want.bounds, (want.count + 1) * sizeof *got.bounds) != 0)
                fail_msg("seed %d, instructions %d", (int)round, scanner.instructions);
        }
    }
}

/* Mostly counts, with now and then a fraction, an exponent or something else. */
static char *write_field(char *at, uint64_t *seed)
{
    static const char *const endings[] = { ".0", ".000000", ".25", ".0625e+02", "x", ".", " " };
    for (uint64_t digits = test_random(seed) % 40 ? 1 + test_random(seed) % 14
                                                  : test_random(seed) % 20;
         digits; digits--)
        *at++ = (char)('0' + test_random(seed) % 10);
    uint64_t dice = test_random(seed) % 200;
    return dice < 100 ? stpcpy(at, endings[dice < WP_COUNT(endings) ? dice : 0]) : at;
}

static void expect_like_strtod(wp_csv_field field, double got)
{
    char *end;
    double want = strtod(field.at, &end);
    if (got != want || end + (*end == ' ') != field.at + field.length)
        fail_msg("'%.*s' gave %.17g", (int)field.length, field.at, got);
}

/* Returns how many ways gave a number. */
static size_t check_field(const wp_csv_dialect *dialect, wp_csv_field field, double scanned)
{
    double parsed, taken;
    bool is_number = wp_csv_field_number(dialect, field, &parsed) && !isnan(parsed);
    bool was_taken = wp_csv_take_number(dialect, field.at, &taken) == field.at + field.length;
    if (!isnan(scanned))
        expect_like_strtod(field, scanned);
    if (is_number)
        expect_like_strtod(field, parsed);
    if (was_taken)
        expect_like_strtod(field, taken);
    return (size_t)is_number + was_taken + !isnan(scanned);
}

static void every_conversion_agrees_with_strtod(void **state)
{
    (void)state;
    enum { FIELDS = 22, ROUNDS = 3000 };
    size_t numbers = 0;
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        uint64_t seed = round;
        uint32_t columns[FIELDS];
        char *at = text;
        for (uint32_t i = 0; i < FIELDS; i++) {
            bool skip = i && test_random(&seed) % 16 == 0;
            at = stpcpy(write_field(stpcpy(at, skip ? "x," : ""), &seed), ",");
            columns[i] = i ? columns[i - 1] + 1 + skip : 0;
        }
        *at = '\n';
        wp_csv_dialect dialect = { .scanner = { round % (wp_csv_best_instructions() + 1), ',',
                                                '\n' } };
        wp_csv_row row = { text, bounds[0], 0 };
        wp_csv_scan(&dialect.scanner, &row, 0);
        double values[FIELDS];
        bool told = wp_csv_scan_counts(&dialect.scanner, &row, columns, FIELDS, values);
        for (size_t i = 0; i < FIELDS; i++) {
            assert_true(told || !isnan(values[i]));
            numbers += check_field(&dialect, wp_csv_field_at(&row, columns[i]), values[i]);
        }
    }
    assert_true(numbers > (size_t)2 * FIELDS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_scanners_split_like_the_plain_one),
        cmocka_unit_test(every_conversion_agrees_with_strtod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
