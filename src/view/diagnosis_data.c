/* A diagnosis for programs: JSON and CSV. */
#include <errno.h>
#include <math.h>

#include "view/diagnosis.h"
#include "view/ranks.h"

static const char *checked(wp_out *out, const char *text)
{
    if (!text)
        wp_out_fail(out, ENOMEM);
    return text ? text : "";
}

static void write_notice(wp_json *json, const char *code, const char *message)
{
    wp_json_object(json, NULL);
    wp_json_string(json, "code", code);
    wp_json_string(json, "message", checked(json->out, message));
    wp_json_close(json);
}

static void write_caveats(const wp_verdict *verdict, wp_arena *arena, wp_json *json)
{
    for (const wp_finding *c = verdict->caveats; c < verdict->caveats + verdict->caveat_count; c++)
        write_notice(json, c->rule->key, wp_finding_text(arena, c, false, NULL));
}

static void write_launch(const wp_run *run, uint32_t shape, wp_json *json)
{
    wp_json_number(json, "grid_size", run->shapes.at[shape].launch[WP_GRID_SIZE]);
    wp_json_number(json, "workgroup_size", run->shapes.at[shape].launch[WP_WORKGROUP_SIZE]);
}

static void write_finding(const wp_run *run, const wp_verdict *verdict, const wp_finding *finding,
                          wp_arena *arena, wp_json *json)
{
    const wp_rule *rule = finding->rule;
    wp_json_object(json, NULL);
    wp_json_string(json, "rule", rule->key);
    wp_json_string(json, "title", rule->title);
    wp_json_string(json, "finding",
                   checked(json->out, wp_finding_text(arena, finding, false, NULL)));
    wp_json_object(json, "evidence");
    for (size_t i = 0; i < rule->evidence_count; i++)
        wp_json_number(json, rule->evidence[i].name, finding->evidence[i]);
    wp_json_close(json);
    wp_json_number(json, "speedup_bound", finding->bound);
    wp_json_number(json, "recoverable_ns", finding->saved_ns);
    wp_json_bool(json, "harmless", finding->harmless);
    wp_json_string(json, "advice", checked(json->out, wp_finding_text(arena, finding, true, NULL)));
    wp_json_number(json, "percent_of_kernel", finding->covered);
    write_launch(run, finding->shape, json);
    wp_json_array(json, "metrics");
    for (size_t i = 0; i < rule->metric_count; i++)
        wp_json_string(json, NULL, rule->metrics[i]);
    wp_json_close(json);
    wp_json_array(json, "notices");
    if (wp_finding_doubt(finding))
        write_notice(json, "in-doubt", wp_finding_doubt(finding));
    write_caveats(verdict, arena, json);
    wp_json_close(json);
    wp_json_close(json);
}

static void write_loads(const wp_rules *rules, const wp_shape_verdict *shape, wp_json *json)
{
    wp_json_string(json, "limiter", wp_limiter_key(shape->limiter));
    wp_json_string(json, "limiter_label", wp_limiter_label(shape->limiter));
    wp_json_number(json, "compute_percent", shape->compute.percent);
    wp_json_string(json, "compute_unit", shape->compute.of ? shape->compute.of->label : NULL);
    wp_json_number(json, "memory_percent", shape->memory.percent);
    wp_json_string(json, "memory_unit", shape->memory.of ? shape->memory.of->label : NULL);
    wp_json_bool(json, "compute_is_floor", shape->compute.is_floor);
    wp_json_bool(json, "memory_is_floor", shape->memory.is_floor);
    wp_json_array(json, "loads");
    const double *load = shape->loads;
    for (const wp_rule_value *v = rules->values; v < rules->values + rules->value_count; v++) {
        if (!v->side)
            continue;
        wp_json_object(json, NULL);
        wp_json_string(json, "key", v->name);
        wp_json_string(json, "label", v->label);
        wp_json_string(json, "side", v->side == WP_SIDE_COMPUTE ? "compute" : "memory");
        wp_json_number(json, "percent", *load++);
        wp_json_close(json);
    }
    wp_json_close(json);
}

static void write_shapes(const wp_diagnosis *diagnosis, const wp_verdict *verdict, wp_json *json)
{
    wp_json_integer(json, "shape_count", verdict->shape_count);
    wp_json_array(json, "shapes");
    for (size_t i = 0; i < verdict->kept_shapes; i++) {
        const wp_shape_verdict *shape = &verdict->shapes[i];
        wp_json_object(json, NULL);
        write_launch(diagnosis->selection->run, shape->shape, json);
        wp_json_integer(json, "count", shape->dispatches);
        wp_json_number(json, "total_ns", shape->total_ns);
        wp_json_string(json, "limiter", wp_limiter_key(shape->limiter));
        wp_json_number(json, "compute_percent", shape->compute.percent);
        wp_json_number(json, "memory_percent", shape->memory.percent);
        wp_json_close(json);
    }
    wp_json_close(json);
}

