/* Stands in for libFuzzer in ordinary builds: gives a fuzz target each file of one folder. A target
 * reports a fault by aborting, and the last name printed is the input that caused it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { LARGEST_INPUT_BYTES = 16 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static wp_status replay_file(wp_arena *arena, const char *path, wp_error *err)
{
    char *text;
    size_t length;
    if (!path)
        return wp_fail_memory(err);
    WP_TRY(wp_file_read(arena, path, LARGEST_INPUT_BYTES, &text, &length, err));

    /* A copy of the exact size lets AddressSanitizer see a read past the end. */
    uint8_t *input = malloc(length ? length : 1);
    if (!input)
        return wp_fail_memory(err);
    memcpy(input, text, length);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(input, length);
    free(input);
    return WP_OK;
}

static wp_status replay_folder(wp_arena *arena, const char *folder, wp_error *err)
{
    const char **names;
    size_t count;
    WP_TRY(wp_folder_list(arena, folder, &names, &count, err));
    if (count == 0)
        return wp_fail(err, WP_BAD_INPUT, "%s: no input to replay", folder);
    for (size_t i = 0; i < count; i++)
        WP_TRY(replay_file(arena, wp_path_join(arena, folder, names[i]), err));
    return WP_OK;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s FOLDER\n", argv[0]);
        return 2;
    }
    wp_arena arena = { 0 };
    wp_error err;
    wp_status status = replay_folder(&arena, argv[1], &err);
    if (status != WP_OK)
        fprintf(stderr, "%s\n", err.message);
    wp_arena_free(&arena);
    return status != WP_OK;
}
