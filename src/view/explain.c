#include "view/explain.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "catalog/lookup.h"

/* What both forms show. */
typedef struct {
    const wp_explanation *e;
    const wp_metric *metric;
    const char *formula, *unit, *id;
    wp_names definitions, counters;
    wp_working working;
    wp_arena arena;
} facts;

static wp_status gather(facts *f, wp_error *err)
{
    const wp_explanation *e = f->e;
    const wp_metric *metric = f->metric = e->question.metric;
    f->formula = !metric ? e->text : metric->formula ? metric->formula_text : NULL;
    f->id = e->id || !metric ? e->id : wp_arch_metric_id(e->arch, metric);
    if (!(f->unit = metric ? wp_unit_text(&f->arena, metric->unit, e->normal) : ""))
        return wp_fail_memory(err);
    WP_TRY(wp_arch_definitions_in(e->arch, f->formula, &f->definitions, err));
    WP_TRY(
        wp_arch_definitions_in(e->arch, metric ? metric->peak_text : NULL, &f->definitions, err));
    WP_TRY(metric
               ? wp_metric_counters(e->arch, metric, e->normal, &f->counters, err)
               : wp_formula_counters(e->arch, e->question.formula, e->normal, &f->counters, err));
    return e->selection
               ? wp_working_of(e->selection, e->arch, e->normal, e->question, &f->working, err)
               : WP_OK;
}

static void release(facts *f)
{
    wp_names_free(&f->definitions);
    wp_names_free(&f->counters);
    wp_working_free(&f->working);
    wp_arena_free(&f->arena);
}

static void item(wp_document *document, const char *name, const char *text)
{
    char lead[24];
    snprintf(lead, sizeof lead, !document->markdown ? "%-10s" : *name ? "%s: " : "%s", name);
    if (text && *text)
        wp_document_item(document, WP_STYLE_FAINT, lead, "%s", text);
}

/* Also empties the text. */
static void item_from(wp_document *document, const char *name, wp_out *text)
{
    if (!wp_out_text(text))
        wp_out_fail(document->out, ENOMEM);
    item(document, name, wp_out_text(text));
    wp_out_free(text);
}

/* Empty where there is nothing to tell: the GPU has the metric, with the same formula. */
static const char *difference_on(const facts *f, const wp_arch *arch, bool absent)
{
    const wp_metric *there = wp_arch_metric(arch, f->metric->key);
    if (!there || !there->formula)
        return !absent ? "" : there && there->absent ? there->absent : "it is not defined";
    return absent || (f->formula && strcmp(there->formula_text, f->formula) == 0)
               ? ""
               : there->formula_text;
}

/* GPUs of which the same is true share a line. */
static void write_differences(const facts *f, bool absent, wp_document *document)
{
    const wp_explanation *e = f->e;
    for (size_t i = 0; i < e->other_count; i++) {
        const char *difference = difference_on(f, e->others[i], absent);
        wp_out text = { 0 };
        bool told = !*difference;
        for (size_t k = 0; !told && k < e->other_count; k++) {
            if (strcmp(difference_on(f, e->others[k], absent), difference) != 0)
                continue;
            told = k < i;
            wp_out_printf(&text, "%s%s", text.length ? ", " : "", e->others[k]->name);
        }
        wp_out_printf(&text, ": %s", difference);
        if (!told)
            item_from(document, absent ? "Not on" : "On", &text);
        wp_out_free(&text);
    }
}

static void write_facts(const facts *f, wp_document *document)
{
    const wp_metric *metric = f->metric;
    wp_out text = { 0 };
    item(document, "Unit", f->unit);
    item(document, "Formula", f->formula);
    item(document, "Peak", metric ? metric->peak_text : NULL);
    for (size_t i = 0; i < wp_names_count(&f->definitions); i++) {
        const char *name = wp_names_text(&f->definitions, i);
        wp_out_printf(&text, "%s = %s", name, wp_arch_definition(f->e->arch, name));
        item_from(document, i ? "" : "Where", &text);
    }
    for (size_t i = 0; i < wp_names_count(&f->counters); i++)
        wp_out_printf(&text, "%s%s", i ? ", " : "", wp_names_text(&f->counters, i));
    item_from(document, "Counters", &text);
    if (f->id)
        wp_out_printf(&text, "%s on %s", f->id, f->e->arch->name);
    item_from(document, "Id", &text);
    if (!metric)
        return;
    item(document, "Better", metric->better > 0 ? "higher" : metric->better ? "lower" : NULL);
    item(document, "Caveat", metric->caveat);
    if (metric->on_request)
        wp_out_printf(&text, "only on request: profile -b %s", metric->key);
    item_from(document, "Collected", &text);
    write_differences(f, false, document);
    write_differences(f, true, document);
}

