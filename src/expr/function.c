#include "expr/function.h"

#include "base/names.h"
#include "expr/parse.h"

static const wp_function functions[] = {
    { "AVG", .with_one = WP_OP_AVG, .usage = "(x)" },
    { "MIN", WP_OP_MIN, WP_OP_SMALLER, .chains = true, .usage = "(x) or (a, b, ...)" },
    { "MAX", WP_OP_MAX, WP_OP_LARGER, .chains = true, .usage = "(x) or (a, b, ...)" },
    { "SUM", .with_one = WP_OP_SUM, .usage = "(x)" },
    { "COUNT", .with_one = WP_OP_COUNT, .usage = "(x)" },
    { "STD", .with_one = WP_OP_STD, .usage = "(x)" },
    { "MEDIAN", .with_one = WP_OP_QUANTILE, .usage = "(x)", .number = 0.5 },
    { "QUANTILE", .with_two = WP_OP_QUANTILE, .usage = "(x, q), with q a number from 0 to 1" },
    { "POOL", .with_one = WP_OP_POOL, .usage = "(x)" },
    { "ROUND", .with_two = WP_OP_ROUND, .usage = "(x, places)" },
    { "TO_INT", .with_one = WP_OP_TO_INT, .usage = "(x)" },
    { "FLOOR", .with_one = WP_OP_FLOOR, .usage = "(x)" },
    { "CEIL", .with_one = WP_OP_CEIL, .usage = "(x)" },
    { "ABS", .with_one = WP_OP_ABS, .usage = "(x)" },
    { "SQRT", .with_one = WP_OP_SQRT, .usage = "(x)" },
    { "MOD", .with_two = WP_OP_MOD, .usage = "(a, b)" },
    { "CONCAT", .with_two = WP_OP_CONCAT, .usage = "(a, b)" },
    { "KNOWN", .with_one = WP_OP_KNOWN, .usage = "(x)" },
    { "COALESCE", .with_two = WP_OP_COALESCE, .chains = true, .usage = "(a, b, ...)" },
    { "AT_LEAST", .with_two = WP_OP_AT_LEAST, .usage = "(x, limit)" },
    { "AT_MOST", .with_two = WP_OP_AT_MOST, .usage = "(x, limit)" },
    { "NOISE_CLAMP", .with_two = WP_OP_AT_LEAST, .usage = "(x, scale)", .at_zero = true },
    { "SUM_CHANNELS", .with_one = WP_OP_SUM_CHANNELS, .usage = "(x), where x holds [c]" },
    { "MIN_CHANNELS", .with_one = WP_OP_MIN_CHANNELS, .usage = "(x), where x holds [c]" },
    { "MAX_CHANNELS", .with_one = WP_OP_MAX_CHANNELS, .usage = "(x), where x holds [c]" },
    { "STD_CHANNELS", .with_one = WP_OP_STD_CHANNELS, .usage = "(x), where x holds [c]" },
};

const wp_function *wp_function_find(wp_token name)
{
    for (size_t i = 0; i < WP_COUNT(functions); i++)
        if (wp_token_is(name, functions[i].name))
            return &functions[i];
    return NULL;
}

const char *wp_function_name(wp_op op)
{
    size_t i = 0;
    while (i + 1 < WP_COUNT(functions) && functions[i].with_one != op &&
           functions[i].with_two != op)
        i++;
    return functions[i].name;
}

wp_status wp_function_fail_unknown(const char *name, wp_error *err)
{
    wp_names names = { 0 };
    bool complete = true;
    for (size_t i = 0; i < WP_COUNT(functions); i++)
        complete &= wp_names_add(&names, functions[i].name) != WP_NONE;
    const char *near = wp_names_nearest(&names, name);
    if (near)
        wp_error_set(err, "unknown function '%s'; did you mean %s?", name, near);
    else
        wp_error_set(err, "unknown function '%s'; docs/formulas.md lists them", name);
    wp_names_free(&names);
    return complete ? WP_BAD_INPUT : wp_fail_memory(err);
}

bool wp_formula_mentions_aggregate(const char *text)
{
    for (wp_token token = wp_token_at(text); token.length; token = wp_token_after(token)) {
        const wp_function *function = wp_function_find(token);
        if (function && wp_token_is(wp_token_after(token), "(") &&
            (wp_op_is_aggregate(function->with_one) || wp_op_is_aggregate(function->with_two)))
            return true;
    }
    return false;
}
