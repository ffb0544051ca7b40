/* The grammar of formulas and the place of each error. The graph is shared, so two formulas mean
 * the same exactly when they give the same node. */

#include "base/out.h"
#include "base/vec.h"
#include "expr/parse.h"
#include "support/test.h"

static wp_graph *graph;

/* Every name is a counter or a variable. */
static wp_status resolve(wp_parser *parser, wp_reference reference, const wp_node **out,
                         wp_error *err)
{
    wp_node like = { .op = reference.variable ? WP_OP_VARIABLE : WP_OP_INPUT,
                     .name = reference.name,
                     .channel = reference.channel };
    *out = wp_graph_add(parser->graph, like);
    return *out ? WP_OK : wp_fail_memory(err);
}

static const wp_node *parsed(const char *text)
{
    wp_parser parser = { .graph = graph, .channels = true, .resolve = resolve };
    const wp_node *node;
    wp_error err;
    assert_ok(wp_formula_parse(&parser, text, &node, &err));
    return node;
}

static void refused(wp_formula_kind kind, const char *text, size_t offset, const char *message)
{
    wp_parser parser = { .graph = graph, .kind = kind, .resolve = resolve };
    const wp_node *node;
    wp_error err;
    if (wp_formula_parse(&parser, text, &node, &err) != WP_BAD_INPUT)
        fail_msg("'%.80s' was accepted", text);
    assert_contains(err.message, message);
    if (offset != SIZE_MAX && parser.error_offset != offset)
        fail_msg("'%s' is blamed at %zu, not %zu", text, parser.error_offset, offset);
}

static void operators_group_as_in_python(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        /* written, means, does not mean */
        { "x - y - z", "(x - y) - z", "x - (y - z)" },
        { "x / y * z", "(x / y) * z", "x / (y * z)" },
        { "x + y * z", "x + (y * z)", "(x + y) * z" },
        { "x // y % z", "(x // y) % z", "x // (y % z)" },
        { "x ** y ** z", "x ** (y ** z)", "(x ** y) ** z" },
        { "-x ** 2", "-(x ** 2)", "(-x) ** 2" },
        { "x ** -y * z", "(x ** (-y)) * z", "x ** (-y * z)" },
        { "x + 1 < y", "(x + 1) < y", "x + (1 < y)" },
        { "x < y <= z", "(x < y) and (y <= z)", "(x < y) <= z" },
        { "not x < y", "not (x < y)", "(not x) < y" },
        { "x or y and z", "x or (y and z)", "(x or y) and z" },
        { "(x > 0) & (y > 0)", "x > 0 and y > 0", "(x > 0) | (y > 0)" },
        { "x / y if y != 0 else z + 1", "(x / y) if (y != 0) else (z + 1)",
          "(x / y if y != 0 else z) + 1" },
        { "1 if x else 2 if y else 3", "1 if x else (2 if y else 3)",
          "(1 if x else 2) if y else 3" },
        { "MIN(x, y, z)", "MIN(MIN(x, y), z)", "MAX(x, y, z)" },
        { "MEDIAN(x)", "QUANTILE(x, 0.5)", "QUANTILE(x, 0.25)" },
        { "MOD(x, y)", "x % y", "y % x" },
        { "x != None", "KNOWN(x)", "x == None" },
        { "1e3 + .5", "1000\n+\t0.5", "1e-3 + .5" },
        { "x[3]", "x [ 3 ]", "x[c]" },
        { "End_Timestamp - Start_Timestamp", "Duration", "Start_Timestamp - End_Timestamp" },
    };
    for (size_t i = 0; i < WP_COUNT(cases); i++)
        if (parsed(cases[i][0]) != parsed(cases[i][1]) ||
            parsed(cases[i][0]) == parsed(cases[i][2]))
            fail_msg("'%s' is misread", cases[i][0]);
}

static void equal_parts_are_one_node(void **state)
{
    (void)state;
    const wp_node *rate = parsed("hits / (hits + misses)");
    assert_ptr_equal(rate->arg[0], rate->arg[1]->arg[0]);
    assert_ptr_equal(parsed("AVG(100 * (hits + misses))")->arg[0]->arg[1], rate->arg[1]);
    assert_true(rate->arg[1]->id < rate->id);
    assert_ptr_not_equal(parsed("$hits"), parsed("hits"));
}