wp_status wp_explanation_write(const wp_explanation *e, wp_document *document, wp_error *err)
{
    facts f = { .e = e };
    wp_status status = gather(&f, err);
    if (status == WP_OK && f.metric) {
        wp_document_heading(document, WP_HEADING_SECTION, "%s: %s", f.metric->key, f.metric->name);
        wp_document_line(document, WP_STYLE_PLAIN, "%s", f.metric->about);
        wp_document_gap(document);
    } else if (status == WP_OK) {
        wp_document_heading(document, WP_HEADING_SECTION, "%s", e->name);
    }
    if (status == WP_OK)
        write_facts(&f, document);
    if (status == WP_OK && e->selection)
        wp_working_write(&f.working, f.unit, document);
    release(&f);
    return status;
}

static void write_gpus_json(const facts *f, wp_json *json)
{
    wp_json_array(json, "gpus");
    for (size_t i = 0; f->metric && i < f->e->other_count; i++) {
        const wp_arch *arch = f->e->others[i];
        const wp_metric *there = wp_arch_metric(arch, f->metric->key);
        bool has = there && there->formula;
        wp_json_object(json, NULL);
        wp_json_string(json, "arch", arch->name);
        wp_json_string(json, "id", there ? wp_arch_metric_id(arch, there) : NULL);
        wp_json_string(json, "formula", has ? there->formula_text : NULL);
        wp_json_string(json, "absent", has ? NULL : difference_on(f, arch, true));
        wp_json_close(json);
    }
    wp_json_close(json);
}

static void write_facts_json(const facts *f, wp_json *json)
{
    const wp_metric *metric = f->metric;
    wp_json_string(json, "key", metric ? metric->key : NULL);
    wp_json_string(json, "id", f->id);
    wp_json_string(json, "name", metric ? metric->name : f->e->name);
    wp_json_string(json, "arch", f->e->arch->name);
    wp_json_string(json, "unit", f->unit);
    wp_json_string(json, "about", metric ? metric->about : NULL);
    wp_json_string(json, "caveat", metric ? metric->caveat : NULL);
    wp_json_string(json, "formula", f->formula);
    wp_json_string(json, "peak", metric ? metric->peak_text : NULL);
    wp_json_object(json, "definitions");
    for (size_t i = 0; i < wp_names_count(&f->definitions); i++) {
        const char *name = wp_names_text(&f->definitions, i);
        wp_json_string(json, name, wp_arch_definition(f->e->arch, name));
    }
    wp_json_close(json);
    wp_json_array(json, "counters");
    for (size_t i = 0; i < wp_names_count(&f->counters); i++)
        wp_json_string(json, NULL, wp_names_text(&f->counters, i));
    wp_json_close(json);
    write_gpus_json(f, json);
    if (f->e->selection) {
        wp_json_object(json, "run");
        wp_working_write_json(&f->working, json);
        wp_json_close(json);
    }
}

wp_status wp_explanation_write_json(const wp_explanation *e, wp_json *json, wp_error *err)
{
    facts f = { .e = e };
    wp_status status = gather(&f, err);
    wp_json_object(json, NULL);
    if (status == WP_OK)
        write_facts_json(&f, json);
    wp_json_close(json);
    release(&f);
    return status;
}

/* A metric's statistics share one formula; other cells have their own. */
static wp_status explain_row(const wp_report *report, const wp_report_row *row, size_t columns,
                             wp_document *document, wp_json *json, wp_error *err)
{
    for (size_t i = 0; i < columns; i++) {
        const wp_cell *cell = &row->cells[i];
        if (cell->metric ? i && cell->metric == cell[-1].metric : !cell->formula)
            continue;
        wp_explanation e = {
            .question = { cell->metric, cell->formula, row->channel },
            .name = row->name,
            .text = cell->text,
            .id = row->id,
            .arch = report->subject->arch,
            .normal = report->options.eval.normal,
            .selection = &report->subject->selection,
        };
        WP_TRY(document ? wp_explanation_write(&e, document, err)
                        : wp_explanation_write_json(&e, json, err));
    }
    return WP_OK;
}

wp_status wp_report_explain(const wp_report *report, wp_document *document, wp_json *json,
                            wp_error *err)
{
    for (const wp_report_table *t = report->tables.at; t < WP_END(report->tables); t++)
        for (size_t r = 0; !t->summarised && r < t->row_count; r++)
            if (t->rows[r].named || !t->rows[r].uncollected)
                WP_TRY(
                    explain_row(report, &t->rows[r], t->source->column_count, document, json, err));
    return WP_OK;
}
