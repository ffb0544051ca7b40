/* What every unit test includes: cmocka, a few assertions, scratch files and seeded numbers. */
#ifndef WP_TESTS_TEST_H
#define WP_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/error.h"

/* cmocka leaves a failed test by longjmp. The abort is never reached; it tells static analysis
 * that the test does not go on. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s", #condition);                                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* `call` must return WP_OK; a wp_error named `err` must be in scope. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != WP_OK) {                                                                     \
            fail_msg("%s: %s", #call, err.message);                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_near(got, want) test_near(got, want, __FILE__, __LINE__)
#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)

/* Equal to nine digits, or both missing. */
void test_near(double got, double want, const char *file, int line);
void test_contains(const char *text, const char *part, const char *file, int line);

/* The path of `name` in a folder that is removed when the program ends, as is the string. */
const char *test_path(const char *name);

/* Writes `text` to test_path(name), making folders on the way, and returns the path. */
const char *test_file(const char *name, const char *text);

/* The next number of the sequence that `*seed` stands for. */
uint64_t test_random(uint64_t *seed);

#endif
