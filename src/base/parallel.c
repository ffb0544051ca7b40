#include "base/parallel.h"

#include <pthread.h>

#include "base/vec.h"

typedef struct {
    wp_context *context;
    wp_task_fn *run;
    void *argument;
    size_t tasks;
    atomic_size_t next;
    atomic_bool stop;
    pthread_mutex_t lock; /* guards the three below */
    size_t failed_task;
    wp_status status;
    wp_error *err;
} job;

typedef struct {
    job *job;
    size_t number;
    pthread_t thread;
} worker;

static void *work(void *argument)
{
    const worker *self = argument;
    job *j = self->job;
    for (size_t task; !j->stop && (task = j->next++) < j->tasks;) {
        wp_error err;
        wp_status status = wp_context_check(j->context, &err);
        if (status == WP_OK)
            status = j->run(j->argument, task, self->number, &err);
        if (status == WP_OK)
            continue;
        j->stop = true;
        pthread_mutex_lock(&j->lock);
        if (task < j->failed_task) {
            j->failed_task = task;
            j->status = status;
            *j->err = err;
        }
        pthread_mutex_unlock(&j->lock);
    }
    return NULL;
}

wp_status wp_parallel(wp_context *context, size_t workers, size_t tasks, wp_task_fn *run,
                      void *argument, wp_error *err)
{
    job j = { .context = context,
              .run = run,
              .argument = argument,
              .tasks = tasks,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .failed_task = SIZE_MAX,
              .err = err };
    size_t wanted = wp_max(wp_min(workers, tasks), 1) - 1, started = 0;
    worker *others = wanted ? calloc(wanted, sizeof *others) : NULL;
    for (; others && started < wanted; started++) {
        others[started] = (worker){ .job = &j, .number = started + 1 };
        if (pthread_create(&others[started].thread, NULL, work, &others[started]) != 0)
            break;
    }
    work(&(worker){ .job = &j });
    while (started)
        pthread_join(others[--started].thread, NULL);
    free(others);
    return j.status;
}
