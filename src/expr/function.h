/* The functions of the formula language. */
#ifndef WP_EXPR_FUNCTION_H
#define WP_EXPR_FUNCTION_H

#include "expr/graph.h"
#include "expr/token.h"

typedef struct {
    const char *name;
    wp_op with_one, with_two; /* by the number of arguments; WP_OP_NUMBER where that is wrong */
    bool chains;              /* f(a, b, c) is f(f(a, b), c) */
    bool at_zero;             /* the second argument is parsed, and 0 takes its place */
    const char *usage;
    double number; /* for the node */
} wp_function;

/* NULL if there is none of that name. */
const wp_function *wp_function_find(wp_token name);

/* The name of the first function that gives this operator. */
const char *wp_function_name(wp_op op);

/* Fails, suggesting the nearest function. */
wp_status wp_function_fail_unknown(const char *name, wp_error *err);

#endif
