#include "monitor/packing.h"

#include <string.h>

#include "base/out.h"
#include "catalog/selection.h"
#include "plan/plan.h"

static const char *const witness_keys[WP_WITNESSES] = { "elapsed", "active", "waves" };

typedef struct {
    const wp_fields *fields;
    wp_arena *arena;
    wp_packing *out;
    wp_plan_request request;
    wp_plan plan;
    uint32_t *groups; /* for each field, or WP_NONE */
    wp_section witnesses;
} packer;

uint32_t wp_packing_place(const wp_hardware_profile *profile, const wp_counter *counter)
{
    for (size_t i = 0; i < profile->counter_count; i++)
        if (profile->counters[i] == counter)
            return profile->first + 1 + i;
    return WP_NONE;
}

/* Choice `rank` for a witness, or NULL. */
static const wp_counter *witness(const packer *p, wp_witness_kind kind, size_t rank)
{
    const wp_entry *entry = wp_section_find(&p->witnesses, witness_keys[kind]);
    if (!entry || !wp_yaml_is(entry->value, WP_YAML_LIST) || rank >= entry->value->count)
        return NULL;
    return wp_arch_counter(p->out->arch, entry->value->items[rank].text);
}

/* Adds the largest metrics or counters in a formula that fit a window each. */
static wp_status find_parts(const wp_arch *arch, const wp_node *node, wp_names *parts,
                            wp_error *err)
{
    if (!node || !node->measured)
        return WP_OK;
    wp_status status = WP_BAD_INPUT;
    if (node->op == WP_OP_INPUT || (node->op == WP_OP_METRIC && wp_arch_metric(arch, node->name))) {
        wp_names counters = { 0 };
        wp_plan_request trial = { .arch = arch };
        if ((status = wp_formula_counters(arch, node, WP_PER_KERNEL, &counters, err)) == WP_OK)
            status = wp_plan_add_group(&trial, node->name, &counters, WP_SHARE_MUST, err);
        if (status == WP_OK && trial.counters.n && wp_names_add(parts, node->name) == WP_NONE)
            status = wp_fail_memory(err);
        wp_plan_request_free(&trial);
        wp_names_free(&counters);
    }
    if (status != WP_BAD_INPUT)
        return status;
    for (size_t i = 0; i < WP_COUNT(node->arg); i++)
        WP_TRY(find_parts(arch, node->arg[i], parts, err));
    return WP_OK;
}

/* `err` says which block is too full. */
static wp_status refuse_too_large(const wp_arch *arch, const wp_node *formula, wp_error *err)
{
    wp_error cause = *err;
    wp_names parts = { 0 };
    wp_out list = { 0 };
    wp_status status = find_parts(arch, formula, &parts, err);
    for (size_t i = 0; i < wp_names_count(&parts); i++)
        wp_out_printf(&list, " %s", wp_names_text(&parts, i));
    if (status == WP_OK)
        status = wp_out_text(&list) ? wp_fail(err, WP_BAD_INPUT,
                                              "%s; a field is counted in one window, so watch its "
                                              "parts: --fields%s",
                                              cause.message, wp_out_text(&list))
                                    : wp_fail_memory(err);
    wp_out_free(&list);
    wp_names_free(&parts);
    return status;
}

static wp_status add_group(packer *p, size_t field, const wp_names *counters, wp_error *err)
{
    const char *key = p->fields->list.at[field].key;
    for (size_t i = 0; i < wp_names_count(counters); i++)
        if (strchr(wp_names_text(counters, i), '['))
            return wp_fail(err, WP_BAD_INPUT,
                           "%s reads single L2 channels, which only 'waveprof profile' collects",
                           key);
    p->groups[field] = p->request.groups.n;
    wp_status status = wp_plan_add_group(&p->request, key, counters, WP_SHARE_MUST, err);
    return status == WP_BAD_INPUT
               ? refuse_too_large(p->out->arch, p->out->formulas[field].node, err)
               : status;
}

static wp_status add_field(packer *p, size_t field, wp_error *err)
{
    wp_formula *formula = &p->out->formulas[field];
    p->groups[field] = WP_NONE;
    WP_TRY(wp_field_formula(&p->fields->list.at[field], p->out->arch, formula, err));
    if (!formula->node)
        return WP_OK;
    wp_names counters = { 0 };
    wp_status status =
        wp_formula_counters(p->out->arch, formula->node, WP_PER_KERNEL, &counters, err);
    if (status == WP_OK && wp_names_count(&counters))
        status = add_group(p, field, &counters, err);
    wp_names_free(&counters);
    return status;
}

