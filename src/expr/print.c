#include "expr/print.h"

#include <math.h>

#include "base/vec.h"
#include "expr/function.h"

enum { CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM };

static const struct {
    const char *text;
    int strength;
} infixes[] = {
    [WP_OP_ADD] = { "+", SUM },
    [WP_OP_SUBTRACT] = { "-", SUM },
    [WP_OP_MULTIPLY] = { "*", PRODUCT },
    [WP_OP_DIVIDE] = { "/", PRODUCT },
    [WP_OP_FLOOR_DIVIDE] = { "//", PRODUCT },
    [WP_OP_POWER] = { "**", POWER },
    [WP_OP_LESS] = { "<", COMPARISON },
    [WP_OP_LESS_EQUAL] = { "<=", COMPARISON },
    [WP_OP_GREATER] = { ">", COMPARISON },
    [WP_OP_GREATER_EQUAL] = { ">=", COMPARISON },
    [WP_OP_EQUAL] = { "==", COMPARISON },
    [WP_OP_NOT_EQUAL] = { "!=", COMPARISON },
    [WP_OP_AND] = { "and", AND },
    [WP_OP_OR] = { "or", OR },
};

typedef struct {
    wp_print_hook *hook;
    void *argument;
    wp_out *out;
} printer;

static void print(const printer *p, const wp_node *node, int least);

static int strength_of(const wp_node *node)
{
    if (node->op < WP_COUNT(infixes) && infixes[node->op].text)
        return infixes[node->op].strength;
    return node->op == WP_OP_IF       ? CONDITIONAL
           : node->op == WP_OP_NOT    ? NOT
           : node->op == WP_OP_NEGATE ? SIGN
                                      : ATOM;
}

static void print_leaf(const wp_node *node, wp_out *out)
{
    if (node->op == WP_OP_NUMBER && !isnan(node->number))
        wp_out_number(out, node->number);
    else if (node->op == WP_OP_NUMBER || node->op == WP_OP_CHANNEL)
        wp_out_puts(out, node->op == WP_OP_NUMBER ? "None" : "c");
    else
        wp_out_printf(out, "%s%s", node->op == WP_OP_VARIABLE ? "$" : "", node->name);
    if (node->op == WP_OP_INPUT && node->channel == WP_EACH_CHANNEL)
        wp_out_puts(out, "[c]");
    else if (node->op == WP_OP_INPUT && node->channel != WP_NO_CHANNEL)
        wp_out_printf(out, "[%d]", (int)node->channel);
}

static void print_call(const printer *p, const wp_node *node)
{
    wp_out_printf(p->out, "%s(",
                  node->op == WP_OP_QUANTILE ? "QUANTILE" : wp_function_name(node->op));
    print(p, node->arg[0], CONDITIONAL);
    if (node->op == WP_OP_QUANTILE || node->arg[1])
        wp_out_puts(p->out, ", ");
    if (node->op == WP_OP_QUANTILE)
        wp_out_number(p->out, node->number);
    else if (node->arg[1])
        print(p, node->arg[1], CONDITIONAL);
    wp_out_putc(p->out, ')');
}

static void print_operator(const printer *p, const wp_node *node, int strength)
{
    if (strength == CONDITIONAL) {
        print(p, node->arg[1], OR);
        wp_out_puts(p->out, " if ");
        print(p, node->arg[0], OR);
        wp_out_puts(p->out, " else ");
        print(p, node->arg[2], CONDITIONAL);
    } else if (strength == NOT || strength == SIGN) {
        wp_out_puts(p->out, strength == NOT ? "not " : "-");
        print(p, node->arg[0], strength);
    } else {
        print(p, node->arg[0], strength + (strength == POWER || strength == COMPARISON));
        wp_out_printf(p->out, " %s ", infixes[node->op].text);
        print(p, node->arg[1], strength + 1);
    }
}

static void print(const printer *p, const wp_node *node, int least)
{
    int strength = strength_of(node);
    if (p->hook && p->hook(p->argument, node, p->out))
        return;
    if (node->op == WP_OP_METRIC) {
        print(p, node->arg[0], least);
    } else if (!node->arg[0]) {
        print_leaf(node, p->out);
    } else if (strength == ATOM) {
        print_call(p, node);
    } else {
        wp_out_puts(p->out, strength < least ? "(" : "");
        print_operator(p, node, strength);
        wp_out_puts(p->out, strength < least ? ")" : "");
    }
}

void wp_formula_print(const wp_node *node, wp_print_hook *hook, void *argument, wp_out *out)
{
    print(&(printer){ hook, argument, out }, node, CONDITIONAL);
}
