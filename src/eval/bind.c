#include "eval/bind.h"

#include <math.h>
#include <string.h>

/* Passes that launch other waves did other work. Durations vary from run to run without that, so
 * only a large difference counts. */
#define WAVES_TOLERANCE 0.01
#define DURATION_TOLERANCE 0.25

typedef struct {
    wp_program *program;
    wp_steps *steps;
    wp_item_steps *item;
    WP_VEC(const wp_origin *) origins;
    WP_VEC(wp_item) parts;
    uint32_t common_pass; /* the first that holds every counter, or WP_NONE */
} binder;

/* Where in a formula we are. */
typedef struct {
    int32_t channel; /* what `c` stands for */
    bool series;     /* inside an aggregate or a metric */
} place;

static const wp_node *denominator(const binder *b)
{
    return b->program->arch->denominator[b->program->options.normal];
}

static bool is_denominator(const wp_node *node)
{
    return node->op == WP_OP_VARIABLE && strcmp(node->name, "denom") == 0;
}

static const wp_origin *origin_of(binder *b, const wp_node *input, place at)
{
    int32_t channel = input->channel == WP_EACH_CHANNEL ? at.channel : input->channel;
    return wp_sources_find(&b->program->sources, input->name, channel);
}

static void note_origin(binder *b, const wp_origin *origin)
{
    for (size_t i = 0; i < b->origins.n; i++)
        if (b->origins.at[i] == origin)
            return;
    b->steps->failed |= !origin || !WP_PUSH(b->origins, origin);
}

static void collect(binder *b, const wp_node *node, place at)
{
    if (!node || (node->op == WP_OP_METRIC && !at.series))
        return;
    if (node->op == WP_OP_INPUT) {
        note_origin(b, origin_of(b, node, at));
    } else if (is_denominator(node)) {
        collect(b, denominator(b), at);
    } else if (wp_op_is_over_channels(node->op)) {
        for (size_t c = 0; c < b->program->sources.channels; c++)
            collect(b, node->arg[0], (place){ (int32_t)c, at.series });
    } else {
        at.series = at.series || wp_op_is_aggregate(node->op);
        for (size_t i = 0; i < WP_COUNT(node->arg); i++)
            collect(b, node->arg[i], at);
    }
}

static uint32_t first_holder(const binder *b, const wp_origin *origin)
{
    for (uint32_t p = 0; origin->launch == WP_NONE && p < b->program->run->passes.n; p++)
        if (origin->steps[p] != WP_STEP_MISSING)
            return p;
    return WP_NONE;
}

/* A counter that no pass has takes no part: the formula may have a way round it. */
static void choose_common_pass(binder *b)
{
    b->common_pass = WP_NONE;
    for (uint32_t p = 0; b->common_pass == WP_NONE && p < b->program->run->passes.n; p++) {
        bool holds_all = true;
        for (size_t i = 0; holds_all && i < b->origins.n; i++)
            holds_all = b->origins.at[i]->steps[p] != WP_STEP_MISSING ||
                        first_holder(b, b->origins.at[i]) == WP_NONE;
        b->common_pass = holds_all ? p : WP_NONE;
    }
}

static uint32_t pass_of(const binder *b, const wp_origin *origin)
{
    uint32_t first = first_holder(b, origin);
    return first == WP_NONE || b->common_pass == WP_NONE ? first : b->common_pass;
}

static uint32_t step_of(const binder *b, const wp_origin *origin)
{
    if (origin->launch != WP_NONE)
        return origin->launch;
    uint32_t pass = pass_of(b, origin);
    return pass == WP_NONE ? WP_STEP_MISSING : origin->steps[pass];
}

static uint32_t chain(wp_steps *steps, wp_op op, const uint32_t *values, size_t count)
{
    uint32_t result = count ? values[0] : WP_STEP_MISSING;
    for (size_t c = 1; c < count; c++)
        result = wp_steps_binary(steps, op, result, values[c]);
    return result;
}

static uint32_t add_if_known(wp_steps *steps, uint32_t sum, uint32_t value)
{
    uint32_t term = wp_steps_binary(steps, WP_OP_COALESCE, value, wp_steps_constant(steps, 0));
    return wp_steps_binary(steps, WP_OP_ADD, sum, term);
}

static uint32_t deviation(wp_steps *steps, const uint32_t *values, size_t count)
{
    uint32_t known = wp_steps_constant(steps, 0), sum = known, squares = known;
    for (size_t c = 0; c < count; c++) {
        known = add_if_known(steps, known, wp_steps_unary(steps, WP_OP_KNOWN, values[c]));
        sum = add_if_known(steps, sum, values[c]);
    }
    uint32_t mean = wp_steps_binary(steps, WP_OP_DIVIDE, sum, known);
    for (size_t c = 0; c < count; c++) {
        uint32_t offset = wp_steps_binary(steps, WP_OP_SUBTRACT, values[c], mean);
        squares =
            add_if_known(steps, squares, wp_steps_binary(steps, WP_OP_MULTIPLY, offset, offset));
    }
    uint32_t freedom = wp_steps_binary(steps, WP_OP_SUBTRACT, known, wp_steps_constant(steps, 1));
    freedom = wp_steps_binary(steps, WP_OP_LARGER, freedom, wp_steps_constant(steps, 0));
    return wp_steps_unary(steps, WP_OP_SQRT,
                          wp_steps_binary(steps, WP_OP_DIVIDE, squares, freedom));
}

