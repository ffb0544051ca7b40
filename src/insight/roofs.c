#include "insight/roofs.h"

#include <math.h>

#include "catalog/section.h"

static const wp_roof no_roof = { .data_sheet = NAN, .measured = NAN, .low = NAN, .high = NAN };

double wp_roof_height(const wp_roof *roof)
{
    return isnan(roof->measured) ? roof->data_sheet : roof->measured;
}

static wp_status read_flag(const wp_yaml *map, const char *key, bool *out, wp_error *err)
{
    const wp_yaml *node = wp_yaml_get(map, key);
    return node ? wp_yaml_bool(node, out, err) : WP_OK;
}

static wp_status read_roof(const wp_arch *arch, const wp_yaml *node, const char *name, wp_roof *out,
                           wp_error *err)
{
    bool present = node != NULL;
    *out = no_roof;
    WP_TRY(wp_arch_covered(arch, wp_yaml_get(node, "on"), &present, err));
    if (!present)
        return WP_OK;
    out->name = name;
    out->quantity = wp_yaml_text(wp_yaml_get(node, "measured"));
    return wp_arch_metric_at(arch, wp_yaml_get(node, "rate"), &out->rate, err);
}

static wp_status read_level(const wp_arch *arch, const wp_entry *entry, wp_roof_set *set,
                            wp_error *err)
{
    static const char *const keys[] = { "alias",      "rate", "measured", "cache",
                                        "overstated", "note", NULL };
    const wp_yaml *node = entry->value, *cache = wp_yaml_get(node, "cache"), *rate;
    if (set->level_count == WP_MOST_LEVELS)
        return wp_yaml_fail(entry->key, err, "a roofline has at most %d levels", WP_MOST_LEVELS);
    WP_TRY(wp_yaml_need(node, "rate", WP_YAML_SCALAR, &rate, err));
    WP_TRY(wp_yaml_only(node, keys, err));
    wp_roof_level *level = &set->levels[set->level_count++];
    level->alias = wp_yaml_text(wp_yaml_get(node, "alias"));
    WP_TRY(read_roof(arch, node, entry->name, &level->roof, err));
    WP_TRY(read_roof(arch, cache, wp_yaml_text(wp_yaml_get(cache, "name")), &level->cache, err));
    WP_TRY(read_flag(node, "overstated", &level->overstated, err));
    return wp_arch_pick_text(arch, wp_yaml_get(node, "note"), &level->note, err);
}

static wp_status read_type(const wp_arch *arch, const wp_entry *entry, wp_roof_set *set,
                           wp_error *err)
{
    static const char *const keys[] = { "vector",     "matrix", "on", "integer",
                                        "incidental", "note",   NULL };
    const wp_yaml *node = entry->value;
    wp_roof_type type = { .name = entry->name };
    bool present = true, integer = false;
    WP_TRY(wp_yaml_expect(node, WP_YAML_MAP, "a data type", err));
    WP_TRY(wp_yaml_only(node, keys, err));
    WP_TRY(wp_arch_covered(arch, wp_yaml_get(node, "on"), &present, err));
    if (!present)
        return WP_OK;
    for (size_t unit = 0; unit < WP_ARITHMETIC_UNITS; unit++)
        WP_TRY(read_roof(arch, wp_yaml_get(node, keys[unit]), keys[unit], &type.roofs[unit], err));
    WP_TRY(read_flag(node, "integer", &integer, err));
    WP_TRY(read_flag(node, "incidental", &type.incidental, err));
    WP_TRY(wp_arch_pick_text(arch, wp_yaml_get(node, "note"), &type.note, err));
    type.rate_unit = integer ? "GIOP/s" : "GFLOP/s";
    type.intensity_unit = integer ? "IOP/byte" : "FLOP/byte";
    return WP_PUSH(set->types, type) ? WP_OK : wp_fail_memory(err);
}

typedef wp_status entry_fn(const wp_arch *, const wp_entry *, wp_roof_set *, wp_error *);

static wp_status read_section(const wp_arch *arch, const char *name, entry_fn *read,
                              wp_roof_set *set, wp_error *err)
{
    wp_section section;
    wp_status status = wp_arch_section(arch, name, &section, err);
    for (size_t i = 0; status == WP_OK && i < section.entries.n; i++)
        status = read(arch, &section.entries.at[i], set, err);
    wp_section_free(&section);
    return status;
}

wp_status wp_roof_set_load(const wp_arch *arch, wp_roof_set *out, wp_error *err)
{
    *out = (wp_roof_set){ 0 };
    if (!arch->known)
        return WP_OK;
    WP_TRY(read_section(arch, "roof_levels", read_level, out, err));
    return read_section(arch, "roof_types", read_type, out, err);
}
