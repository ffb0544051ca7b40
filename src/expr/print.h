/* Turns nodes back into text, with terms and metrics expanded and no needless brackets. */
#ifndef WP_EXPR_PRINT_H
#define WP_EXPR_PRINT_H

#include "base/out.h"
#include "expr/graph.h"

/* May write something in the node's place, such as its value, and then returns true. */
typedef bool wp_print_hook(void *argument, const wp_node *node, wp_out *out);

/* `hook` may be NULL. */
void wp_formula_print(const wp_node *node, wp_print_hook *hook, void *argument, wp_out *out);

#endif
