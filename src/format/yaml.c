/* Builds the tree from libyaml's events. Finished nodes wait on a stack until their list or map
 * ends and moves them into the arena. An alias copies one node and shares its items, so it costs
 * little here; it is counted in full all the same, because whoever walks the tree pays for it. */
#include "format/yaml.h"

#include <string.h>
#include <yaml.h>

#include "base/file.h"
#include "base/names.h"

typedef struct {
    wp_yaml node;
    size_t size, height; /* with aliases expanded */
} subtree;

typedef struct {
    yaml_parser_t parser;
    wp_arena *arena;
    const wp_yaml_source *source;
    WP_VEC(wp_yaml) stack;
    wp_names anchor_names;
    WP_VEC(subtree) anchors;
    size_t nodes;
    bool loose; /* see wp_yaml_read_loosely */
    wp_error *err;
} reader;

static wp_yaml node_at(const reader *r, yaml_mark_t mark)
{
    return (wp_yaml){ .source = r->source,
                      .text = "",
                      .line = (uint32_t)mark.line + 1,
                      .column = (uint32_t)mark.column + 1 };
}

static wp_status next_event(reader *r, yaml_event_t *event)
{
    if (yaml_parser_parse(&r->parser, event))
        return WP_OK;
    if (r->parser.error == YAML_MEMORY_ERROR || !r->parser.problem)
        return wp_fail_memory(r->err);
    if (r->parser.error == YAML_READER_ERROR)
        return wp_fail(r->err, WP_BAD_INPUT, "%s: byte %zu: %s; save the file as UTF-8 text",
                       r->source->file, r->parser.problem_offset + 1, r->parser.problem);
    wp_yaml place = node_at(r, r->parser.problem_mark);
    if (!r->parser.context)
        return wp_yaml_fail(&place, r->err, "not valid YAML: %s", r->parser.problem);
    return wp_yaml_fail(
        &place, r->err, "not valid YAML: %s, %s that starts on line %zu%s", r->parser.problem,
        r->parser.context, r->parser.context_mark.line + 1,
        strstr(r->parser.problem, "cannot start any token")
            ? "; indent with spaces, not tabs, and quote text that starts with `, @ or %"
            : "");
}

static wp_status read_scalar(reader *r, const yaml_event_t *event, wp_yaml *node)
{
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length)
        return wp_yaml_fail(node, r->err, "text may not hold a NUL character");
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool null = !*text || !strcmp(text, "~") || !strcmp(text, "null") || !strcmp(text, "Null") ||
                !strcmp(text, "NULL");
    node->kind = null && !node->quoted ? WP_YAML_NULL : WP_YAML_SCALAR;
    node->text = wp_arena_strdup(r->arena, text);
    return node->text ? WP_OK : wp_fail_memory(r->err);
}

static bool is_merge_key(const wp_yaml *key)
{
    return !key->quoted && !strcmp(key->text, "<<");
}

static wp_status note_keys(reader *r, size_t first, wp_names *keys)
{
    size_t kept = first;
    for (size_t i = first; i < r->stack.n; i += 2) {
        wp_yaml key = r->stack.at[i], value = r->stack.at[i + 1];
        if (key.kind > WP_YAML_SCALAR)
            return wp_yaml_fail(&key, r->err, "a key must be text; put it in quotes");
        uint32_t number = wp_names_add(keys, key.text);
        if (number == WP_NONE)
            return wp_fail_memory(r->err);
        wp_yaml *pair = &r->stack.at[first + 2 * (size_t)number];
        if (pair == &r->stack.at[kept])
            kept += 2;
        else if (!r->loose || pair[1].kind > WP_YAML_SCALAR)
            return wp_yaml_fail(&key, r->err, "'%s' is given twice; the first is on line %u",
                                key.text, pair->line);
        pair[0] = key;
        pair[1] = value;
    }
    r->stack.n = kept;
    return WP_OK;
}

