/* Starting, awaiting and overhearing other programs. */
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "support/test.h"

static wp_error err;

static void capture_gives_both_streams_and_the_exit_status(void **state)
{
    (void)state;
    wp_arena arena = { 0 };
    const char *argv[] = { "sh",    "-c",  "printf '<%s>' \"$@\"; echo e >&2; exit 3",
                           "sh",    "a b", "",
                           "$HOME", NULL };
    char *text, words[WP_PROCESS_END_BYTES];
    wp_process_end end;
    assert_ok(wp_process_capture(&arena, argv, 60000, &text, &end, &err));
    assert_string_equal(text, "<a b><><$HOME>e\n");
    assert_string_equal(wp_process_describe(end, words), "exited with status 3");
    wp_arena_free(&arena);
}

static void capture_kills_a_program_that_does_not_answer(void **state)
{
    (void)state;
    wp_arena arena = { 0 };
    const char *argv[] = { "sleep", "600", NULL };
    char *text;
    wp_process_end end;
    assert_int_equal(wp_process_capture(&arena, argv, 20, &text, &end, &err), WP_IO);
    assert_contains(err.message, "sleep: no answer within 0.02 s");
    assert_int_equal(end.signal, SIGKILL);
    wp_arena_free(&arena);
}

static void a_setting_replaces_only_its_own_variable(void **state)
{
    (void)state;
    setenv("WP_ONE", "1", 1);
    setenv("WP_ONE_MORE", "2", 1);
    const char *argv[] = { "sh", "-c", "exit $WP_ONE$WP_ONE_MORE", NULL };
    const char *settings[] = { "WP_ONE=4", NULL };
    pid_t pid;
    wp_process_end end;
    assert_ok(wp_process_start(&(wp_process_options){ argv, settings, 0 }, &pid, &err));
    assert_ok(wp_process_wait(pid, WP_PROCESS_NO_TIMEOUT, &end, &err));
    assert_int_equal(end.status, 42);
}

static void waiting_can_time_out_and_then_see_a_signal(void **state)
{
    (void)state;
    const char *argv[] = { "sleep", "600", NULL };
    pid_t pid;
    wp_process_end end;
    assert_ok(wp_process_start(&(wp_process_options){ .argv = argv }, &pid, &err));
    assert_ok(wp_process_wait(pid, 5, &end, &err));
    assert_false(end.ended);
    kill(pid, SIGTERM);
    assert_ok(wp_process_wait(pid, 60000, &end, &err));
    assert_int_equal(end.signal, SIGTERM);
}

static void a_file_that_is_no_program_is_not_handed_to_a_shell(void **state)
{
    (void)state;
    const char *argv[] = { test_file("text", "exit 0\n"), NULL };
    wp_process_options options = { .argv = argv };
    pid_t pid;
    assert_int_equal(wp_process_start(&options, &pid, &err), WP_BAD_INPUT);
    assert_contains(err.message, "not an executable file");
    chmod(argv[0], 0700);
    assert_int_equal(wp_process_start(&options, &pid, &err), WP_IO);
    assert_contains(err.message, "cannot start: Exec format error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capture_gives_both_streams_and_the_exit_status),
        cmocka_unit_test(capture_kills_a_program_that_does_not_answer),
        cmocka_unit_test(a_setting_replaces_only_its_own_variable),
        cmocka_unit_test(waiting_can_time_out_and_then_see_a_signal),
        cmocka_unit_test(a_file_that_is_no_program_is_not_handed_to_a_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
