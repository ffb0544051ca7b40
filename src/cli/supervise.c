#include "cli/supervise.h"

#include <signal.h>

#include "cli/console.h"

enum { STOP_FOLLOWS_WITHIN_S = 3 };

static const int stopping[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static const int passing[] = { SIGUSR1, SIGUSR2 };

static wp_context *watched;
static volatile sig_atomic_t stopped_by;

static void stop(int number)
{
    stopped_by = number;
    watched->cancelled = true;
}

/* Unlike SIG_IGN, a handler is not inherited by the program. */
static void overlook(int number)
{
    (void)number;
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = { .sa_handler = handler }, old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void wp_supervise_begin(wp_context *context)
{
    watched = context;
    for (size_t i = 0; i < WP_COUNT(stopping); i++)
        handle(stopping[i], stop);
    for (size_t i = 0; i < WP_COUNT(passing); i++)
        handle(passing[i], overlook);
    /* Passing a limit on file size is then an error like a full disk. */
    handle(SIGXFSZ, overlook);
    /* Were it ignored, the kernel would throw the exit status away. */
    signal(SIGCHLD, SIG_DFL);
}

static void choose_signals(sigset_t *set)
{
    sigemptyset(set);
    sigaddset(set, SIGCHLD);
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (number != SIGXFSZ && sigaction(number, NULL, &action) == 0 &&
            (action.sa_handler == stop || action.sa_handler == overlook))
            sigaddset(set, number);
}

static void pass_on(pid_t pid, const siginfo_t *info)
{
    for (size_t i = 0; i < WP_COUNT(stopping); i++)
        if (info->si_signo == stopping[i])
            stop(info->si_signo);
    /* A key pressed at the terminal signals the whole process group, so the program has it already;
     * many take a second Ctrl-C as an order to stop without tidying up. */
    bool from_keyboard = info->si_code == SI_KERNEL && info->si_signo != SIGHUP;
    if (!from_keyboard)
        kill(pid, info->si_signo);
}

static wp_status attend(pid_t pid, const sigset_t *signals, wp_process_end *end, wp_error *err)
{
    for (*end = (wp_process_end){ 0 }; !end->ended;) {
        siginfo_t info;
        int number = sigwaitinfo(signals, &info);
        if (number == SIGCHLD)
            WP_TRY(wp_process_wait(pid, 0, end, err));
        else if (number > 0)
            pass_on(pid, &info);
    }
    return WP_OK;
}

/* Slurm ends a job by sending its processes SIGCONT and then, one by one, SIGTERM. A program that
 * tidies up can so exit with 0, and half a pass, before our turn has come. */
static void await_stop_if_woken(void)
{
    sigset_t pending, stops;
    if (sigpending(&pending) != 0 || !sigismember(&pending, SIGCONT) || watched->cancelled)
        return;
    choose_signals(&stops);
    sigdelset(&stops, SIGCHLD);
    for (size_t i = 0; i < WP_COUNT(passing); i++)
        sigdelset(&stops, passing[i]);
    int number = sigtimedwait(&stops, NULL, &(struct timespec){ .tv_sec = STOP_FOLLOWS_WITHIN_S });
    if (number > 0)
        stop(number);
}

wp_status wp_supervise_run(const wp_process_options *options, wp_process_end *end, wp_error *err)
{
    /* While they are blocked, no signal can fall between a check and the start of the program. */
    sigset_t signals, before;
    choose_signals(&signals);
    sigset_t blocked = signals;
    sigaddset(&blocked, SIGCONT);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    pid_t pid;
    wp_status status = wp_context_check(watched, err);
    if (status == WP_OK)
        status = wp_process_start(options, &pid, err);
    if (status == WP_OK)
        status = attend(pid, &signals, end, err);
    if (status == WP_OK)
        await_stop_if_woken();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status == WP_OK ? wp_context_check(watched, err) : status;
}

wp_status wp_supervise_end(wp_status status, const wp_error *err)
{
    if (status == WP_CANCELLED && stopped_by) {
        wp_console_error(err);
        signal(stopped_by, SIG_DFL);
        raise(stopped_by);
    }
    return status;
}
