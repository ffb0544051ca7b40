/* The parent's side. */
#include "monitor/sampler.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "monitor/worker.h"

enum { DYING_MS = 200 };

wp_status wp_sampler_init(wp_sampler *sampler, wp_error *err)
{
    size_t readings = 0;
    for (size_t i = 0; i < sampler->gpu_count; i++)
        readings += sampler->gpus[i].packing->reading_count;
    sampler->shared_bytes = sizeof *sampler->state + readings * sizeof(double) +
                            sampler->gpu_count * sizeof(wp_sampler_slot);
    void *shared = mmap(NULL, sampler->shared_bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return wp_fail_memory(err);
    sampler->state = shared;
    double *next = (double *)(sampler->state + 1);
    wp_sampler_slot *slots = (wp_sampler_slot *)(next + readings);
    for (size_t i = 0; i < sampler->gpu_count; i++) {
        sampler->gpus[i].slot = &slots[i];
        sampler->gpus[i].readings = next;
        next += sampler->gpus[i].packing->reading_count;
    }
    return WP_OK;
}

void wp_sampler_free(wp_sampler *sampler)
{
    wp_sampler_stop(sampler, WP_SAMPLER_PATIENCE_MS);
    if (sampler->state)
        munmap(sampler->state, sampler->shared_bytes);
}

/* One that is stuck in the driver outlives SIGKILL, and a second would only join it there. */
static bool is_gone(wp_sampler *sampler, int timeout_ms, wp_process_end *end)
{
    wp_error ignored;
    if (sampler->pid &&
        (wp_process_wait(sampler->pid, timeout_ms, end, &ignored) != WP_OK || end->ended))
        sampler->pid = 0;
    return sampler->pid == 0;
}

static wp_status start_child(wp_sampler *sampler, wp_error *err)
{
    int ends[2];
    if (!is_gone(sampler, 0, &(wp_process_end){ 0 }))
        return wp_fail(err, WP_IO, "the sampler, process %ld, is stuck in the driver",
                       (long)sampler->pid);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return wp_fail_errno(err, "cannot start the sampler");
    sampler->state->calling = WP_NONE;
    sampler->state->unavailable = false;

    /* Until the child has dropped our handlers, its signals would be taken for ours. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        wp_worker_run(sampler, ends[1], parent);
    wp_status status = pid < 0 ? wp_fail_errno(err, "cannot start the sampler") : WP_OK;
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (status != WP_OK) {
        close(ends[0]);
        return status;
    }
    sampler->pid = pid;
    sampler->socket = ends[0];
    sampler->connected = true;
    return WP_OK;
}

wp_status wp_sampler_request(wp_sampler *sampler, wp_error *err)
{
    if (!sampler->connected)
        WP_TRY(start_child(sampler, err));
    /* If the child has died, that shows as the end of the socket. */
    send(sampler->socket, "", 1, MSG_NOSIGNAL);
    return WP_OK;
}

bool wp_sampler_answered(wp_sampler *sampler)
{
    char byte;
    return TEMP_FAILURE_RETRY(read(sampler->socket, &byte, 1)) == 1;
}

wp_process_end wp_sampler_stop(wp_sampler *sampler, int patience_ms)
{
    wp_process_end end = { 0 };
    if (!sampler->connected)
        return end;
    sampler->connected = false;
    close(sampler->socket);
    if (!is_gone(sampler, patience_ms, &end)) {
        kill(sampler->pid, SIGKILL);
        is_gone(sampler, DYING_MS, &end);
    }
    return end;
}
