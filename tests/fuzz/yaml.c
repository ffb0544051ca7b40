/* Any bytes as YAML. They give a message, or a tree within the limits that can be walked. */
#include "format/yaml.h"

#include <stdlib.h>
#include <string.h>

static size_t walk(const wp_yaml *node, size_t depth)
{
    if (depth > WP_YAML_MAX_DEPTH || !node->text)
        abort();
    if (node->kind == WP_YAML_SCALAR) {
        wp_error err;
        double number;
        unsigned whole, line, column;
        bool truth;
        (void)wp_yaml_number(node, &number, &err);
        (void)wp_yaml_whole(node, &whole, &err);
        (void)wp_yaml_bool(node, &truth, &err);
        wp_yaml_locate(node, strlen(node->text), &line, &column);
        if (line < node->line)
            abort();
    }
    size_t nodes = 1, items = node->kind == WP_YAML_MAP ? 2 * (size_t)node->count : node->count;
    for (size_t i = 0; i < items; i++)
        nodes += walk(&node->items[i], depth + 1);
    return nodes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wp_arena arena = { 0 };
    wp_error err = { "" };
    const wp_yaml *root;
    wp_status status = wp_yaml_parse(&arena, "input.yaml", (const char *)data, size, &root, &err);
    if (status == WP_OK ? walk(root, 0) > WP_YAML_MAX_NODES : !*err.message)
        abort();
    wp_arena_free(&arena);
    return 0;
}
