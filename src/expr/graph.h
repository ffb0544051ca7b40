/* Formulas as one shared graph. Nodes are immutable and interned, so equal sub-expressions are
 * the same pointer, and a node's arguments have lower ids than the node. docs/formulas.md
 * describes the language.
 *
 * A node is a scalar or has a value for each dispatch. Aggregates turn the second kind into the
 * first. NaN stands for a missing value, and spreads through every operator unless noted. */
#ifndef WP_EXPR_GRAPH_H
#define WP_EXPR_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef enum {
    /* Leaves. */
    WP_OP_NUMBER,   /* `number`; None is NaN */
    WP_OP_INPUT,    /* counter or launch column `name`, at `channel` */
    WP_OP_VARIABLE, /* $`name`: a device fact, a constant of the architecture, or $denom */
    WP_OP_CHANNEL,  /* `c` as a number */

    /* Another metric: `name` is its key and arg[0] its formula, not normalised. Inside an
     * aggregate or a metric it is that formula; elsewhere it is the metric's average. */
    WP_OP_METRIC,

    /* Dispatch by dispatch. Comparisons and logic give 1 or 0. */
    WP_OP_NEGATE,
    WP_OP_NOT,
    WP_OP_ABS,
    WP_OP_SQRT,
    WP_OP_FLOOR,
    WP_OP_CEIL,
    WP_OP_TO_INT,
    WP_OP_KNOWN, /* 1 if arg[0] has a value, else 0; `x != None` is this */
    WP_OP_ADD,
    WP_OP_SUBTRACT,
    WP_OP_MULTIPLY,
    WP_OP_DIVIDE, /* a zero divisor gives a missing value */
    WP_OP_FLOOR_DIVIDE,
    WP_OP_MOD,
    WP_OP_POWER,
    WP_OP_ROUND, /* to arg[1] places, half to even */
    WP_OP_LESS,
    WP_OP_LESS_EQUAL,
    WP_OP_GREATER,
    WP_OP_GREATER_EQUAL,
    WP_OP_EQUAL,
    WP_OP_NOT_EQUAL,
    WP_OP_AND,      /* 0 if either side is 0, even when the other is missing */
    WP_OP_OR,       /* 1 if either side is true, even when the other is missing */
    WP_OP_SMALLER,  /* MIN(a, b) */
    WP_OP_LARGER,   /* MAX(a, b) */
    WP_OP_AT_LEAST, /* AT_LEAST(x, limit): MAX, but the value is marked when the limit acts */
    WP_OP_AT_MOST,
    WP_OP_COALESCE, /* arg[0], or arg[1] where that is missing */
    WP_OP_CONCAT,   /* the digits of two whole numbers side by side: text, until TO_INT reads it */
    WP_OP_IF,       /* arg[1] if arg[0] else arg[2]; missing where arg[0] is */

    /* Over the L2 channels: arg[0] for c = 0 to $total_l2_chan - 1. The sum needs every channel;
     * the others pass over channels without a value. */
    WP_OP_SUM_CHANNELS,
    WP_OP_MIN_CHANNELS,
    WP_OP_MAX_CHANNELS,
    WP_OP_STD_CHANNELS,

    /* Aggregates over the dispatches that have a value. */
    WP_OP_POOL, /* arg[0] evaluated once, on the mean of each input */
    WP_OP_AVG,
    WP_OP_SUM,
    WP_OP_COUNT,
    WP_OP_MIN,
    WP_OP_MAX,
    WP_OP_STD,
    WP_OP_QUANTILE, /* at `number`; MEDIAN is 0.5 */
} wp_op;

enum {
    WP_NO_CHANNEL = -1,   /* NAME */
    WP_EACH_CHANNEL = -2, /* NAME[c] */
};

typedef struct wp_node {
    wp_op op;
    uint32_t id; /* dense within the graph */
    int32_t channel;
    bool per_dispatch; /* it has an input outside any aggregate and any WP_OP_METRIC */
    bool per_channel;  /* it has a `c` outside any reduction over channels, through metrics too */
    bool aggregated;   /* it holds an aggregate */
    bool measured;     /* it holds an input, through aggregates and metrics too */
    uint32_t height;   /* of the tree below it: how deep a recursive walk goes */
    uint32_t size;     /* of that tree, with shared nodes counted each time; it saturates */
    double number;
    const char *name;
    const struct wp_node *arg[3]; /* NULL past the last */
} wp_node;

typedef struct wp_graph wp_graph;

static inline bool wp_op_is_aggregate(wp_op op)
{
    return op >= WP_OP_POOL;
}

static inline bool wp_op_is_over_channels(wp_op op)
{
    return op >= WP_OP_SUM_CHANNELS && op <= WP_OP_STD_CHANNELS;
}

wp_graph *wp_graph_new(void);
void wp_graph_free(wp_graph *graph);

/* Returns the node with the op, channel, number, name and arguments of `like`, adding it if it is
 * new; NULL when memory runs out. The name is copied. Only an input has a channel, and
 * the arguments must be of this graph. */
const wp_node *wp_graph_add(wp_graph *graph, wp_node like);

#endif
