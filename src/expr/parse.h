/* Turns the text of a formula into nodes, and checks that it suits its purpose. What names mean is
 * up to the caller. docs/formulas.md describes the language. */
#ifndef WP_EXPR_PARSE_H
#define WP_EXPR_PARSE_H

#include <stddef.h>

#include "expr/graph.h"

/* These bound the recursion and the work of anything that walks a formula as a tree. */
enum {
    WP_FORMULA_MAX_NESTING = 200, /* brackets, operators, and terms within terms */
    WP_FORMULA_MAX_HEIGHT = 1000,
    WP_FORMULA_MAX_SIZE = 50000, /* nodes, with terms and metrics expanded */
    WP_FORMULA_MAX_NAME = 127,
    WP_FORMULA_MAX_CHANNEL = 65535,
};

typedef enum {
    WP_FORMULA_ANY,
    WP_FORMULA_SERIES,   /* a value for each dispatch: no aggregate */
    WP_FORMULA_SCALAR,   /* one value: every input is inside an aggregate */
    WP_FORMULA_CONSTANT, /* numbers and variables alone */
} wp_formula_kind;

/* A name as a formula uses it. */
typedef struct {
    const char *name; /* without the $ */
    bool variable;
    int32_t channel; /* what the brackets after it say, or WP_NO_CHANNEL */
} wp_reference;

typedef struct wp_parser {
    wp_graph *graph;
    wp_formula_kind kind;
    bool channels; /* `c` may stand outside a reduction over channels */

    /* It may parse another formula, with a parser that starts at this one's `nesting`. */
    wp_status (*resolve)(struct wp_parser *parser, wp_reference reference, const wp_node **out,
                         wp_error *err);
    void *argument;
    unsigned nesting;

    size_t error_offset; /* after a failure: where in the text; the message names no place */
} wp_parser;

wp_status wp_formula_parse(wp_parser *parser, const char *text, const wp_node **out, wp_error *err);

/* True if a formula can refer to something by this name. */
bool wp_formula_is_name(const char *text);

/* True if the text calls an aggregate, whether or not it is a sound formula. */
bool wp_formula_mentions_aggregate(const char *text);

#endif