/* Adds the pairs of `from` whose keys the map on the stack lacks. */
static wp_status merge_map(reader *r, const wp_yaml *from, wp_names *keys)
{
    WP_TRY(wp_yaml_expect(from, WP_YAML_MAP, "what << merges", r->err));
    for (size_t i = 0; i < from->count; i++) {
        const wp_yaml *key = wp_yaml_key(from, i);
        if (wp_names_find(keys, key->text) != WP_NONE)
            continue;
        if (wp_names_add(keys, key->text) == WP_NONE || !WP_PUSH(r->stack, *key) ||
            !WP_PUSH(r->stack, *wp_yaml_value(from, i)))
            return wp_fail_memory(r->err);
    }
    return WP_OK;
}

static wp_status resolve_merge(reader *r, size_t first, wp_names *keys)
{
    size_t at = first;
    while (at < r->stack.n && !is_merge_key(&r->stack.at[at]))
        at += 2;
    if (at == r->stack.n)
        return WP_OK;
    wp_yaml from = r->stack.at[at + 1];
    r->stack.n -= 2;
    memmove(r->stack.at + at, r->stack.at + at + 2, (r->stack.n - at) * sizeof *r->stack.at);
    if (from.kind != WP_YAML_LIST)
        return merge_map(r, &from, keys);
    for (size_t i = 0; i < from.count; i++)
        WP_TRY(merge_map(r, &from.items[i], keys));
    return WP_OK;
}

static wp_status finish_map(reader *r, size_t first)
{
    wp_names keys = { 0 };
    wp_status status = note_keys(r, first, &keys);
    if (status == WP_OK)
        status = resolve_merge(r, first, &keys);
    wp_names_free(&keys);
    return status;
}

static wp_status read_node(reader *r, const yaml_event_t *event, size_t depth, subtree *out);

static wp_status read_items(reader *r, size_t depth, subtree *out)
{
    size_t first = r->stack.n;
    for (;;) {
        yaml_event_t event;
        WP_TRY(next_event(r, &event));
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        subtree item;
        wp_status status = read_node(r, &event, depth + 1, &item);
        yaml_event_delete(&event);
        WP_TRY(status);
        out->height = wp_max(out->height, item.height + 1);
        if (!WP_PUSH(r->stack, item.node))
            return wp_fail_memory(r->err);
    }
    if (out->node.kind == WP_YAML_MAP)
        WP_TRY(finish_map(r, first));
    size_t count = r->stack.n - first;
    r->stack.n = first;
    out->node.count = (uint32_t)(out->node.kind == WP_YAML_MAP ? count / 2 : count);
    if (count == 0)
        return WP_OK;
    out->node.items = wp_arena_copy(r->arena, r->stack.at + first, count, sizeof(wp_yaml));
    return out->node.items ? WP_OK : wp_fail_memory(r->err);
}

static wp_status keep_anchor(reader *r, const yaml_char_t *name, const subtree *tree)
{
    uint32_t number = wp_names_add(&r->anchor_names, (const char *)name);
    if (number == WP_NONE || (number == r->anchors.n && !WP_PUSH(r->anchors, *tree)))
        return wp_fail_memory(r->err);
    r->anchors.at[number] = *tree;
    return WP_OK;
}

