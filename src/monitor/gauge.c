#include "monitor/gauge.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "eval/loops.h"
#include "run/run.h"

/* A tree of operators, whose leaves are WP_OP_NUMBER and WP_OP_INPUT. */
struct wp_gauge {
    wp_op op;
    double number;
    uint32_t place;
    const wp_gauge *arg[3];
};

typedef struct {
    const wp_gauge_site *site;
    const char *key;
    const wp_hardware_profile *home;
    wp_error *err;
} binder;

static wp_status make(const binder *b, wp_gauge like, const wp_gauge **out)
{
    *out = wp_arena_copy(b->site->arena, &like, 1, sizeof like);
    return *out ? WP_OK : wp_fail_memory(b->err);
}

static double variable(const wp_gauge_site *site, const char *name)
{
    if (strcmp(name, WP_KFD_ID_VARIABLE) == 0)
        return site->device->kfd_gpu_id ? (double)site->device->kfd_gpu_id : NAN;
    double value;
    for (const wp_device_fact *fact = site->facts; fact < site->facts + WP_DEVICE_FACTS; fact++)
        if (strcmp(fact->name, name) == 0 &&
            wp_number_parse(fact->value, strlen(fact->value), &value))
            return value;
    return wp_arch_constant(site->packing->arch, name);
}

static wp_status bind_variable(const binder *b, const char *name, const wp_gauge **out)
{
    double value = variable(b->site, name);
    if (isnan(value))
        WP_TRY(wp_notices_add(b->site->notices, b->err, "missing-fact",
                              "%s needs %s, which is not known for the %s", b->key, name,
                              b->site->device->name));
    return make(b, (wp_gauge){ WP_OP_NUMBER, .number = value }, out);
}

static wp_status refuse(const binder *b)
{
    return wp_fail(b->err, WP_BAD_INPUT,
                   "%s describes dispatches, which only 'waveprof profile' sees", b->key);
}

static wp_status bind_input(const binder *b, const char *name, const wp_gauge **out)
{
    if (!b->home)
        return refuse(b);
    uint32_t place = strcmp(name, WP_DURATION) == 0
                         ? b->home->first
                         : wp_packing_place(b->home, wp_arch_counter(b->site->packing->arch, name));
    return place == WP_NONE ? refuse(b) : make(b, (wp_gauge){ WP_OP_INPUT, .place = place }, out);
}

static wp_status bind(const binder *b, const wp_node *node, const wp_gauge **out)
{
    if (node->op == WP_OP_METRIC)
        return bind(b, node->arg[0], out);
    if (node->op == WP_OP_VARIABLE)
        return bind_variable(b, node->name, out);
    if (node->op == WP_OP_INPUT)
        return bind_input(b, node->name, out);
    if (node->op == WP_OP_CHANNEL || wp_op_is_over_channels(node->op) ||
        wp_op_is_aggregate(node->op))
        return refuse(b);
    wp_gauge gauge = { node->op, .number = node->number };
    for (size_t i = 0; i < WP_COUNT(node->arg) && node->arg[i]; i++)
        WP_TRY(bind(b, node->arg[i], &gauge.arg[i]));
    return make(b, gauge, out);
}

wp_status wp_gauge_bind(const wp_gauge_site *site, const wp_fields *fields, size_t field,
                        const wp_gauge **out, wp_error *err)
{
    const binder b = { site, fields->list.at[field].key, site->packing->homes[field], err };
    const wp_node *formula = site->packing->formulas[field].node;
    *out = NULL;
    if (!formula)
        return WP_OK;
    WP_TRY(bind(&b, formula, out));
    if (!fields->list.at[field].per_second)
        return WP_OK;
    const wp_gauge *seconds;
    WP_TRY(bind(&b, site->packing->arch->denominator[WP_PER_SECOND], &seconds));
    return make(&b, (wp_gauge){ WP_OP_DIVIDE, .arg = { *out, seconds } }, out);
}

double wp_gauge_value(const wp_gauge *gauge, const double *readings)
{
    if (!gauge)
        return NAN;
    if (gauge->op == WP_OP_NUMBER)
        return gauge->number;
    if (gauge->op == WP_OP_INPUT)
        return readings[gauge->place];
    double args[3], value;
    for (size_t i = 0; i < WP_COUNT(args); i++)
        args[i] = wp_gauge_value(gauge->arg[i], readings);
    wp_loop_apply(gauge->op, 1, &value, (const double *const[]){ args, args + 1, args + 2 });
    return isfinite(value) ? value : NAN;
}
