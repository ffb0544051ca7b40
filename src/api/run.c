/* The public runs and selections. */
#include "api/api.h"
#include "catalog/rules.h"
#include "ingest/source.h"
#include "view/report.h"

static wp_status list_counters(const wp_arch *arch, const char *const *metrics, wp_names *counters,
                               wp_error *err)
{
    wp_strings words = wp_api_words(metrics);
    wp_choices choices = { 0 };
    wp_status status = wp_arch_choose(arch, &words, &choices, err);
    for (wp_normal normal = 0; status == WP_OK && normal < WP_NORMALS; normal++)
        status = wp_choices_counters(arch, &choices, normal, counters, err);
    free(choices.at);
    return status == WP_OK ? wp_arch_rule_counters(arch, counters, err) : status;
}

static wp_status read_run(waveprof_run *run, wp_source *source,
                          const waveprof_open_options *options, wp_error *err)
{
    run->device_kinds = wp_source_run_count(source);
    if (options->device_kind >= run->device_kinds)
        return wp_fail(err, WP_BAD_INPUT, "device_kind must be below %zu for this input",
                       run->device_kinds);
    const char *arch = wp_system_text(wp_source_system(source, options->device_kind), "gpu_arch");
    WP_TRY(wp_catalog_arch(run->catalog, arch, &run->arch, err));
    wp_names counters = { 0 };
    wp_status status =
        options->metrics ? list_counters(run->arch, options->metrics, &counters, err) : WP_OK;
    if (status == WP_OK)
        status = wp_source_read(source, options->device_kind, options->metrics ? &counters : NULL,
                                &run->run, err);
    wp_names_free(&counters);
    WP_TRY(status);
    run->notices = wp_api_notices(&run->arena, &run->run->notices);
    return run->notices ? WP_OK : wp_fail_memory(err);
}

static wp_status open_run(waveprof_run *run, const char *path, const void *given, wp_error *err)
{
    waveprof_open_options options = { 0 };
    wp_status status = wp_api_options(given, &options, sizeof options, err);
    wp_context_init(&run->context, options.threads, options.memory_bytes);
    WP_TRY(status);
    if (!path)
        return wp_fail(err, WP_BAD_USAGE, "name a path to open");
    WP_TRY(wp_catalog_open(options.config_dir, &run->catalog, err));
    wp_source *source;
    wp_source_options how = { .arch = options.arch, .specs_correction = options.specs_correction };
    WP_TRY(wp_source_open(&run->context, run->catalog, path, &how, &source, err));
    status = read_run(run, source, &options, err);
    wp_source_free(source);
    return status;
}

waveprof_status waveprof_open(const char *path, const waveprof_open_options *options,
                              waveprof_run **out, waveprof_error *err)
{
    wp_error inner;
    waveprof_run *run = calloc(1, sizeof *run);
    wp_status status = run ? open_run(run, path, options, &inner) : wp_fail_memory(&inner);
    if (status != WP_OK)
        waveprof_run_free(run);
    *out = status == WP_OK ? run : NULL;
    return wp_api_return(status, &inner, err);
}

void waveprof_run_free(waveprof_run *run)
{
    if (!run)
        return;
    wp_run_free(run->run);
    wp_catalog_free(run->catalog);
    wp_arena_free(&run->arena);
    free(run);
}

size_t waveprof_run_device_kinds(const waveprof_run *run)
{
    return run->device_kinds;
}

const char *waveprof_run_fact(const waveprof_run *run, const char *name)
{
    const wp_fact *fact = wp_system_find(&run->run->system, name);
    return fact ? fact->text : NULL;
}

const waveprof_notice *waveprof_run_notice(const waveprof_run *run, size_t index)
{
    return index < run->run->notices.list.n ? &run->notices[index] : NULL;
}

static wp_status select_from(waveprof_selection *s, const waveprof_run *run, const void *given,
                             wp_error *err)
{
    waveprof_filter words = { 0 };
    WP_TRY(wp_api_options(given, &words, sizeof words, err));
    wp_filter filter = {
        .kernels = wp_api_words(words.kernels),
        .dispatches = wp_api_words(words.dispatches),
        .gpus = wp_api_words(words.gpus),
        .ranks = wp_api_words(words.ranks),
        .nodes = wp_api_words(words.nodes),
    };
    s->subject = (wp_selected_run){ .run = run->run, .arch = run->arch, .path = run->run->path };
    wp_selection *selection = &s->subject.selection;
    WP_TRY(wp_run_select(run->run, &filter, selection, err));
    if (!(s->kernels = wp_calloc(selection->kernel_count, sizeof *s->kernels)))
        return wp_fail_memory(err);
    for (size_t i = 0; i < selection->kernel_count; i++) {
        const wp_kernel_stats *k = &selection->kernels[i];
        s->kernels[i] = (waveprof_kernel){ wp_names_text(&run->run->kernels, k->kernel),
                                           k->index,
                                           k->count,
                                           k->total_ns,
                                           k->mean_ns,
                                           k->median_ns,
                                           k->percent };
    }
    return WP_OK;
}

waveprof_status waveprof_select(waveprof_run *run, const waveprof_filter *filter,
                                waveprof_selection **out, waveprof_error *err)
{
    wp_error inner;
    waveprof_selection *selection = calloc(1, sizeof *selection);
    wp_status status =
        selection ? select_from(selection, run, filter, &inner) : wp_fail_memory(&inner);
    if (status != WP_OK)
        waveprof_selection_free(selection);
    *out = status == WP_OK ? selection : NULL;
    return wp_api_return(status, &inner, err);
}

void waveprof_selection_free(waveprof_selection *selection)
{
    if (!selection)
        return;
    wp_selection_free(&selection->subject.selection);
    free(selection->kernels);
    free(selection);
}

size_t waveprof_selection_dispatches(const waveprof_selection *selection)
{
    return selection->subject.selection.count;
}

const waveprof_kernel *waveprof_selection_kernel(const waveprof_selection *selection, size_t index)
{
    return index < selection->subject.selection.kernel_count ? &selection->kernels[index] : NULL;
}