static void write_unjudged(const wp_unjudged *unjudged, wp_arena *arena, wp_json *json)
{
    wp_json_object(json, NULL);
    wp_json_string(json, "key", unjudged->rule->key);
    wp_json_string(json, "reason", checked(json->out, wp_unjudged_reason(arena, unjudged)));
    wp_json_array(json, "counters");
    for (size_t i = 0; i < unjudged->counter_count; i++)
        wp_json_string(json, NULL, unjudged->counters[i]);
    wp_json_close(json);
    wp_json_close(json);
}

void wp_verdict_write_json(const wp_diagnosis *diagnosis, const wp_verdict *verdict, wp_json *json)
{
    const wp_run *run = diagnosis->selection->run;
    wp_arena arena = { 0 };
    wp_json_integer(json, "index", verdict->kernel->index);
    wp_json_string(json, "name", wp_names_text(&run->kernels, verdict->kernel->kernel));
    wp_json_integer(json, "count", verdict->kernel->count);
    wp_json_number(json, "total_ns", verdict->kernel->total_ns);
    wp_json_number(json, "percent", verdict->kernel->percent);
    write_loads(diagnosis->rules, &verdict->main, json);
    wp_json_number(json, "limiter_percent_of_kernel", verdict->main_percent);
    wp_json_array(json, "findings");
    for (size_t i = 0; i < verdict->finding_count; i++)
        write_finding(run, verdict, &verdict->findings[i], &arena, json);
    wp_json_close(json);
    wp_json_array(json, "not_evaluated");
    for (size_t i = 0; i < verdict->unjudged_count; i++)
        write_unjudged(&verdict->unjudged[i], &arena, json);
    wp_json_close(json);
    write_shapes(diagnosis, verdict, json);
    wp_spread_write_json(&diagnosis->ranks, (size_t)(verdict - diagnosis->verdicts), false, json);
    wp_json_array(json, "notices");
    write_caveats(verdict, &arena, json);
    wp_json_close(json);
    wp_arena_free(&arena);
}

void wp_diagnosis_write_csv_header(wp_csv_writer *csv)
{
    static const char *const headings[] = {
        "run",
        "synthetic",
        "kernel",
        "percent",
        "limiter",
        "compute_percent",
        "memory_percent",
        "rule",
        "speedup_bound",
        "recoverable_ns",
        "finding",
        "advice",
        "compute_is_floor",
        "memory_is_floor",
    };
    for (size_t i = 0; i < WP_COUNT(headings); i++)
        wp_csv_put_text(csv, headings[i]);
    wp_csv_end_row(csv);
}

static void write_row(const wp_selected_run *subject, const wp_verdict *verdict,
                      const wp_finding *finding, wp_csv_writer *csv)
{
    wp_arena arena = { 0 };
    wp_csv_put_text(csv, subject->path);
    wp_csv_put_integer(csv, subject->run->synthetic);
    wp_csv_put_text(csv, wp_names_text(&subject->run->kernels, verdict->kernel->kernel));
    wp_csv_put_number(csv, verdict->kernel->percent);
    wp_csv_put_text(csv, wp_limiter_key(verdict->main.limiter));
    wp_csv_put_number(csv, verdict->main.compute.percent);
    wp_csv_put_number(csv, verdict->main.memory.percent);
    wp_csv_put_text(csv, finding ? finding->rule->key : "");
    wp_csv_put_number(csv, finding ? finding->bound : NAN);
    wp_csv_put_number(csv, finding ? finding->saved_ns : NAN);
    for (int advice = 0; advice < 2; advice++)
        wp_csv_put_text(
            csv, finding ? checked(csv->out, wp_finding_text(&arena, finding, advice, NULL)) : "");
    wp_csv_put_integer(csv, verdict->main.compute.is_floor);
    wp_csv_put_integer(csv, verdict->main.memory.is_floor);
    wp_csv_end_row(csv);
    wp_arena_free(&arena);
}

void wp_diagnosis_write_csv(const wp_diagnosis *diagnosis, const wp_selected_run *subject,
                            wp_csv_writer *csv)
{
    for (const wp_verdict *v = diagnosis->verdicts; v < diagnosis->verdicts + diagnosis->count;
         v++) {
        for (size_t i = 0; i < v->finding_count; i++)
            write_row(subject, v, &v->findings[i], csv);
        for (size_t i = 0; i < v->caveat_count; i++)
            write_row(subject, v, &v->caveats[i], csv);
        if (!v->finding_count && !v->caveat_count)
            write_row(subject, v, NULL, csv);
    }
}
