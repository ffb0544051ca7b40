/* A YAML document as a read-only tree whose nodes know where they were written. Scalars stay text
 * until asked for a number or a truth value. Aliases and merge keys are resolved; tags are ignored.
 * Functions that look into a node accept NULL, so look-ups can be chained. */
#ifndef WP_FORMAT_YAML_H
#define WP_FORMAT_YAML_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum {
    WP_YAML_MAX_BYTES = 16 << 20,
    WP_YAML_MAX_DEPTH = 64,
    WP_YAML_MAX_NODES = 1 << 20, /* with every alias expanded */
};

typedef enum {
    WP_YAML_NULL, /* nothing, ~ or null */
    WP_YAML_SCALAR,
    WP_YAML_LIST,
    WP_YAML_MAP,
} wp_yaml_kind;

typedef struct {
    const char *file, *text;
} wp_yaml_source;

typedef struct wp_yaml {
    const wp_yaml_source *source;
    const char *text;            /* empty for a list or a map */
    const struct wp_yaml *items; /* of a list; a map has keys and values in turn */
    uint32_t count;              /* items of a list, or pairs of a map */
    uint32_t line, column;       /* from 1 */
    uint8_t kind;                /* a wp_yaml_kind */
    bool quoted;                 /* or a block scalar */
} wp_yaml;

/* The tree lives in the arena; `file` is for messages. An empty document is a null node. A key
 * that is repeated or is no scalar, and a second document, are errors. */
wp_status wp_yaml_parse(wp_arena *arena, const char *file, const char *text, size_t length,
                        const wp_yaml **out, wp_error *err);
wp_status wp_yaml_read(wp_arena *arena, const char *path, const wp_yaml **out, wp_error *err);

/* As above, but a key with a scalar may be repeated, and then its last value stands, as in Python.
 */
wp_status wp_yaml_read_loosely(wp_arena *arena, const char *path, const wp_yaml **out,
                               wp_error *err);

static inline bool wp_yaml_is(const wp_yaml *node, wp_yaml_kind kind)
{
    return node ? node->kind == kind : kind == WP_YAML_NULL;
}

static inline const wp_yaml *wp_yaml_key(const wp_yaml *map, size_t pair)
{
    return &map->items[2 * pair];
}

static inline const wp_yaml *wp_yaml_value(const wp_yaml *map, size_t pair)
{
    return &map->items[2 * pair + 1];
}

/* NULL if `map` is no map or lacks the key. The search is linear. */
const wp_yaml *wp_yaml_get(const wp_yaml *map, const char *key);

/* The text of a scalar; NULL for anything else. */
const char *wp_yaml_text(const wp_yaml *node);

/* Each of these fails with the node's place. The node must exist. */
wp_status wp_yaml_number(const wp_yaml *node, double *out, wp_error *err);
wp_status wp_yaml_whole(const wp_yaml *node, unsigned *out, wp_error *err); /* decimal or 0x */
wp_status wp_yaml_bool(const wp_yaml *node, bool *out, wp_error *err);

/* Fails unless the node is of this kind. `what` names it: "a panel". A null node passes for a list
 * or a map, which then has no items. */
wp_status wp_yaml_expect(const wp_yaml *node, wp_yaml_kind kind, const char *what, wp_error *err);

/* Gives the value of a key that `map` must have, and which must be of this kind. */
wp_status wp_yaml_need(const wp_yaml *map, const char *key, wp_yaml_kind kind, const wp_yaml **out,
                       wp_error *err);

/* Fails, suggesting the nearest, if the map has a key that is not in the NULL-ended list. */
wp_status wp_yaml_only(const wp_yaml *map, const char *const *keys, wp_error *err);

/* Where byte `offset` of a scalar's text stands in the file, whatever the quoting and folding. */
void wp_yaml_locate(const wp_yaml *scalar, size_t offset, unsigned *line, unsigned *column);

/* Puts "file:line:column: " in front of the message. */
void wp_yaml_prefix(const wp_yaml *node, wp_error *err);

#define wp_yaml_fail(node, err, ...)                                                               \
    (wp_error_set(err, __VA_ARGS__), wp_yaml_prefix(node, err), WP_BAD_INPUT)

#endif
