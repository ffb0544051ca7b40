/* The SDK may not be entered by two threads at once, so GPUs overlap in their waiting: profile 1 is
 * started on each GPU, then read from each in the same order, and so on for the other profiles. A
 * round takes a window for each profile, however many GPUs there are. */
#include "monitor/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "device/counting.h"

typedef struct {
    const wp_counter_set **sets; /* for each profile; made once */
    const char *unknown;
    bool counting;
    double started_s;
} gpu_state;

typedef struct {
    const wp_sampler *sampler;
    int socket;
    gpu_state *gpus;
    wp_arena arena;
} worker;

static void fail(const worker *w, size_t gpu, const wp_error *err)
{
    wp_sampler_slot *slot = w->sampler->gpus[gpu].slot;
    if (!slot->failed)
        snprintf(slot->reason, sizeof slot->reason, "%.*s", WP_REASON_BYTES - 1, err->message);
    slot->failed = true;
}

static wp_status prepare(worker *w, size_t gpu, wp_error *err)
{
    const wp_packing *packing = w->sampler->gpus[gpu].packing;
    wp_sampler_slot *slot = w->sampler->gpus[gpu].slot;
    gpu_state *state = &w->gpus[gpu];
    if (!state->sets &&
        !(state->sets = wp_arena_alloc(&w->arena, packing->profile_count, sizeof *state->sets)))
        return wp_fail_memory(err);
    for (size_t p = 0; p < packing->profile_count; p++)
        if (!state->sets[p])
            WP_TRY(wp_counting_prepare(gpu, packing->profiles[p].counters,
                                       packing->profiles[p].counter_count, &state->sets[p],
                                       &state->unknown, err));
    if (state->unknown)
        snprintf(slot->reason, sizeof slot->reason,
                 "this rocprofiler-sdk does not know %s, so the fields that need it are left out",
                 state->unknown);
    return WP_OK;
}

static void start_window(worker *w, size_t gpu, size_t profile)
{
    const wp_sampler_gpu *shared = &w->sampler->gpus[gpu];
    gpu_state *state = &w->gpus[gpu];
    wp_error err;
    if (!shared->slot->wanted || shared->slot->failed || profile >= shared->packing->profile_count)
        return;
    w->sampler->state->calling = gpu;
    state->counting = wp_counting_start(state->sets[profile], &err) == WP_OK;
    /* A start returns once the GPU has obeyed it, and a read goes to the GPU first thing. */
    state->started_s = wp_process_clock_s();
    w->sampler->state->calling = WP_NONE;
    if (!state->counting)
        fail(w, gpu, &err);
}

/* Ends early if the parent hangs up, so that counting stops in good order. */
static void wait_until(const worker *w, double deadline_s)
{
    struct pollfd parent = { .fd = w->socket, .events = POLLIN };
    for (double left_s; (left_s = deadline_s - wp_process_clock_s()) > 0;) {
        struct timespec left = { (time_t)left_s, (long)((left_s - (double)(time_t)left_s) * 1e9) };
        if (ppoll(&parent, 1, &left, NULL) > 0)
            return;
    }
}

static void end_window(worker *w, size_t gpu, size_t profile)
{
    const wp_sampler_gpu *shared = &w->sampler->gpus[gpu];
    gpu_state *state = &w->gpus[gpu];
    wp_error err;
    if (!state->counting)
        return;
    wait_until(w, state->started_s + w->sampler->window_s);
    double *readings = shared->readings + shared->packing->profiles[profile].first;
    w->sampler->state->calling = gpu;
    readings[0] = (wp_process_clock_s() - state->started_s) * 1e9;
    if (wp_counting_read(state->sets[profile], readings + 1, &w->sampler->state->reads, &err) !=
        WP_OK)
        fail(w, gpu, &err);
    if (wp_counting_stop(state->sets[profile], &err) != WP_OK)
        fail(w, gpu, &err);
    w->sampler->state->calling = WP_NONE;
    state->counting = false;
}

static void count_round(worker *w)
{
    const wp_sampler *sampler = w->sampler;
    size_t profiles = 0;
    for (size_t gpu = 0; gpu < sampler->gpu_count; gpu++) {
        wp_error err;
        if (!sampler->gpus[gpu].slot->wanted)
            continue;
        sampler->state->calling = gpu;
        if (prepare(w, gpu, &err) != WP_OK)
            fail(w, gpu, &err);
        sampler->state->calling = WP_NONE;
        profiles = wp_max(profiles, sampler->gpus[gpu].packing->profile_count);
    }
    for (size_t profile = 0; profile < profiles; profile++) {
        for (size_t gpu = 0; gpu < sampler->gpu_count; gpu++)
            start_window(w, gpu, profile);
        for (size_t gpu = 0; gpu < sampler->gpu_count; gpu++)
            end_window(w, gpu, profile);
    }
}

static wp_status open_service(worker *w, wp_error *err)
{
    size_t count = w->sampler->gpu_count;
    uint32_t *ids = wp_arena_alloc(&w->arena, count, sizeof *ids);
    if (!ids || !(w->gpus = wp_arena_alloc(&w->arena, count, sizeof *w->gpus)))
        return wp_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        ids[i] = w->sampler->gpus[i].kfd_id;
    return wp_counting_open(ids, count, err);
}

/* Otherwise the parent's clients would not see their connections close. */
static void close_inherited(worker *w)
{
    const char **names;
    size_t count = 0;
    wp_error ignored;
    if (wp_folder_list(&w->arena, "/proc/self/fd", &names, &count, &ignored) != WP_OK)
        return;
    for (size_t i = 0; i < count; i++) {
        long fd = strtol(names[i], NULL, 10);
        if (fd > STDERR_FILENO && fd != w->socket)
            close((int)fd);
    }
}

/* Signals meant for the parent, such as Ctrl-C or a pause sent by name, must not pass for a crash.
 * Nor may repeated crashes fill the disk. */
static void detach(worker *w, pid_t parent)
{
    static const int ignored[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGPIPE };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
    for (size_t i = 0; i < WP_COUNT(ignored); i++)
        signal(ignored[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; nothing >= 0 && fd <= (w->sampler->verbose ? STDOUT_FILENO : STDERR_FILENO);
         fd++)
        dup2(nothing, fd);
    close_inherited(w);
}

static double cpu_time_s(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

void wp_worker_run(const wp_sampler *sampler, int socket, pid_t parent)
{
    worker w = { .sampler = sampler, .socket = socket };
    detach(&w, parent);
    double earlier_cpu_s = sampler->state->cpu_s;
    wp_error err;
    bool available = open_service(&w, &err) == WP_OK;
    for (char byte; TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;) {
        if (available)
            count_round(&w);
        for (size_t gpu = 0; !available && gpu < sampler->gpu_count; gpu++)
            fail(&w, gpu, &err);
        sampler->state->unavailable = !available;
        sampler->state->cpu_s = earlier_cpu_s + cpu_time_s();
        send(socket, &byte, 1, 0);
    }
    _exit(EXIT_SUCCESS);
}
