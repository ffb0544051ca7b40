/* Small runs built in memory, for tests of what comes after ingest. */
#ifndef WP_TESTS_RUNS_H
#define WP_TESTS_RUNS_H

#include "run/run.h"

/* A run on a gfx90a with 100 CUs at 1,000 MHz and 2 L2 channels, without dispatches. */
wp_run *test_run_new(wp_context *context);

/* The dispatch gets the next id, on GPU 0 of rank 0. */
void test_run_dispatch(wp_run *run, const char *kernel, double grid_size, double duration_ns);

/* Adds a pass with a row for each dispatch. `columns` is a list of names with commas between, and
 * `cells` holds one column after another. */
void test_run_pass(wp_run *run, const char *name, const char *columns, const double *cells);

#endif
