#include "catalog/lookup.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "catalog/internal.h"
#include "expr/token.h"

typedef enum { WHOLE_NAME, KEY_OR_NAME, DESCRIPTION } depth;

/* TCC_HIT stands for TCC_HIT_sum too. */
static bool reads(const wp_node *node, const char *counter)
{
    size_t length = strlen(counter);
    if (!node)
        return false;
    if (node->op == WP_OP_INPUT)
        return strncasecmp(node->name, counter, length) == 0 &&
               (!node->name[length] || strcmp(node->name + length, "_sum") == 0);
    return reads(node->arg[0], counter) || reads(node->arg[1], counter) ||
           reads(node->arg[2], counter);
}

static bool is_named(const char *name, const wp_strings *words)
{
    for (size_t i = 0; i < words->n; i++) {
        size_t length = strlen(words->at[i]);
        if (strncasecmp(name, words->at[i], length) != 0 ||
            name[length] != (i + 1 < words->n ? ' ' : '\0'))
            return false;
        name += length + 1;
    }
    return true;
}

static bool matches(const wp_metric *metric, const wp_strings *words, depth how)
{
    if (how == WHOLE_NAME)
        return is_named(metric->name, words);
    for (size_t i = 0; i < words->n; i++) {
        const char *word = words->at[i];
        if (!strcasestr(metric->key, word) && !strcasestr(metric->name, word) &&
            !(how == DESCRIPTION && strcasestr(metric->about, word)) &&
            !reads(metric->formula, word))
            return false;
    }
    return true;
}

wp_status wp_arch_search(const wp_arch *arch, const wp_strings *words, wp_names *keys,
                         wp_error *err)
{
    bool found = false;
    for (depth how = WHOLE_NAME; !found && how <= DESCRIPTION; how++)
        for (const wp_metric *m = arch->metrics; m < arch->metrics + arch->metric_count; m++) {
            if (!matches(m, words, how))
                continue;
            found = true;
            if (wp_names_add(keys, m->key) == WP_NONE)
                return wp_fail_memory(err);
        }
    return WP_OK;
}

const char *wp_arch_definition(const wp_arch *arch, const char *name)
{
    const wp_arch_tables *tables = arch->tables;
    uint32_t term = wp_names_find(&tables->terms.names, name);
    const wp_metric *metric = wp_arch_metric(arch, name);
    return term != WP_NONE ? tables->term_definitions[term].formula.text
           : metric        ? metric->formula_text
                           : NULL;
}

static wp_status add_named(const wp_arch *arch, const char *text, wp_names *names, wp_error *err)
{
    for (wp_token token = wp_token_at(text); token.length; token = wp_token_after(token)) {
        char name[WP_FORMULA_MAX_NAME + 1];
        int sign = token.kind == WP_TOKEN_VARIABLE;
        snprintf(name, sizeof name, "%.*s", (int)token.length - sign, token.text + sign);
        if (wp_arch_definition(arch, name) && wp_names_add(names, name) == WP_NONE)
            return wp_fail_memory(err);
    }
    return WP_OK;
}

wp_status wp_arch_definitions_in(const wp_arch *arch, const char *text, wp_names *names,
                                 wp_error *err)
{
    size_t next = wp_names_count(names);
    WP_TRY(add_named(arch, text ? text : "", names, err));
    for (; next < wp_names_count(names); next++)
        WP_TRY(add_named(arch, wp_arch_definition(arch, wp_names_text(names, next)), names, err));
    return WP_OK;
}

const char *wp_arch_metric_id(const wp_arch *arch, const wp_metric *metric)
{
    for (const wp_panel *p = arch->panels; p < arch->panels + arch->panel_count; p++)
        for (const wp_panel_table *t = p->tables; t < p->tables + p->table_count; t++)
            for (size_t i = 0; i < t->row_count; i++)
                if (t->rows[i].metric == metric && t->rows[i].id)
                    return t->rows[i].id;
    return NULL;
}
