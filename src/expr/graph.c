/* Interning. A node's identity is a padding-free record of its fields, with numbers in place of
 * pointers, and the hash table's number for that record is the node's id. */
#include "expr/graph.h"

#include <math.h>

#include "base/names.h"

struct wp_graph {
    wp_names identities, names;
    WP_VEC(const wp_node *) nodes;
    wp_arena arena;
};

typedef struct {
    double number;
    uint32_t op, name, arg[3];
    int32_t channel;
} identity;

wp_graph *wp_graph_new(void)
{
    return calloc(1, sizeof(wp_graph));
}

void wp_graph_free(wp_graph *graph)
{
    if (!graph)
        return;
    wp_names_free(&graph->identities);
    wp_names_free(&graph->names);
    free(graph->nodes.at);
    wp_arena_free(&graph->arena);
    free(graph);
}

static void derive_properties(wp_node *node)
{
    node->per_dispatch = node->op == WP_OP_INPUT;
    node->per_channel = node->op == WP_OP_CHANNEL || node->channel == WP_EACH_CHANNEL;
    node->aggregated = wp_op_is_aggregate(node->op);
    node->measured = node->op == WP_OP_INPUT;
    node->height = 1;
    node->size = 1;
    for (size_t i = 0; i < WP_COUNT(node->arg) && node->arg[i]; i++) {
        const wp_node *arg = node->arg[i];
        node->per_dispatch |= arg->per_dispatch;
        node->per_channel |= arg->per_channel;
        node->aggregated |= arg->aggregated;
        node->measured |= arg->measured;
        node->height = (uint32_t)wp_max(node->height, (size_t)arg->height + 1);
        node->size = (uint32_t)wp_min((size_t)node->size + arg->size, UINT32_MAX);
    }
    if (node->op == WP_OP_METRIC || wp_op_is_aggregate(node->op))
        node->per_dispatch = false;
    if (wp_op_is_over_channels(node->op))
        node->per_channel = false;
}

const wp_node *wp_graph_add(wp_graph *graph, wp_node like)
{
    if (like.op != WP_OP_INPUT)
        like.channel = WP_NO_CHANNEL;
    identity key = { .number = isnan(like.number) ? NAN : like.number,
                     .op = like.op,
                     .name = like.name ? wp_names_add(&graph->names, like.name) : WP_NONE,
                     .channel = like.channel };
    if (like.name && key.name == WP_NONE)
        return NULL;
    for (size_t i = 0; i < WP_COUNT(like.arg); i++)
        key.arg[i] = like.arg[i] ? like.arg[i]->id : WP_NONE;

    like.id = wp_names_find_bytes(&graph->identities, &key, sizeof key);
    if (like.id != WP_NONE)
        return graph->nodes.at[like.id];

    /* The identity is added last, so that a failure leaves the graph whole. */
    like.id = (uint32_t)graph->nodes.n;
    like.name = like.name ? wp_names_text(&graph->names, key.name) : NULL;
    derive_properties(&like);
    const wp_node *node = wp_arena_copy(&graph->arena, &like, 1, sizeof like);
    if (!node || !WP_RESERVE(graph->nodes, graph->nodes.n + 1) ||
        wp_names_add_bytes(&graph->identities, &key, sizeof key) == WP_NONE)
        return NULL;
    graph->nodes.at[graph->nodes.n++] = node;
    return node;
}
