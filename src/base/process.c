#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/out.h"
#include "base/vec.h"

enum { MOST_CAPTURED_BYTES = 1 << 20, LONGEST_NAP_MS = 50, EXIT_NOT_STARTED = 127 };

static bool is_runnable(const char *path)
{
    return wp_path_is_file(path) && access(path, X_OK) == 0;
}

wp_status wp_process_find(wp_arena *arena, const char *name, const char **path, wp_error *err)
{
    if (strchr(name, '/')) {
        *path = name;
        if (is_runnable(name))
            return WP_OK;
        return wp_fail(err, WP_BAD_INPUT, "%s: %s", name,
                       access(name, F_OK) == 0 ? "not an executable file" : "no such program");
    }
    const char *search = getenv("PATH");
    char *folders = wp_arena_strdup(arena, search ? search : "/usr/bin:/bin");
    if (!folders)
        return wp_fail_memory(err);
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        if (!(*path = wp_path_join(arena, *folder ? folder : ".", name)))
            return wp_fail_memory(err);
        if (is_runnable(*path))
            return WP_OK;
    }
    if (is_runnable(name))
        return wp_fail(err, WP_BAD_INPUT, "%s: not on PATH; did you mean ./%s?", name, name);
    return wp_fail(err, WP_BAD_INPUT, "%s: no such program on PATH", name);
}

wp_status wp_process_self(wp_arena *arena, const char **path, wp_error *err)
{
    char *own = realpath("/proc/self/exe", NULL);
    if (!own)
        return wp_fail_errno(err, "/proc/self/exe");
    *path = wp_arena_strdup(arena, own);
    free(own);
    return *path ? WP_OK : wp_fail_memory(err);
}

static bool is_replaced(const char *variable, const char *const *settings)
{
    for (; settings && *settings; settings++)
        if (strncmp(variable, *settings, strcspn(*settings, "=") + 1) == 0)
            return true;
    return false;
}

static bool make_environment(const char *const *settings, wp_strings *out)
{
    for (char **variable = environ; variable && *variable; variable++)
        if (!is_replaced(*variable, settings) && !WP_PUSH(*out, *variable))
            return false;
    for (; settings && *settings; settings++)
        if (!WP_PUSH(*out, *settings))
            return false;
    return WP_PUSH(*out, NULL);
}

static bool redirect(int output_fd)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(output_fd, STDOUT_FILENO) >= 0 && dup2(output_fd, STDERR_FILENO) >= 0;
}

/* Runs between fork and exec, where only async-signal-safe calls are allowed. It returns only on
 * failure, with errno set. */
static void become(const char *path, const wp_process_options *options,
                   const char *const *environment, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        return;
    if (options->output_fd && !redirect(options->output_fd))
        return;
    /* A signal sent before the exec must not be swallowed by a handler of ours. */
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execve(path, (char *const *)options->argv, (char *const *)environment);
}

/* The exec closes the pipe; if it fails, the child sends its errno. */
static wp_status fork_and_exec(const char *path, const wp_process_options *options,
                               const char *const *environment, pid_t *pid, wp_error *err)
{
    int ends[2], reason = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wp_fail_errno(err, "%s: cannot start", path);
    pid_t parent = getpid();
    if ((*pid = fork()) == 0) {
        become(path, options, environment, parent);
        reason = errno;
        wp_write_all(ends[1], &reason, sizeof reason);
        _exit(EXIT_NOT_STARTED);
    }
    if (*pid < 0)
        reason = errno;
    close(ends[1]);
    if (*pid > 0 && TEMP_FAILURE_RETRY(read(ends[0], &reason, sizeof reason)) > 0)
        TEMP_FAILURE_RETRY(waitpid(*pid, NULL, 0));
    close(ends[0]);
    errno = reason;
    return reason ? wp_fail_errno(err, "%s: cannot start", path) : WP_OK;
}

