#include "catalog/set.h"

#include <string.h>

#include "catalog/internal.h"
#include "catalog/rules.h"

typedef struct {
    const wp_arch *arch;
    wp_set *set;
} gathering;

static wp_status gather_leaf(void *argument, const wp_node *leaf, wp_error *err)
{
    (void)err;
    const gathering *g = argument;
    const wp_metric *metric = leaf->op == WP_OP_METRIC ? wp_arch_metric(g->arch, leaf->name) : NULL;
    for (size_t i = 0; i < g->set->metric_count; i++)
        metric = g->set->metrics[i] == metric ? NULL : metric;
    if (metric && metric->formula)
        g->set->metrics[g->set->metric_count++] = metric;
    return WP_OK;
}

static wp_status read_rule_set(const wp_arch *arch, const wp_yaml *which, wp_arena *arena,
                               wp_set *out, wp_error *err)
{
    const wp_rules *rules;
    bool all = strcmp(which->text, "all") == 0;
    if (!all && strcmp(which->text, "limiters") != 0)
        return wp_yaml_fail(which, err, "'rules:' is all or limiters");
    WP_TRY(wp_arch_rules(arch, &rules, err));
    if (!(out->metrics = wp_arena_alloc(arena, arch->metric_count, sizeof *out->metrics)))
        return wp_fail_memory(err);
    return wp_rules_each_leaf(rules, all, gather_leaf, &(gathering){ arch, out }, err);
}

static wp_status read_set(const wp_arch *arch, const wp_entry *entry, wp_arena *arena, wp_set *out,
                          wp_error *err)
{
    static const char *const keys[] = { "about", "metrics", "rules", NULL };
    const wp_yaml *about, *list;
    WP_TRY(wp_yaml_expect(entry->value, WP_YAML_MAP, "a set", err));
    WP_TRY(wp_yaml_only(entry->value, keys, err));
    WP_TRY(wp_yaml_need(entry->value, "about", WP_YAML_SCALAR, &about, err));
    WP_TRY(wp_arch_pick(arch, wp_yaml_get(entry->value, "metrics"), &list, err));
    *out = (wp_set){ .name = entry->name, .about = about->text };
    if (wp_yaml_get(entry->value, "rules"))
        return read_rule_set(arch, wp_yaml_get(entry->value, "rules"), arena, out, err);
    if (!list)
        return WP_OK;
    WP_TRY(wp_yaml_expect(list, WP_YAML_LIST, "the metrics of a set", err));
    if (!(out->metrics = wp_arena_alloc(arena, list->count, sizeof *out->metrics)))
        return wp_fail_memory(err);
    for (size_t i = 0; i < list->count; i++) {
        size_t number;
        WP_TRY(wp_section_need(&arch->tables->metrics, &list->items[i], "metric", &number, err));
        out->metrics[out->metric_count++] = &arch->metrics[number];
    }
    return WP_OK;
}

wp_status wp_arch_sets(const wp_arch *arch, wp_arena *arena, const wp_set **sets, size_t *count,
                       wp_error *err)
{
    wp_section section = { 0 };
    wp_status status = wp_arch_section(arch, "sets", &section, err);
    wp_set *list = wp_arena_alloc(arena, section.entries.n, sizeof *list);
    if (status == WP_OK && !list)
        status = wp_fail_memory(err);
    for (size_t i = 0; status == WP_OK && i < section.entries.n; i++)
        status = read_set(arch, &section.entries.at[i], arena, &list[i], err);
    *sets = list;
    *count = status == WP_OK ? section.entries.n : 0;
    wp_section_free(&section);
    return status;
}
