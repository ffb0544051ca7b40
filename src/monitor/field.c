/* From the user's words to keys. */
#include "monitor/field.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/text.h"
#include "monitor/describe.h"
#include "plan/request.h"

static const char *without(const char *prefix, const char *word)
{
    return word + (strncasecmp(word, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0);
}

static wp_status read_rdc_field(wp_fields *fields, const wp_entry *entry, wp_error *err)
{
    const wp_yaml *key, *scale = wp_yaml_get(entry->value, "scale");
    const wp_yaml *every_xcd = wp_yaml_get(entry->value, "every_xcd");
    wp_rdc_field rdc = { .scale = 1 };
    WP_TRY(wp_yaml_whole(entry->key, &rdc.id, err));
    WP_TRY(wp_yaml_need(entry->value, "field", WP_YAML_SCALAR, &key, err));
    WP_TRY(scale ? wp_yaml_number(scale, &rdc.scale, err) : WP_OK);
    WP_TRY(every_xcd ? wp_yaml_bool(every_xcd, &rdc.every_xcd, err) : WP_OK);
    rdc.key = key->text;
    if (!(rdc.name = wp_yaml_text(wp_yaml_get(entry->value, "name"))) &&
        !(rdc.name = wp_arena_printf(&fields->arena, "PROF_%s", rdc.key)))
        return wp_fail_memory(err);
    if (!(rdc.label = wp_yaml_text(wp_yaml_get(entry->value, "label"))))
        rdc.label = without("PROF_", rdc.name);
    return WP_PUSH(fields->rdc, rdc) ? WP_OK : wp_fail_memory(err);
}

static wp_status read_sections(wp_fields *fields, wp_error *err)
{
    WP_TRY(wp_arch_section(fields->archs[0], "fields", &fields->named, err));
    WP_TRY(wp_arch_section(fields->archs[0], "base_units", &fields->units, err));
    wp_section rdc = { 0 };
    wp_status status = wp_arch_section(fields->archs[0], "rdc_fields", &rdc, err);
    for (size_t i = 0; status == WP_OK && i < rdc.entries.n; i++)
        status = read_rdc_field(fields, &rdc.entries.at[i], err);
    wp_section_free(&rdc);
    return status;
}

static wp_status add_key(wp_fields *fields, const char *key, wp_error *err)
{
    for (size_t i = 0; i < fields->list.n; i++)
        if (strcmp(fields->list.at[i].key, key) == 0)
            return WP_OK;
    wp_field field;
    WP_TRY(wp_field_describe(fields, key, &field, err));
    for (size_t i = 0; i < fields->list.n; i++)
        if (strcmp(fields->list.at[i].exported, field.exported) == 0)
            return wp_fail(err, WP_BAD_INPUT, "the fields %s and %s would both be exported as %s",
                           fields->list.at[i].key, key, field.exported);
    return WP_PUSH(fields->list, field) ? WP_OK : wp_fail_memory(err);
}

static wp_status add_named(wp_fields *fields, wp_field_choice choice, wp_error *err)
{
    for (size_t i = 0; i < fields->named.entries.n; i++) {
        const wp_entry *entry = &fields->named.entries.at[i];
        bool on_request = false;
        WP_TRY(wp_arch_covered(fields->archs[0], wp_yaml_get(entry->value, "on_request"),
                               &on_request, err));
        if (choice == WP_FIELDS_BRIEF ? wp_yaml_get(entry->value, "heading") != NULL
                                      : !on_request || choice == WP_FIELDS_ALL)
            WP_TRY(add_key(fields, entry->name, err));
    }
    for (size_t i = 0; choice == WP_FIELDS_ALL && i < fields->rdc.n; i++)
        WP_TRY(add_key(fields, fields->rdc.at[i].key, err));
    return WP_OK;
}

/* "800" or "800-817". */
static wp_status add_ids(wp_fields *fields, const char *word, wp_error *err)
{
    size_t length = strcspn(word, "-"), found = 0;
    const char *end = word[length] ? word + length + 1 : word;
    uint64_t first, last;
    bool valid =
        wp_number_parse_u64(word, length, &first) && wp_number_parse_u64(end, strlen(end), &last);
    for (size_t i = 0; valid && i < fields->rdc.n; i++) {
        if (fields->rdc.at[i].id >= first && fields->rdc.at[i].id <= last) {
            WP_TRY(add_key(fields, fields->rdc.at[i].key, err));
            found++;
        }
    }
    return found ? WP_OK
                 : wp_fail(err, WP_BAD_USAGE, "no field has RDC's id %s; --list-fields lists them",
                           word);
}

/* A derived counter may be a ratio, so only raw ones and their sums can be given per second. */
static const char *find_counter(const wp_fields *fields, const char *word)
{
    for (size_t i = 0; i < fields->arch_count; i++) {
        const wp_counter *counter = wp_plan_find_counter(fields->archs[i], word);
        if (counter && counter->register_count == 1 &&
            (counter->block || wp_text_ends(counter->name, "_sum")))
            return counter->block ? counter->name : counter->registers[0]->name;
    }
    return NULL;
}

static const char *find_key(const wp_fields *fields, const char *word)
{
    for (size_t i = 0; i < fields->named.entries.n; i++)
        if (strcasecmp(fields->named.entries.at[i].name, word) == 0)
            return fields->named.entries.at[i].name;
    for (size_t i = 0; i < fields->archs[0]->metric_count; i++)
        if (strcasecmp(fields->archs[0]->metrics[i].key, word) == 0)
            return fields->archs[0]->metrics[i].key;
    const char *name = without("RDC_FI_", word);
    for (const wp_rdc_field *rdc = fields->rdc.at; rdc < WP_END(fields->rdc); rdc++)
        if (strcasecmp(rdc->name, name) == 0 || strcasecmp(rdc->label, name) == 0 ||
            strcasecmp(without("PROF_", rdc->name), name) == 0)
            return rdc->key;
    return find_counter(fields, word);
}

static wp_status refuse_unknown(const wp_fields *fields, const char *word, wp_error *err)
{
    wp_names known = { 0 };
    for (size_t i = 0; i < fields->named.entries.n; i++)
        wp_names_add(&known, fields->named.entries.at[i].name);
    for (size_t i = 0; i < fields->archs[0]->metric_count; i++)
        wp_names_add(&known, fields->archs[0]->metrics[i].key);
    for (size_t i = 0; i < fields->rdc.n; i++)
        wp_names_add(&known, fields->rdc.at[i].label);
    const char *nearest = wp_names_nearest(&known, word);
    if (nearest)
        wp_error_set(err, "there is no field '%s'; did you mean %s?", word, nearest);
    else
        wp_error_set(err, "there is no field, metric or raw counter '%s'; see --list-fields", word);
    wp_names_free(&known);
    return WP_BAD_USAGE;
}

static wp_status add_word(wp_fields *fields, const char *word, wp_error *err)
{
    if (strcasecmp(word, "all") == 0)
        return add_named(fields, WP_FIELDS_ALL, err);
    if (*word >= '0' && *word <= '9')
        return add_ids(fields, word, err);
    const char *key = find_key(fields, word);
    return key ? add_key(fields, key, err) : refuse_unknown(fields, word, err);
}

wp_status wp_fields_choose(wp_fields *fields, const wp_strings *words, wp_field_choice otherwise,
                           wp_error *err)
{
    WP_TRY(read_sections(fields, err));
    if (words->n == 0)
        return add_named(fields, otherwise, err);
    for (size_t i = 0; i < words->n; i++) {
        char *rest = wp_arena_strdup(&fields->arena, words->at[i]);
        if (!rest)
            return wp_fail_memory(err);
        for (const char *word; (word = strsep(&rest, ", \t\r\n"));)
            if (*word)
                WP_TRY(add_word(fields, word, err));
    }
    return fields->list.n ? WP_OK : wp_fail(err, WP_BAD_USAGE, "--fields names no field");
}

void wp_fields_free(wp_fields *fields)
{
    free(fields->list.at);
    free(fields->rdc.at);
    wp_section_free(&fields->named);
    wp_section_free(&fields->units);
    wp_arena_free(&fields->arena);
}
