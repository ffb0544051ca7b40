/* Looking into a YAML tree, with errors that name the place. */
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "base/number.h"
#include "base/text.h"
#include "format/yaml.h"

void wp_yaml_prefix(const wp_yaml *node, wp_error *err)
{
    wp_error_prefix(err, "%s:%u:%u: ", node->source->file, node->line, node->column);
}

const wp_yaml *wp_yaml_get(const wp_yaml *map, const char *key)
{
    if (!wp_yaml_is(map, WP_YAML_MAP))
        return NULL;
    for (size_t i = 0; i < map->count; i++) {
        const char *text = wp_yaml_key(map, i)->text;
        if (*text == *key && !strcmp(text, key))
            return wp_yaml_value(map, i);
    }
    return NULL;
}

const char *wp_yaml_text(const wp_yaml *node)
{
    return wp_yaml_is(node, WP_YAML_SCALAR) ? node->text : NULL;
}

wp_status wp_yaml_number(const wp_yaml *node, double *out, wp_error *err)
{
    if (!wp_number_parse(node->text, strlen(node->text), out))
        return wp_yaml_fail(node, err, "expected a number");
    return WP_OK;
}

wp_status wp_yaml_whole(const wp_yaml *node, unsigned *out, wp_error *err)
{
    bool hex = wp_text_starts(node->text, "0x");
    const char *digits = node->text + (hex ? 2 : 0);
    size_t length = strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789");
    unsigned long long value = strtoull(digits, NULL, hex ? 16 : 10);
    if (length == 0 || digits[length] || value > UINT_MAX)
        return wp_yaml_fail(node, err, "expected a whole number from 0 to %u", UINT_MAX);
    *out = (unsigned)value;
    return WP_OK;
}

wp_status wp_yaml_bool(const wp_yaml *node, bool *out, wp_error *err)
{
    *out = !strcasecmp(node->text, "true");
    if (!*out && strcasecmp(node->text, "false") != 0)
        return wp_yaml_fail(node, err, "expected true or false");
    return WP_OK;
}

wp_status wp_yaml_expect(const wp_yaml *node, wp_yaml_kind kind, const char *what, wp_error *err)
{
    static const char *const kinds[] = { "empty", "a single value", "a list",
                                         "a map of keys to values" };
    if (node->kind == kind || (node->kind == WP_YAML_NULL && kind > WP_YAML_SCALAR))
        return WP_OK;
    return wp_yaml_fail(node, err, "%s must be %s, but is %s", what, kinds[kind],
                        kinds[node->kind]);
}

wp_status wp_yaml_need(const wp_yaml *map, const char *key, wp_yaml_kind kind, const wp_yaml **out,
                       wp_error *err)
{
    *out = wp_yaml_get(map, key);
    if (!*out)
        return wp_yaml_fail(map, err, "'%s:' is missing here", key);
    return wp_yaml_expect(*out, kind, key, err);
}

static wp_status fail_key(const wp_yaml *key, const char *const *keys, wp_error *err)
{
    wp_names names = { 0 };
    wp_out list = { 0 };
    bool complete = true;
    for (size_t i = 0; keys[i]; i++) {
        complete &= wp_names_add(&names, keys[i]) != WP_NONE;
        wp_out_printf(&list, "%s%s", i ? ", " : "", keys[i]);
    }
    const char *near = wp_names_nearest(&names, key->text), *all = wp_out_text(&list);
    wp_status status;
    if (!complete || !all)
        status = wp_fail_memory(err);
    else if (near)
        status = wp_yaml_fail(key, err, "unknown key '%s'; did you mean '%s'?", key->text, near);
    else
        status = wp_yaml_fail(key, err, "unknown key '%s'; the keys here are %s", key->text, all);
    wp_names_free(&names);
    wp_out_free(&list);
    return status;
}

wp_status wp_yaml_only(const wp_yaml *map, const char *const *keys, wp_error *err)
{
    for (size_t i = 0; wp_yaml_is(map, WP_YAML_MAP) && i < map->count; i++) {
        const wp_yaml *key = wp_yaml_key(map, i);
        const char *const *known = keys;
        while (*known && (**known != *key->text || strcmp(*known, key->text) != 0))
            known++;
        if (!*known)
            return fail_key(key, keys, err);
    }
    return WP_OK;
}

typedef struct {
    const char *at;
    unsigned line, column;
} cursor;

/* Columns count characters, as libyaml's do. */
static void step(cursor *c)
{
    char passed = *c->at++;
    if (passed == '\n' || (passed == '\r' && *c->at != '\n'))
        *c = (cursor){ c->at, c->line + 1, 1 };
    else if ((*c->at & 0xC0) != 0x80)
        c->column++;
}

static void skip_until(cursor *c, const char *stops)
{
    while (*c->at && !strchr(stops, *c->at))
        step(c);
}

static bool is_blank(char c)
{
    return c && strchr(" \t\r\n", c);
}

/* Passes over an anchor, a tag, an opening quote or a block scalar's first line. */
static void skip_opening(cursor *c, bool quoted)
{
    while (*c->at == '&' || *c->at == '!') {
        skip_until(c, " \t\r\n");
        while (is_blank(*c->at))
            step(c);
    }
    if (quoted && (*c->at == '|' || *c->at == '>'))
        skip_until(c, "\r\n");
    else if (quoted && *c->at)
        step(c);
}

/* Folding and quoting only drop characters and change blanks, so the text's other characters are
 * found in the source in their order. */
void wp_yaml_locate(const wp_yaml *scalar, size_t offset, unsigned *line, unsigned *column)
{
    const char *source = scalar->source->text;
    cursor c = { source + (wp_text_starts(source, "\xEF\xBB\xBF") ? 3 : 0), 1, 1 };
    while (*c.at && (c.line < scalar->line || c.column < scalar->column))
        step(&c);
    skip_opening(&c, scalar->quoted);
    *line = scalar->line;
    *column = scalar->column;
    for (size_t i = 0; i <= offset && scalar->text[i]; i++) {
        if (is_blank(scalar->text[i]))
            continue;
        skip_until(&c, (char[]){ scalar->text[i], 0 });
        if (!*c.at)
            return;
        *line = c.line;
        *column = c.column + (i < offset);
        step(&c);
    }
}