/* Without it, a zero could not be told from a collection that does not see the work. */
static wp_status require_wave_witness(packer *p, wp_error *err)
{
    const wp_counter *counter;
    for (size_t rank = 0; (counter = witness(p, WP_WITNESS_WAVES, rank)); rank++)
        if (wp_plan_has_counter(&p->request, counter->name))
            return WP_OK;
    counter = witness(p, WP_WITNESS_WAVES, 0);
    return counter && p->request.counters.n ? wp_plan_add_counter(&p->request, counter->name, err)
                                            : WP_OK;
}

/* The other witnesses take spare slots. */
static void add_witness(const packer *p, wp_witness_kind kind, unsigned *slots_used,
                        wp_hardware_profile *profile)
{
    const wp_counter *counter;
    profile->witness[kind] = WP_NONE;
    for (size_t rank = 0; (counter = witness(p, kind, rank)); rank++)
        if ((profile->witness[kind] = wp_packing_place(profile, counter)) != WP_NONE)
            return;
    size_t count;
    const wp_block *blocks = wp_arch_blocks(p->out->arch, &count);
    counter = witness(p, kind, 0);
    if (kind == WP_WITNESS_WAVES || !counter || !counter->block ||
        slots_used[counter->block - blocks] == counter->block->slots)
        return;
    slots_used[counter->block - blocks]++;
    profile->counters[profile->counter_count++] = counter;
    profile->witness[kind] = wp_packing_place(profile, counter);
}

static bool add_profile(packer *p, const wp_plan_pass *pass)
{
    size_t block_count;
    wp_arch_blocks(p->out->arch, &block_count);
    unsigned *used = wp_arena_copy(p->arena, pass->slots_used, block_count, sizeof *used);
    wp_hardware_profile *profile = &p->out->profiles[p->out->profile_count++];
    profile->first = p->out->reading_count;
    profile->counters =
        wp_arena_alloc(p->arena, pass->counter_count + WP_WITNESSES, sizeof *profile->counters);
    if (!used || !profile->counters)
        return false;
    for (size_t i = 0; i < pass->counter_count; i++)
        profile->counters[profile->counter_count++] = pass->counters[i].counter;
    for (wp_witness_kind kind = 0; kind < WP_WITNESSES; kind++)
        add_witness(p, kind, used, profile);
    p->out->reading_count += 1 + profile->counter_count;
    return true;
}

static wp_status pack(packer *p, wp_error *err)
{
    wp_packing *out = p->out;
    size_t count = p->fields->list.n;
    out->formulas = wp_arena_alloc(p->arena, count, sizeof *out->formulas);
    out->homes = wp_arena_alloc(p->arena, count, sizeof *out->homes);
    p->groups = wp_arena_alloc(p->arena, count, sizeof *p->groups);
    if (!out->formulas || !out->homes || !p->groups)
        return wp_fail_memory(err);
    WP_TRY(wp_arch_section(out->arch, "witnesses", &p->witnesses, err));
    for (size_t i = 0; i < count; i++)
        WP_TRY(add_field(p, i, err));
    WP_TRY(require_wave_witness(p, err));
    WP_TRY(wp_plan_build(&p->request, &p->plan, err));

    if (!(out->profiles = wp_arena_alloc(p->arena, p->plan.pass_count, sizeof *out->profiles)))
        return wp_fail_memory(err);
    for (size_t i = 0; i < p->plan.pass_count; i++)
        if (!add_profile(p, &p->plan.passes[i]))
            return wp_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        if (p->groups[i] != WP_NONE)
            out->homes[i] = &out->profiles[p->plan.group_pass[p->groups[i]]];
    return WP_OK;
}

wp_status wp_packing_build(const wp_fields *fields, const wp_arch *arch, wp_arena *arena,
                           wp_packing *out, wp_error *err)
{
    *out = (wp_packing){ .arch = arch };
    packer p = { fields, arena, out, .request = { .arch = arch, .unpadded = true } };
    wp_status status = pack(&p, err);
    wp_section_free(&p.witnesses);
    wp_plan_free(&p.plan);
    wp_plan_request_free(&p.request);
    return status;
}
