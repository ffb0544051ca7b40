/* Runs numbered tasks on several threads. Tasks start in rising order, each worker taking the
 * next when it is free. The outcome does not depend on timing: if several tasks fail, the one with
 * the lowest number is reported, as it would be by a single thread. */
#ifndef WP_BASE_PARALLEL_H
#define WP_BASE_PARALLEL_H

#include "base/context.h"

/* `worker` is below the `workers` given, and no two running tasks share one: it picks buffers. */
typedef wp_status wp_task_fn(void *argument, size_t task, size_t worker, wp_error *err);

/* The caller is worker 0. `workers` is usually context->threads, or fewer if memory is short.
 * If threads cannot be started, those that exist do the work. */
wp_status wp_parallel(wp_context *context, size_t workers, size_t tasks, wp_task_fn *run,
                      void *argument, wp_error *err);

#endif
