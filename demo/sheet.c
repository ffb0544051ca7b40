#include "demo/sheet.h"

#include <math.h>
#include <string.h>

wp_status synth_sheet_add_pass(synth_sheet *sheet, size_t number, bool accumulators, wp_error *err)
{
    const wp_plan_pass *pass = &sheet->job->plan->passes[number];
    for (size_t i = 0; i < pass->counter_count; i++)
        if ((accumulators || !pass->counters[i].counter->accumulates) &&
            wp_names_add(&sheet->columns, pass->counters[i].name) == WP_NONE)
            return wp_fail_memory(err);
    return WP_OK;
}

static wp_status write_cells(synth_sheet *sheet, const synth_specimen *specimen, wp_out *text,
                             wp_error *err)
{
    const synth_gpu *gpu = &sheet->job->gpu;
    WP_TRY(synth_count(gpu, &specimen->kernel, &specimen->timing, &sheet->counters, err));
    for (size_t i = 0; i < wp_names_count(&sheet->columns); i++) {
        const char *name = wp_names_text(&sheet->columns, i);
        double value = synth_counter(gpu, &sheet->counters, name);
        if (isnan(value) || value < 0)
            return wp_fail(err, WP_BAD_INPUT, "the model has no value for the counter %s", name);
        sheet->write_cell(text, i, name, (uint64_t)value);
    }
    return wp_out_text(text) ? WP_OK : wp_fail_memory(err);
}

wp_status synth_sheet_text(synth_sheet *sheet, size_t specimen, const wp_out **out, wp_error *err)
{
    const synth_job *job = sheet->job;
    if (!sheet->texts && !(sheet->texts = wp_calloc(job->sizes * job->variants, sizeof(wp_out))))
        return wp_fail_memory(err);
    wp_out *text = &sheet->texts[specimen];
    *out = text;
    return text->length ? WP_OK : write_cells(sheet, &job->specimens[specimen], text, err);
}

void synth_sheet_free(synth_sheet *sheet)
{
    for (size_t i = 0; sheet->texts && i < sheet->job->sizes * sheet->job->variants; i++)
        wp_out_free(&sheet->texts[i]);
    free(sheet->texts);
    wp_names_free(&sheet->columns);
    synth_counters_free(&sheet->counters);
}

void synth_write_rows(wp_out *out, const wp_out *cells, const char *before, const char *after)
{
    size_t before_length = strlen(before), after_length = strlen(after);
    for (const char *cell = cells->text, *end; (end = strchr(cell, '\n')); cell = end + 1) {
        wp_out_write(out, before, before_length);
        wp_out_write(out, cell, (size_t)(end - cell));
        wp_out_write(out, after, after_length);
    }
}
