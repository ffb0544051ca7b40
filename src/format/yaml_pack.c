/* A node is its kind and quoting, its line and its column; then its text with a NUL, or its count
 * and its items. Numbers take seven bits a byte, lowest first. */
#include "format/yaml_pack.h"

#include <string.h>

static size_t item_count(const wp_yaml *node)
{
    return (size_t)node->count * (node->kind == WP_YAML_MAP ? 2 : 1);
}

static void put_number(wp_out *out, uint32_t number)
{
    for (; number > 0x7F; number >>= 7)
        wp_out_putc(out, (char)(number | 0x80));
    wp_out_putc(out, (char)number);
}

static uint32_t take_number(const char **bytes)
{
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*(*bytes)++;
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

void wp_yaml_pack(wp_out *out, const wp_yaml *node)
{
    put_number(out, 2 * node->kind + node->quoted);
    put_number(out, node->line);
    put_number(out, node->column);
    if (node->kind <= WP_YAML_SCALAR) {
        wp_out_write(out, node->text, strlen(node->text) + 1);
        return;
    }
    put_number(out, node->count);
    for (size_t i = 0; i < item_count(node); i++)
        wp_yaml_pack(out, &node->items[i]);
}

static bool unpack(wp_arena *arena, const wp_yaml_source *source, const char **bytes, wp_yaml *node)
{
    uint32_t head = take_number(bytes);
    *node = (wp_yaml){ source, "", .kind = (uint8_t)(head / 2), .quoted = head % 2 };
    node->line = take_number(bytes);
    node->column = take_number(bytes);
    if (node->kind <= WP_YAML_SCALAR) {
        node->text = *bytes;
        *bytes += strlen(*bytes) + 1;
        return true;
    }
    node->count = take_number(bytes);
    wp_yaml *items = wp_arena_alloc(arena, item_count(node), sizeof *items);
    node->items = items;
    for (size_t i = 0; items && i < item_count(node); i++)
        if (!unpack(arena, source, bytes, &items[i]))
            return false;
    return items != NULL;
}

const wp_yaml *wp_yaml_unpack(wp_arena *arena, wp_yaml_source source, const char *bytes)
{
    const wp_yaml_source *kept = wp_arena_copy(arena, &source, 1, sizeof source);
    wp_yaml *root = wp_arena_alloc(arena, 1, sizeof *root);
    return kept && root && unpack(arena, kept, &bytes, root) ? root : NULL;
}
