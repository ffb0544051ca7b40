#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/file.h"

static wp_arena strings;
static char *folder;

void test_near(double got, double want, const char *file, int line)
{
    if (isnan(want) ? isnan(got) : fabs(got - want) <= 1e-9 * fabs(want) + 1e-12)
        return;
    fail_msg("%s:%d: got %.17g, expected %.17g", file, line, got, want);
}

void test_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        fail_msg("%s:%d: '%s' is not in '%s'", file, line, part, text ? text : "(null)");
}

static void remove_folder(void)
{
    wp_error err;
    if (wp_folder_remove(folder, &err) != WP_OK)
        fprintf(stderr, "%s\n", err.message);
    wp_arena_free(&strings);
}

const char *test_path(const char *name)
{
    if (!folder) {
        folder = wp_arena_printf(&strings, "%s/waveprof-test-XXXXXX", wp_temporary_folder());
        require(folder && mkdtemp(folder));
        atexit(remove_folder);
    }
    return wp_path_join(&strings, folder, name);
}

const char *test_file(const char *name, const char *text)
{
    wp_error err;
    const char *path = test_path(name);
    assert_ok(wp_folder_make(wp_path_parent(&strings, path), &err));
    FILE *file = fopen(path, "w");
    require(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

uint64_t test_random(uint64_t *seed)
{
    uint64_t x = *seed += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}