uint32_t wp_bind_channels(wp_steps *steps, wp_op op, const uint32_t *values, size_t count)
{
    if (op == WP_OP_STD_CHANNELS)
        return deviation(steps, values, count);
    return chain(steps, op == WP_OP_SUM_CHANNELS ? WP_OP_ADD : op, values, count);
}

static uint32_t build(binder *b, const wp_node *node, place at);

static uint32_t build_over_channels(binder *b, const wp_node *node, place at)
{
    size_t count = b->program->sources.channels;
    if (!count)
        b->item->unknown_fact = "total_l2_chan";
    uint32_t *values = wp_calloc(count, sizeof *values);
    b->steps->failed |= !values;
    if (!values)
        return WP_STEP_MISSING;
    for (size_t c = 0; c < count; c++)
        values[c] = build(b, node->arg[0], (place){ (int32_t)c, at.series });
    uint32_t result = wp_bind_channels(b->steps, node->op, values, count);
    free(values);
    return result;
}

/* The smaller of two counts, either of which may not be needed. */
static void lower_to(wp_steps *steps, uint32_t *count, uint32_t other)
{
    if (other != WP_STEP_MISSING && other != *count)
        *count = *count == WP_STEP_MISSING ? other
                                           : wp_steps_binary(steps, WP_OP_SMALLER, *count, other);
}

static uint32_t aggregate(binder *b, wp_op op, uint32_t series, double at)
{
    wp_steps *steps = b->steps;
    bool is_series = wp_step_at(steps, series)->series, gaps = wp_step_at(steps, series)->gaps;
    if (op == WP_OP_POOL && gaps) {
        lower_to(steps, &b->item->covered, wp_steps_coverage(steps, WP_STEP_COVERED, series));
        lower_to(steps, &b->item->measured, wp_steps_coverage(steps, WP_STEP_MEASURED, series));
    } else if (op != WP_OP_POOL && is_series) {
        lower_to(steps, &b->item->covered, wp_steps_aggregate(steps, WP_OP_COUNT, series, 0));
    }
    return wp_steps_aggregate(steps, op, series, at);
}

static uint32_t build_metric_average(binder *b, const wp_node *node, place at)
{
    const wp_metric *metric = wp_arch_metric(b->program->arch, node->name);
    if (!metric)
        return aggregate(b, WP_OP_POOL, build(b, node->arg[0], (place){ at.channel, true }), 0);
    wp_item part =
        wp_program_part(b->program, metric, node->per_channel ? at.channel : WP_NO_CHANNEL);
    b->steps->failed |= !WP_PUSH(b->parts, part);
    if (b->steps->failed)
        return WP_STEP_MISSING;
    lower_to(b->steps, &b->item->covered, b->program->items.at[part].covered);
    return b->program->items.at[part].stats[WP_STAT_AVG];
}

static uint32_t build_variable(binder *b, const wp_node *node, place at)
{
    if (is_denominator(node))
        return build(b, denominator(b), at);
    double value = wp_sources_variable(&b->program->sources, node->name);
    if (isnan(value))
        b->item->unknown_fact = node->name;
    return wp_steps_constant(b->steps, value);
}

static uint32_t build_operator(binder *b, const wp_node *node, place at)
{
    uint32_t args[3];
    for (size_t i = 0; i < WP_COUNT(args); i++)
        args[i] = build(b, node->arg[i], at);
    if (node->op == WP_OP_AT_LEAST || node->op == WP_OP_AT_MOST) {
        wp_op beyond = node->op == WP_OP_AT_LEAST ? WP_OP_LESS : WP_OP_GREATER;
        uint32_t acts = wp_steps_operator(b->steps, beyond, args), before = b->item->clamp;
        b->item->clamp =
            before == WP_STEP_MISSING ? acts : wp_steps_binary(b->steps, WP_OP_OR, before, acts);
    }
    return wp_steps_operator(b->steps, node->op, args);
}

static uint32_t build(binder *b, const wp_node *node, place at)
{
    if (!node || b->steps->failed)
        return WP_STEP_MISSING;
    switch (node->op) {
    case WP_OP_NUMBER:
        return wp_steps_constant(b->steps, node->number);
    case WP_OP_CHANNEL:
        return wp_steps_constant(b->steps, at.channel >= 0 ? (double)at.channel : NAN);
    case WP_OP_VARIABLE:
        return build_variable(b, node, at);
    case WP_OP_METRIC:
        return at.series ? build(b, node->arg[0], at) : build_metric_average(b, node, at);
    case WP_OP_INPUT: {
        const wp_origin *origin = origin_of(b, node, at);
        uint32_t step = origin ? step_of(b, origin) : WP_STEP_MISSING;
        return at.series ? step : aggregate(b, WP_OP_POOL, step, 0);
    }
    default:
        break;
    }
    if (wp_op_is_aggregate(node->op))
        return aggregate(b, node->op, build(b, node->arg[0], (place){ at.channel, true }),
                         node->number);
    return wp_op_is_over_channels(node->op) ? build_over_channels(b, node, at)
                                            : build_operator(b, node, at);
}

