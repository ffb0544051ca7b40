/* The metrics of several runs side by side, in the baseline's panels. A row that no run has a value
 * for is left out. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "view/change_table.h"

static bool is_baseline_row(const wp_measure *measure)
{
    return measure->cell[WP_BASELINE] && !measure->counter;
}

/* Where the metric stands in another comparison's list. The baseline's rows come first in all. */
static const wp_metric_change *find_twin(const wp_comparison *c, const wp_measure *of, size_t hint)
{
    if (is_baseline_row(of))
        return &c->metrics[hint];
    for (const wp_metric_change *m = c->metrics; m < c->metrics + c->metric_count; m++)
        if (!is_baseline_row(m->measure) && m->measure->channel == of->channel &&
            strcmp(m->measure->key, of->key) == 0)
            return m;
    return NULL;
}

typedef struct {
    const wp_compared *compared;
    size_t count;
    const char **headings;
    const wp_metric_change **row;
    wp_change_table table;
    const wp_panel *panel; /* the last whose heading was written */
} panel_writer;

static bool is_in(const wp_measure *m, const wp_panel_table *table)
{
    return m->table && table ? strcmp(m->table->id, table->id) == 0 : m->table == table;
}

/* Adds metric `index` of comparison `owner`, unless an earlier comparison has it or no run does. */
static void add_row(panel_writer *w, size_t owner, size_t index)
{
    const wp_measure *measure = w->compared[owner].comparison->metrics[index].measure;
    bool valued = false;
    for (size_t i = 0; i < w->count; i++) {
        const wp_metric_change *m = w->row[i] =
            find_twin(w->compared[i].comparison, measure, index);
        if (m && i < owner)
            return;
        valued |= m && !(isnan(m->change.baseline) && isnan(m->change.other));
    }
    if (valued)
        wp_change_table_add(&w->table, w->row, w->count);
}

static void write_table(panel_writer *w, const wp_measure *first)
{
    wp_document *document = w->table.document;
    wp_change_table_begin(&w->table, w->headings, w->count, true);
    for (size_t c = 0; c < w->count; c++) {
        const wp_comparison *comparison = w->compared[c].comparison;
        for (size_t i = 0; i < comparison->metric_count; i++)
            if (is_in(comparison->metrics[i].measure, first->table))
                add_row(w, c, i);
    }
    if (w->table.layout.cells.n && !first->panel) {
        wp_document_heading(document, WP_HEADING_SECTION,
                            first->counter ? "Counters as recorded" : "Other metrics");
    } else if (w->table.layout.cells.n) {
        if (!w->panel || strcmp(first->panel->id, w->panel->id) != 0)
            wp_document_heading(document, WP_HEADING_SECTION, "%s. %s", first->panel->id,
                                first->panel->title);
        if (first->panel->table_count > 1)
            wp_document_heading(document, WP_HEADING_TABLE, "%s %s", first->table->id,
                                first->table->title);
        w->panel = first->panel;
    }
    wp_layout_write(&w->table.layout, document);
}

/* By id, and then the metrics of no panel. */
static int compare_tables(const void *left, const void *right)
{
    const wp_panel_table *a = (*(const wp_measure *const *)left)->table;
    const wp_panel_table *b = (*(const wp_measure *const *)right)->table;
    return a && b ? wp_text_compare_natural(a->id, b->id) : !a - !b;
}

static bool write_tables(panel_writer *w)
{
    WP_VEC(const wp_measure *) firsts = { 0 };
    wp_names ids = { 0 };
    bool ok = true;
    for (size_t c = 0; c < w->count; c++) {
        const wp_measures *measures = &w->compared[c].comparison->measures;
        for (const wp_measure *m = measures->list.at; ok && m < WP_END(measures->list); m++) {
            uint32_t number = wp_names_add(&ids, m->table ? m->table->id : "");
            ok = number != WP_NONE && (number < firsts.n || WP_PUSH(firsts, m));
        }
    }
    if (firsts.n)
        qsort(firsts.at, firsts.n, sizeof *firsts.at, compare_tables);
    for (size_t i = 0; ok && i < firsts.n; i++)
        write_table(w, firsts.at[i]);
    free(firsts.at);
    wp_names_free(&ids);
    return ok;
}

static bool name_runs(panel_writer *w, wp_arena *arena)
{
    w->headings = wp_arena_alloc(arena, w->count + 1, sizeof *w->headings);
    w->row = wp_arena_alloc(arena, w->count, sizeof *w->row);
    if (!w->headings || !w->row)
        return false;
    w->headings[0] = "Baseline";
    for (size_t i = 1; i <= w->count; i++)
        if (!(w->headings[i] = w->count > 1 ? wp_arena_printf(arena, "Run %zu", i) : "Other"))
            return false;
    return true;
}

wp_status wp_compared_write_panels(const wp_compared *compared, size_t count, wp_document *document,
                                   wp_error *err)
{
    const wp_comparison *first = compared->comparison;
    wp_footnotes notes = { 0 };
    wp_arena arena = { 0 };
    panel_writer w = { compared, count,
                       .table = { document, &notes, .normal = first->request.eval.normal } };
    bool ok = name_runs(&w, &arena);
    wp_document_heading(document, WP_HEADING_TITLE, "All selected dispatches, side by side");
    for (size_t i = 0; ok && count > 1 && i < count; i++)
        wp_document_line(document, WP_STYLE_PLAIN, "%s is %s", w.headings[i + 1],
                         compared[i].subject[WP_OTHER]->path);
    ok = ok && write_tables(&w);
    if (wp_names_count(&notes.messages))
        wp_document_heading(document, WP_HEADING_SECTION, "Notes");
    wp_footnotes_write(&notes, WP_STYLE_FAINT, document);
    wp_footnotes_free(&notes);
    wp_arena_free(&arena);
    return ok ? WP_OK : wp_fail_memory(err);
}
