#include <math.h>
#include <string.h>

#include "base/out.h"
#include "run/group.h"
#include "support/runs.h"
#include "support/test.h"

static wp_context context;
static wp_run *run;
static wp_error err;

/* By time: gemm<float> 0, copy 1, gemm<half> 2. */
static int set_up(void **state)
{
    (void)state;
    wp_context_init(&context, 1, 0);
    run = test_run_new(&context);
    test_run_dispatch(run, "copy", 64, 10);
    test_run_dispatch(run, "gemm<float>", 64, 100);
    test_run_dispatch(run, "copy", 128, 30);
    test_run_dispatch(run, "gemm<half>", 64, 5);
    test_run_dispatch(run, "gemm<float>", 64, NAN);
    test_run_dispatch(run, "copy", 64, 11);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    wp_run_free(run);
    return 0;
}

static wp_strings one(const char **word)
{
    return (wp_strings){ word, *word != NULL, 1 };
}

/* `expected` is the selected ids, or part of the message. */
static void expect(const char *kernel, const char *dispatch, const char *launch, wp_status status,
                   const char *expected)
{
    wp_filter filter = { one(&kernel), one(&dispatch), .launches = one(&launch) };
    wp_selection selection;
    assert_int_equal(wp_run_select(run, &filter, &selection, &err), status);
    wp_out ids = { 0 };
    for (size_t i = 0; i < selection.count; i++)
        wp_out_printf(&ids, "%u", selection.dispatches[i]);
    if (status == WP_OK)
        assert_string_equal(wp_out_text(&ids), expected);
    else
        assert_contains(err.message, expected);
    wp_out_free(&ids);
    wp_selection_free(&selection);
}

static void kernels_are_picked_by_index_name_or_pattern(void **state)
{
    (void)state;
    expect("1", NULL, NULL, WP_OK, "025");
    expect("gemm<half>", NULL, NULL, WP_OK, "3");
    expect("gemm", NULL, NULL, WP_OK, "134");
    expect("^copy$|half", NULL, NULL, WP_OK, "0235");
    expect("*mm*fl?at", NULL, NULL, WP_OK, "14");
    expect("paste", NULL, NULL, WP_BAD_INPUT, "[0] gemm<float>; [1] copy; [2] gemm<half>");
    expect("3", NULL, NULL, WP_BAD_INPUT, "no kernel has the index '3'");
    expect("-1", NULL, NULL, WP_BAD_USAGE, "from 0");
}

static void dispatches_are_picked_by_id_range_or_bound(void **state)
{
    (void)state;
    expect(NULL, "1,1,3-4", NULL, WP_OK, "134");
    expect(NULL, "> 3", NULL, WP_OK, "45");
    expect(NULL, "<=1", NULL, WP_OK, "01");
    expect(NULL, NULL, "2", WP_OK, "24");
    expect(NULL, "6", NULL, WP_BAD_INPUT, "its ids are 0-5");
    expect(NULL, "<0", NULL, WP_BAD_INPUT, "no dispatch id matches '<0'");
    expect(NULL, "4-2", NULL, WP_BAD_USAGE, "rising ranges");
    expect(NULL, "-1", NULL, WP_BAD_USAGE, "not '-1'");
}

static void filters_intersect_and_indices_do_not_shift(void **state)
{
    (void)state;
    expect("2", "3", NULL, WP_OK, "3");
    expect("0", "3", NULL, WP_BAD_INPUT, "none passes them all");
}

static void kernel_times_leave_out_dispatches_without_a_duration(void **state)
{
    (void)state;
    wp_selection all;
    assert_ok(wp_run_select(run, NULL, &all, &err));
    assert_true(all.kernels[0].count == 2 && all.kernels[0].timed == 1);
    assert_near(all.kernels[0].mean_ns, 100);
    assert_near(all.kernels[1].median_ns, 11);
    assert_near(all.kernels[1].percent, 100.0 * 51 / 156);
    wp_selection_free(&all);
}

static void shapes_come_by_falling_time_within_their_kernel(void **state)
{
    (void)state;
    wp_selection all;
    wp_groups groups;
    assert_ok(wp_run_select(run, NULL, &all, &err));
    assert_ok(wp_selection_group(&all, WP_BY_SHAPE, &groups, &err));
    static const double totals[] = { 100, 30, 21, 5 };
    assert_int_equal(groups.n, WP_COUNT(totals));
    for (size_t i = 0; i < WP_COUNT(totals); i++)
        assert_near(groups.at[i].total_ns, totals[i]);
    assert_true(groups.at[2].dispatches[0] == 0 && groups.at[2].dispatches[1] == 5);
    wp_groups_free(&groups);
    wp_selection_free(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_picked_by_index_name_or_pattern),
        cmocka_unit_test(dispatches_are_picked_by_id_range_or_bound),
        cmocka_unit_test(filters_intersect_and_indices_do_not_shift),
        cmocka_unit_test(kernel_times_leave_out_dispatches_without_a_duration),
        cmocka_unit_test(shapes_come_by_falling_time_within_their_kernel),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