static wp_status read_node(reader *r, const yaml_event_t *event, size_t depth, subtree *out)
{
    const wp_yaml place = node_at(r, event->start_mark);
    *out = (subtree){ .node = place, .size = 1 };
    if (event->type == YAML_ALIAS_EVENT) {
        const char *name = (const char *)event->data.alias.anchor;
        uint32_t number = wp_names_find(&r->anchor_names, name);
        if (number == WP_NONE)
            return wp_yaml_fail(&place, r->err, "no anchor &%s comes before this alias", name);
        *out = r->anchors.at[number];
    }
    size_t before = r->nodes;
    r->nodes += out->size;
    if (depth + out->height > WP_YAML_MAX_DEPTH)
        return wp_yaml_fail(&place, r->err, "nested more than %d deep", WP_YAML_MAX_DEPTH);
    if (r->nodes > WP_YAML_MAX_NODES)
        return wp_yaml_fail(&place, r->err, "more than %d values, counting what aliases repeat",
                            WP_YAML_MAX_NODES);

    const yaml_char_t *anchor = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        WP_TRY(read_scalar(r, event, &out->node));
    } else if (event->type != YAML_ALIAS_EVENT) {
        bool map = event->type == YAML_MAPPING_START_EVENT;
        anchor = map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
        out->node.kind = map ? WP_YAML_MAP : WP_YAML_LIST;
        WP_TRY(read_items(r, depth, out));
    }
    out->size = r->nodes - before;
    return anchor ? keep_anchor(r, anchor, out) : WP_OK;
}

static wp_status read_stream(reader *r, wp_yaml *root)
{
    *root = node_at(r, (yaml_mark_t){ 0 });
    for (;;) {
        yaml_event_t event;
        WP_TRY(next_event(r, &event));
        yaml_event_type_t type = event.type;
        subtree tree = { 0 };
        wp_status status = WP_OK;
        if (type >= YAML_ALIAS_EVENT)
            status = read_node(r, &event, 0, &tree);
        yaml_event_delete(&event);
        if (status != WP_OK || type == YAML_STREAM_END_EVENT)
            return status;
        if (tree.node.kind == WP_YAML_NULL)
            continue;
        if (root->kind != WP_YAML_NULL)
            return wp_yaml_fail(&tree.node, r->err, "a second document; give it a file of its own");
        *root = tree.node;
    }
}

/* `text` must live as long as the arena. */
static wp_status parse_kept(wp_arena *arena, const char *file, const char *text, size_t length,
                            bool loose, const wp_yaml **out, wp_error *err)
{
    wp_yaml_source like = { wp_arena_strdup(arena, file), text };
    reader r = { .arena = arena,
                 .source = wp_arena_copy(arena, &like, 1, sizeof like),
                 .loose = loose,
                 .err = err };
    wp_yaml *root = wp_arena_alloc(arena, 1, sizeof *root);
    if (!text || !like.file || !r.source || !root || !yaml_parser_initialize(&r.parser))
        return wp_fail_memory(err);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, length);
    wp_status status = read_stream(&r, root);
    yaml_parser_delete(&r.parser);
    free(r.stack.at);
    free(r.anchors.at);
    wp_names_free(&r.anchor_names);
    *out = status == WP_OK ? root : NULL;
    return status;
}

wp_status wp_yaml_parse(wp_arena *arena, const char *file, const char *text, size_t length,
                        const wp_yaml **out, wp_error *err)
{
    *out = NULL;
    if (length > WP_YAML_MAX_BYTES)
        return wp_fail(err, WP_BAD_INPUT, "%s: larger than %d MiB", file, WP_YAML_MAX_BYTES >> 20);
    return parse_kept(arena, file, wp_arena_strndup(arena, text, length), length, false, out, err);
}

static wp_status read_file(wp_arena *arena, const char *path, bool loose, const wp_yaml **out,
                           wp_error *err)
{
    *out = NULL;
    char *text;
    size_t length;
    WP_TRY(wp_file_read(arena, path, WP_YAML_MAX_BYTES, &text, &length, err));
    return parse_kept(arena, path, text, length, loose, out, err);
}

wp_status wp_yaml_read(wp_arena *arena, const char *path, const wp_yaml **out, wp_error *err)
{
    return read_file(arena, path, false, out, err);
}

wp_status wp_yaml_read_loosely(wp_arena *arena, const char *path, const wp_yaml **out,
                               wp_error *err)
{
    return read_file(arena, path, true, out, err);
}
