/* What `waveprof bench` has found, and how it is shown. */
#ifndef WP_CLI_BENCH_H
#define WP_CLI_BENCH_H

#include "cli/display.h"
#include "collect/roof_file.h"

/* One device. */
typedef struct {
    const wp_device *gpu; /* NULL for --opencl-device and --arch */
    const char *name;
    wp_roof_row row;
    bool from_cache;
    wp_notices notices;
} wp_bench_result;

/* The file that the command line asks for, if these devices' roofs may go there; NULL for none. */
wp_status wp_bench_file_choose(const wp_args *args, const wp_bench_result *results, size_t count,
                               wp_arena *arena, const char **path, wp_error *err);
wp_status wp_bench_file_write(const char *path, const wp_bench_result *results, size_t count,
                              wp_error *err);

/* The rates. `path` is the file that was written, or NULL. */
void wp_bench_show(wp_display *display, const wp_bench_result *results, size_t count,
                   const char *path);

/* The kernels that would be run, for --dry-run. */
void wp_bench_show_kernels(wp_display *display, const wp_bench_result *results, size_t count);

#endif