static void list_inputs(binder *b)
{
    wp_item_steps *item = b->item;
    wp_input *inputs = wp_arena_alloc(&b->program->arena, b->origins.n, sizeof *inputs);
    uint32_t *counts = wp_arena_alloc(&b->program->arena, b->origins.n, sizeof *counts);
    b->steps->failed |= !inputs || !counts;
    for (size_t i = 0; inputs && counts && i < b->origins.n; i++) {
        const wp_origin *origin = b->origins.at[i];
        uint32_t step = step_of(b, origin), pass = pass_of(b, origin);
        inputs[item->input_count++] = (wp_input){
            .name = origin->name,
            .pass = pass == WP_NONE ? NULL : &b->program->run->passes.at[pass],
            .absent = step == WP_STEP_MISSING,
            .node = step,
        };
        if (wp_step_at(b->steps, step)->gaps)
            counts[i] = wp_steps_aggregate(b->steps, WP_OP_COUNT, step, 0);
        if (pass != WP_NONE && b->program->run->passes.at[pass].is_mean) {
            uint32_t own = wp_steps_input(b->steps, WP_STEP_OWN_ROW, pass, 0, false);
            lower_to(b->steps, &item->own_rows, wp_steps_aggregate(b->steps, WP_OP_MIN, own, 0));
        }
        item->reads_counters |= pass != WP_NONE;
        item->reads_cycles |= origin->counts_cycles && pass != WP_NONE;
        item->reads_time |= wp_step_at(b->steps, step)->is.kind == WP_STEP_DURATION;
    }
    item->inputs = inputs;
    item->input_counts = counts;
}

static wp_witness witness(binder *b, uint32_t first, uint32_t other, const char *column,
                          const char *what, double tolerance)
{
    wp_sources *sources = &b->program->sources;
    uint32_t base = wp_sources_column(sources, first, column);
    uint32_t ratio =
        wp_steps_binary(b->steps, WP_OP_DIVIDE, wp_sources_column(sources, other, column), base);
    const wp_pass *passes = b->program->run->passes.at;
    return (wp_witness){ &passes[first], &passes[other], what,
                         wp_steps_aggregate(b->steps, WP_OP_POOL, ratio, 0), tolerance };
}

/* Holds each further pass that the item reads against the first. */
static void list_witnesses(binder *b)
{
    size_t passes = b->program->run->passes.n, count = 0;
    if (b->common_pass != WP_NONE)
        return;
    wp_witness *list = wp_arena_alloc(&b->program->arena, 2 * passes, sizeof *list);
    b->steps->failed |= !list;
    uint32_t first = WP_NONE;
    for (uint32_t p = 0; list && p < passes; p++) {
        bool read = false;
        for (size_t i = 0; i < b->origins.n; i++)
            read = read || pass_of(b, b->origins.at[i]) == p;
        if (read && first == WP_NONE) {
            first = p;
        } else if (read) {
            list[count++] = witness(b, first, p, "SQ_WAVES", "wave counts", WAVES_TOLERANCE);
            list[count++] = witness(b, first, p, WP_DURATION, "durations", DURATION_TOLERANCE);
        }
    }
    b->item->witnesses = list;
    b->item->witness_count = count;
}

static uint32_t bind(wp_program *program, const wp_node *formula, bool series, bool normalised,
                     wp_item_steps *item)
{
    binder b = { .program = program, .steps = &program->steps, .item = item };
    place at = { item->channel, series };
    collect(&b, formula, at);
    if (normalised)
        collect(&b, denominator(&b), at);
    choose_common_pass(&b);
    uint32_t step = build(&b, formula, at);
    if (normalised)
        step = wp_steps_binary(b.steps, WP_OP_DIVIDE, step, build(&b, denominator(&b), at));
    list_inputs(&b);
    list_witnesses(&b);
    item->parts = wp_arena_copy(&program->arena, b.parts.at, b.parts.n, sizeof *b.parts.at);
    item->part_count = item->parts ? b.parts.n : 0;
    b.steps->failed |= !item->parts;
    item->is_text = formula->op == WP_OP_CONCAT;
    free(b.origins.at);
    free(b.parts.at);
    return item->is_text ? WP_STEP_MISSING : step;
}

void wp_bind_series(wp_program *program, const wp_node *formula, bool normalised,
                    wp_item_steps *item)
{
    item->series = bind(program, formula, true, normalised, item);
}

void wp_bind_scalar(wp_program *program, const wp_node *formula, wp_item_steps *item)
{
    item->stats[WP_STAT_AVG] = bind(program, formula, false, false, item);
}
