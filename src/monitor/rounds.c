/* Asking the sampler for counters, and what follows when it fails. A GPU that fails is left alone
 * for twice as long each time, while the others go on. */
#include <math.h>
#include <stdio.h>

#include "monitor/monitor.h"

static const double SHORTEST_DELAY_S = 0.1, LONGEST_DELAY_S = 300;

const char *const wp_fault_names[WP_FAULTS] = { "unavailable", "call", "crash",
                                                "hang",        "zero", "range" };

static void set_problem(wp_watched *gpu, const char *text)
{
    snprintf(gpu->problem, sizeof gpu->problem, "%.*s", WP_REASON_BYTES - 1, text);
}

static void back_off(const wp_monitor *m, wp_watched *gpu, wp_fault fault, const char *why)
{
    set_problem(gpu, why);
    gpu->faults[fault]++;
    gpu->delay_s =
        fmin(fmax(2 * gpu->delay_s, fmax(m->interval_s, SHORTEST_DELAY_S)), LONGEST_DELAY_S);
    gpu->retry_at_s = wp_process_clock_s() + gpu->delay_s;
}

/* The blame goes to `culprit` or, if that is WP_NONE, to every GPU of the round. */
static void lose_round(wp_monitor *m, uint32_t culprit, wp_fault fault, const char *why)
{
    m->waiting = false;
    for (size_t i = 0; i < m->gpu_count; i++) {
        if (!m->sampler.gpus[i].slot->wanted)
            continue;
        if (culprit >= m->gpu_count || culprit == i)
            back_off(m, &m->gpus[i], fault, why);
        else
            set_problem(&m->gpus[i], "the round was lost to a failure on another GPU");
    }
}

bool wp_monitor_begin(wp_monitor *m)
{
    double now_s = wp_process_clock_s();
    for (size_t i = 0; i < m->gpu_count; i++) {
        wp_sampler_slot *slot = m->sampler.gpus[i].slot;
        slot->wanted =
            !m->paused && m->gpus[i].packing->profile_count > 0 && now_s >= m->gpus[i].retry_at_s;
        slot->failed = false;
        *slot->reason = '\0';
        m->waiting |= slot->wanted;
    }
    wp_error err;
    if (m->waiting && wp_sampler_request(&m->sampler, &err) != WP_OK)
        lose_round(m, WP_NONE, WP_FAULT_UNAVAILABLE, err.message);
    return m->waiting;
}

static void take_answer(wp_monitor *m)
{
    bool any_good = false;
    m->waiting = false;
    for (size_t i = 0; i < m->gpu_count; i++) {
        const wp_sampler_gpu *shared = &m->sampler.gpus[i];
        wp_watched *gpu = &m->gpus[i];
        if (!shared->slot->wanted)
            continue;
        if (shared->slot->failed) {
            back_off(m, gpu, m->sampler.state->unavailable ? WP_FAULT_UNAVAILABLE : WP_FAULT_CALL,
                     shared->slot->reason);
            continue;
        }
        set_problem(gpu, shared->slot->reason);
        gpu->readings = shared->readings;
        gpu->delay_s = 0;
        any_good = true;
    }
    /* The next try then starts the SDK afresh. */
    if (!any_good)
        wp_sampler_stop(&m->sampler, WP_SAMPLER_PATIENCE_MS);
}

void wp_monitor_receive(wp_monitor *m)
{
    if (wp_sampler_answered(&m->sampler)) {
        take_answer(m);
        return;
    }
    char how[WP_PROCESS_END_BYTES], why[WP_REASON_BYTES];
    wp_process_end end = wp_sampler_stop(&m->sampler, WP_SAMPLER_PATIENCE_MS);
    snprintf(why, sizeof why, "the process that runs rocprofiler-sdk %s; -V shows what it says",
             end.ended ? wp_process_describe(end, how) : "stopped answering");
    lose_round(m, m->sampler.state->calling, WP_FAULT_CRASH, why);
}

void wp_monitor_give_up(wp_monitor *m)
{
    wp_sampler_stop(&m->sampler, 0);
    lose_round(m, m->sampler.state->calling, WP_FAULT_HANG,
               "rocprofiler-sdk did not answer in time, and its process was ended");
}

void wp_monitor_pause(wp_monitor *m, bool paused)
{
    if (paused == m->paused)
        return;
    m->paused = paused;
    m->waiting = false;
    wp_sampler_stop(&m->sampler, WP_SAMPLER_PATIENCE_MS);
    for (wp_watched *gpu = m->gpus; gpu < m->gpus + m->gpu_count; gpu++) {
        gpu->delay_s = gpu->retry_at_s = 0;
        if (gpu->packing->profile_count)
            set_problem(gpu, paused ? "counting is paused until SIGUSR2" : "");
    }
}