static void aggregates_and_reductions_close_what_they_hold(void **state)
{
    (void)state;
    assert_false(parsed("SUM(x) / MAX(y)")->per_dispatch);
    assert_true(parsed("MAX(x, 0)")->per_dispatch);
    assert_true(parsed("x - AVG(x)")->per_dispatch);
    assert_true(parsed("AVG(x[c])")->per_channel);
    assert_false(parsed("SUM_CHANNELS(x[c] * c)")->per_channel);
    assert_false(parsed("$x * 2")->measured);
}

static void syntax_errors_point_at_their_cause(void **state)
{
    (void)state;
    refused(WP_FORMULA_ANY, "", 0, "the formula ends");
    refused(WP_FORMULA_ANY, "AVG(SQ_WAVES", 12, "')', but the formula ends");
    refused(WP_FORMULA_ANY, "x + * y", 4, "found '*'");
    refused(WP_FORMULA_ANY, "x y", 2, "expected an operator");
    refused(WP_FORMULA_ANY, "AVG(x ^ 2)", 6, "write ** for a power");
    refused(WP_FORMULA_ANY, "1 if x = 0 else 2", 7, "write ==");
    refused(WP_FORMULA_ANY, "1 if x", 6, "'else'");
    refused(WP_FORMULA_ANY, "x & 4", 2, "joins comparisons");
    refused(WP_FORMULA_ANY, "2 * 1.2.3", 4, "'1.2.3' is not a number");
    refused(WP_FORMULA_ANY, "1e999", 0, "not a number");
    refused(WP_FORMULA_ANY, "x[-1]", 2, "a channel's number");
    refused(WP_FORMULA_ANY, "x × y", 2, "found '×'");
    refused(WP_FORMULA_ANY, "x.mean()", 0, "unknown function 'x.mean'");
}

static void misused_functions_say_how_to_call_them(void **state)
{
    (void)state;
    refused(WP_FORMULA_ANY, "1 + MEDAIN(x)", 4, "did you mean MEDIAN?");
    refused(WP_FORMULA_ANY, "AVG()", 0, "AVG takes (x)");
    refused(WP_FORMULA_ANY, "AVG(x, y)", 0, "AVG takes (x)");
    refused(WP_FORMULA_ANY, "ROUND(x)", 0, "(x, places)");
    refused(WP_FORMULA_ANY, "MOD(x, y, z)", 0, "(a, b)");
    refused(WP_FORMULA_ANY, "QUANTILE(x, 75)", 0, "from 0 to 1");
    refused(WP_FORMULA_ANY, "SUM_CHANNELS(x)", 0, "holds [c]");
}

static void a_formula_must_suit_its_purpose(void **state)
{
    (void)state;
    refused(WP_FORMULA_SCALAR, "AVG(x) / y", 9, "y has a value for each dispatch");
    refused(WP_FORMULA_SCALAR, "MAX(x, 0)", 4, "needs an aggregate");
    refused(WP_FORMULA_SERIES, "x / SUM(x)", 4, "SUM aggregates");
    refused(WP_FORMULA_CONSTANT, "$clock * x", 9, "x is measured");
    refused(WP_FORMULA_SERIES, "SUM_CHANNELS(x[c]) / y[c]", 21, "y has a value for each channel");
}

static void formulas_past_the_limits_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "(", "nested more than" },
        { "-", "nested more than" },
        { "x + ", "operations deep" },
        { "x", "a name of more than" },
    };
    for (size_t i = 0; i < WP_COUNT(cases); i++) {
        wp_out text = { 0 };
        wp_out_repeat(&text, cases[i][0], 100000);
        wp_out_puts(&text, "x");
        require(wp_out_text(&text));
        refused(WP_FORMULA_ANY, text.text, SIZE_MAX, cases[i][1]);
        wp_out_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_group_as_in_python),
        cmocka_unit_test(equal_parts_are_one_node),
        cmocka_unit_test(aggregates_and_reductions_close_what_they_hold),
        cmocka_unit_test(syntax_errors_point_at_their_cause),
        cmocka_unit_test(misused_functions_say_how_to_call_them),
        cmocka_unit_test(a_formula_must_suit_its_purpose),
        cmocka_unit_test(formulas_past_the_limits_are_refused),
    };
    graph = wp_graph_new();
    int failures = graph ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    wp_graph_free(graph);
    return failures;
}