wp_status wp_process_start(const wp_process_options *options, pid_t *pid, wp_error *err)
{
    wp_arena arena = { 0 };
    wp_strings environment = { 0 };
    const char *path;
    wp_status status = wp_process_find(&arena, options->argv[0], &path, err);
    if (status == WP_OK && !make_environment(options->settings, &environment))
        status = wp_fail_memory(err);
    if (status == WP_OK)
        status = fork_and_exec(path, options, environment.at, pid, err);
    free(environment.at);
    wp_arena_free(&arena);
    return status;
}

double wp_process_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int left_ms(double deadline_s)
{
    double left_s = deadline_s - wp_process_clock_s();
    return left_s > 0 ? (int)(left_s * 1e3) + 1 : 0;
}

wp_status wp_process_wait(pid_t pid, int timeout_ms, wp_process_end *end, wp_error *err)
{
    *end = (wp_process_end){ 0 };
    double deadline_s = wp_process_clock_s() + timeout_ms / 1e3;
    int how, flags = timeout_ms == WP_PROCESS_NO_TIMEOUT ? 0 : WNOHANG;
    for (size_t nap_ms = 1;; nap_ms = wp_min(2 * nap_ms, LONGEST_NAP_MS)) {
        pid_t got = TEMP_FAILURE_RETRY(waitpid(pid, &how, flags));
        if (got < 0)
            return wp_fail_errno(err, "cannot wait for process %ld", (long)pid);
        if (got > 0)
            break;
        if (left_ms(deadline_s) == 0)
            return WP_OK;
        poll(NULL, 0, (int)nap_ms);
    }
    end->ended = true;
    end->signal = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
    end->status = WIFEXITED(how) ? WEXITSTATUS(how) : 0;
    return WP_OK;
}

static void drain(int fd, double deadline_s, wp_out *out)
{
    struct pollfd source = { .fd = fd, .events = POLLIN };
    char bytes[4096];
    while (left_ms(deadline_s) && TEMP_FAILURE_RETRY(poll(&source, 1, left_ms(deadline_s))) > 0) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, bytes, sizeof bytes));
        if (got <= 0)
            return;
        if (out->length < MOST_CAPTURED_BYTES)
            wp_out_write(out, bytes, (size_t)got);
    }
}

wp_status wp_process_capture(wp_arena *arena, const char *const *argv, int timeout_ms, char **text,
                             wp_process_end *end, wp_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wp_fail_errno(err, "%s: cannot start", argv[0]);
    double deadline_s = wp_process_clock_s() + timeout_ms / 1e3;
    pid_t pid;
    wp_out out = { 0 };
    wp_process_options options = { .argv = argv, .output_fd = ends[1] };
    wp_status status = wp_process_start(&options, &pid, err);
    close(ends[1]);
    if (status == WP_OK) {
        drain(ends[0], deadline_s, &out);
        status = wp_process_wait(pid, left_ms(deadline_s), end, err);
    }
    close(ends[0]);
    if (status == WP_OK && !end->ended) {
        kill(pid, SIGKILL);
        wp_process_wait(pid, WP_PROCESS_NO_TIMEOUT, end, err);
        status = wp_fail(err, WP_IO, "%s: no answer within %g s", argv[0], timeout_ms / 1e3);
    }
    const char *printed = wp_out_text(&out);
    if (status == WP_OK && !(printed && (*text = wp_arena_strdup(arena, printed))))
        status = wp_fail_memory(err);
    wp_out_free(&out);
    return status;
}

const char *wp_process_describe(wp_process_end end, char out[WP_PROCESS_END_BYTES])
{
    if (end.signal)
        snprintf(out, WP_PROCESS_END_BYTES, "was killed by signal %d (%s)", end.signal,
                 strsignal(end.signal));
    else
        snprintf(out, WP_PROCESS_END_BYTES, "exited with status %d", end.status);
    return out;
}
