#include "ingest/pass_set.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "ingest/kernel_name.h"

typedef struct {
    const wp_input_file *file;
    wp_reading reading;
    wp_agents agents;
} loaded_file;

typedef struct {
    const wp_pass_request *request;
    loaded_file *files;
} batch;

/* The nth pass in each of some files: one execution of the application, a process to a file. */
typedef struct {
    const wp_pass_request *request;
    wp_pass_set *set;
    loaded_file *files;
    size_t file_count, nth;

    wp_set_pass pass;
    wp_sequence sequence;
    size_t wrapped; /* the first pids belong at the end, once the rows are gathered */
    double *durations_ns;
    wp_error *err;
} execution;

static bool is_joined(const wp_input_file *file)
{
    return file->kind == WP_FILE_WIDE_CSV && !strcmp(file->pass, WP_JOINED_PASS);
}

static wp_status load_file(void *argument, size_t task, size_t worker, wp_error *err)
{
    (void)worker;
    const batch *b = argument;
    loaded_file *loaded = &b->files[task];
    const wp_input_file *file = loaded->file;
    char level[256];
    snprintf(level, sizeof level, "%s_ACCUM", file->pass);
    const char *accumulator = wp_is_level_name(file->pass) ? level : WP_ACCUMULATOR;
    wp_read_request request = { b->request->context, b->request->arch, b->request->counters,
                                is_joined(file) ? NULL : accumulator };
    WP_TRY(wp_input_file_read(file, &request, &loaded->reading, err));
    /* The other formats give each GPU's place themselves. */
    if (file->kind == WP_FILE_JSON || file->kind == WP_FILE_ROCPD)
        return WP_OK;
    return wp_input_file_agents(file, &loaded->agents, &loaded->reading.notices, err);
}

static wp_raw_pass *raw_pass_of(const execution *e, size_t file)
{
    wp_reading *reading = &e->files[file].reading;
    return e->nth < reading->passes.n ? &reading->passes.at[e->nth] : NULL;
}

/* A file whose rows name no process is one process. */
static uint64_t pid_of(const execution *e, size_t file, const wp_launch *launch)
{
    if (launch->pid != WP_UNRECORDED || e->file_count == 1)
        return launch->pid;
    return e->files[file].file->pid != WP_UNRECORDED ? e->files[file].file->pid : file;
}

static int compare_pids(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* How many of the sorted pids were given out after the counter wrapped round. Its limit is a power
 * of two, so 32760, 32765, 301 is a job that started in that order. */
static size_t count_wrapped(const uint64_t *pids, size_t count)
{
    const uint64_t near = 2048, lowest_limit = 32768, highest = count ? pids[count - 1] : 0;
    uint64_t limit = lowest_limit;
    while (limit <= highest && limit < UINT32_MAX)
        limit *= 2;
    size_t wrapped = 0;
    while (wrapped < count && pids[wrapped] < near)
        wrapped++;
    return wrapped < count && highest < limit && pids[wrapped] >= limit - near ? wrapped : 0;
}

/* Pids rise as processes start; which of them reaches the GPU first is a race. */
static bool list_processes(execution *e)
{
    wp_names seen = { 0 };
    bool ok = true;
    for (size_t f = 0; ok && f < e->file_count; f++) {
        const wp_raw_pass *raw = raw_pass_of(e, f);
        uint64_t last = WP_UNRECORDED;
        for (size_t i = 0; ok && raw && i < raw->records.n; i++) {
            uint64_t pid =
                pid_of(e, f, &e->files[f].reading.launches.at[raw->records.at[i].launch]);
            if (pid == last || pid == WP_UNRECORDED)
                continue;
            last = pid;
            uint32_t number = wp_names_add_bytes(&seen, &pid, sizeof pid);
            ok = number < e->sequence.pids.n ||
                 (number != WP_NONE && WP_PUSH(e->sequence.pids, pid));
        }
    }
    wp_names_free(&seen);
    if (e->sequence.pids.n)
        qsort(e->sequence.pids.at, e->sequence.pids.n, sizeof(uint64_t), compare_pids);
    e->wrapped = count_wrapped(e->sequence.pids.at, e->sequence.pids.n);
    return ok;
}

static uint32_t process_of(const execution *e, uint64_t pid)
{
    const uint64_t *pids = e->sequence.pids.at;
    const uint64_t *found =
        pids ? bsearch(&pid, pids, e->sequence.pids.n, sizeof pid, compare_pids) : NULL;
    size_t count = e->sequence.pids.n;
    return found ? (uint32_t)(((size_t)(found - pids) + count - e->wrapped) % count) : WP_NONE;
}

static void put_pids_in_launch_order(execution *e)
{
    uint64_t *pids = e->sequence.pids.at;
    for (; e->wrapped; e->wrapped--) {
        uint64_t first = pids[0];
        memmove(pids, pids + 1, (e->sequence.pids.n - 1) * sizeof *pids);
        pids[e->sequence.pids.n - 1] = first;
    }
}

static uint32_t clean_kernel(wp_pass_set *set, const char *recorded)
{
    uint32_t number = wp_names_add(&set->recorded_kernels, recorded);
    if (number < set->clean_kernels.n)
        return set->clean_kernels.at[number];
    char *name = number == WP_NONE ? NULL : wp_kernel_name_clean(recorded);
    uint32_t kernel = name ? wp_names_add(&set->kernels, name) : WP_NONE;
    free(name);
    return kernel != WP_NONE && WP_PUSH(set->clean_kernels, kernel) ? kernel : WP_NONE;
}

static wp_status add_origin(execution *e, size_t file, const wp_launch *launch, uint32_t *out)
{
    const loaded_file *loaded = &e->files[file];
    wp_pass_set *set = e->set;
    wp_launch_origin origin = {
        .kernel = clean_kernel(set, wp_names_text(&loaded->reading.kernels, launch->kernel)),
        .process = process_of(e, pid_of(e, file, launch)),
        .gpu = WP_UNRECORDED,
        .queue = launch->queue,
        .wave_size = launch->wave_size,
    };
    memcpy(origin.launch, launch->launch, sizeof origin.launch);
    const char *agent =
        launch->agent == WP_NONE ? "" : wp_names_text(&loaded->reading.agents, launch->agent);
    if (*agent && !wp_agents_gpu_id(&loaded->agents, agent, &origin.gpu))
        return wp_fail(e->err, WP_BAD_INPUT, "%s: '%.40s' is not the id of a GPU",
                       loaded->file->path, agent);
    if (origin.kernel == WP_NONE || !WP_RESERVE(set->origins, set->origins.n + 1))
        return wp_fail_memory(e->err);
    *out = wp_names_add_bytes(&set->origin_keys, &origin, sizeof origin);
    if (*out == set->origins.n)
        set->origins.at[set->origins.n++] = origin;
    return *out == WP_NONE ? wp_fail_memory(e->err) : WP_OK;
}

static wp_status add_records(execution *e, size_t file, const wp_raw_pass *raw)
{
    const wp_reading *reading = &e->files[file].reading;
    wp_sequence *sequence = &e->sequence;
    uint32_t *origins = wp_rows_new(reading->launches.n);
    wp_status status = origins ? WP_OK : wp_fail_memory(e->err);
    for (size_t i = 0; status == WP_OK && i < raw->records.n; i++) {
        const wp_record *record = &raw->records.at[i];
        if (origins[record->launch] == WP_NONE)
            status = add_origin(e, file, &reading->launches.at[record->launch],
                                &origins[record->launch]);
        size_t row = sequence->count++;
        sequence->origins[row] = origins[record->launch];
        sequence->ids[row] = record->id;
        sequence->starts_ns[row] = record->start_ns;
        e->durations_ns[row] = record->duration_ns > 0 ? record->duration_ns : NAN;
    }
    free(origins);
    return status;
}

/* Where the file's name does not say what was accumulated, a lone level counter in the pass does.
 */
static wp_status name_accumulator(const wp_raw_pass *raw, wp_error *err)
{
    uint32_t column = wp_names_find(wp_table_columns(raw->table), WP_ACCUMULATOR);
    char name[256];
    size_t levels = 0;
    for (size_t i = 0; column != WP_NONE && i < wp_names_count(&raw->recorded); i++) {
        if (wp_is_level_name(wp_names_text(&raw->recorded, i))) {
            snprintf(name, sizeof name, "%s_ACCUM", wp_names_text(&raw->recorded, i));
            levels++;
        }
    }
    return levels == 1 ? wp_table_rename_column(raw->table, column, name, err) : WP_OK;
}

static wp_status take_counters(execution *e, wp_raw_pass *raw)
{
    WP_TRY(name_accumulator(raw, e->err));
    wp_table *table = raw->table;
    raw->table = NULL;
    e->sequence.has_counters |= wp_names_count(&raw->recorded) > 0;
    if (e->pass.table)
        return wp_table_absorb(e->pass.table, table, e->err);
    e->pass.table = table;
    e->pass.signature = wp_raw_pass_signature(raw);
    if (wp_is_level_name(e->files[0].file->pass))
        e->pass.signature += wp_text_hash(e->files[0].file->pass);
    return WP_OK;
}

static wp_status gather_rows(execution *e, size_t rows)
{
    e->durations_ns = wp_calloc(rows, sizeof *e->durations_ns);
    if (!e->durations_ns || !wp_sequence_allocate(&e->sequence, rows) || !list_processes(e))
        return wp_fail_memory(e->err);
    for (size_t f = 0; f < e->file_count; f++) {
        wp_raw_pass *raw = raw_pass_of(e, f);
        if (!raw)
            continue;
        WP_TRY(add_records(e, f, raw));
        WP_TRY(take_counters(e, raw));
        wp_raw_pass_free(raw);
        e->sequence.cut_short |= wp_notices_has(&e->files[f].reading.notices, "cut-off-line") &&
                                 e->nth + 1 == e->files[f].reading.passes.n;
    }
    return WP_OK;
}

/* Blank cells leave a few gaps. Taking turns leaves a counter out of half the dispatches or more.
 */
static wp_status detect_rotation(execution *e)
{
    const wp_table *table = e->pass.table;
    size_t rows = e->sequence.count;
    for (uint32_t c = 0; !e->pass.rotated && c < wp_names_count(wp_table_columns(table)); c++) {
        size_t missing = 0;
        double values[1024];
        for (size_t row = 0; wp_table_has_gaps(table, c) && row < rows; row += WP_COUNT(values)) {
            size_t count = wp_min(rows - row, WP_COUNT(values));
            WP_TRY(wp_table_read(table, c, row, count, values, e->err));
            for (size_t i = 0; i < count; i++)
                missing += isnan(values[i]) != 0;
        }
        e->pass.rotated = 2 * missing >= rows && missing < rows;
    }
    return WP_OK;
}

static wp_status keep_times(execution *e)
{
    size_t rows = e->sequence.count, untimed = 0;
    while (untimed < rows && isnan(e->durations_ns[untimed]))
        untimed++;
    if (e->request->keep_starts &&
        !(e->pass.starts_ns = wp_arena_copy(&e->set->arena, e->sequence.starts_ns, rows,
                                            sizeof *e->pass.starts_ns)))
        return wp_fail_memory(e->err);
    return untimed < rows ? wp_table_put_column(e->pass.table, WP_DURATION, e->durations_ns, e->err)
                          : WP_OK;
}

/* A joined file alone gives the durations. */
static void add_times(const execution *e, wp_sequence *to)
{
    bool counts = !e->set->passes.n || !e->set->passes.at[0].joined;
    to->pass_count++;
    for (size_t row = 0; counts && row < to->count; row++) {
        if (isnan(e->durations_ns[row]))
            continue;
        if (!to->timed[row]++)
            to->starts_ns[row] = e->sequence.starts_ns[row];
        to->totals_ns[row] += e->durations_ns[row];
    }
}

static wp_status share_sequence(execution *e)
{
    wp_pass_set *set = e->set;
    size_t s = 0;
    while (s < set->sequences.n && !wp_sequence_equal(&set->sequences.at[s], &e->sequence))
        s++;
    e->pass.sequence = (uint32_t)s;
    if (s < set->sequences.n) {
        add_times(e, &set->sequences.at[s]);
        return WP_OK;
    }
    size_t bytes = e->sequence.count * WP_SEQUENCE_ROW_BYTES;
    WP_TRY(wp_context_charge(set->context, bytes, "the list of dispatches", e->err));
    set->charged_bytes += bytes;
    add_times(e, &e->sequence);
    if (!WP_PUSH(set->sequences, e->sequence))
        return wp_fail_memory(e->err);
    e->sequence = (wp_sequence){ 0 };
    return WP_OK;
}

static wp_status add_execution(execution *e, size_t passes_in_file)
{
    const wp_input_file *first = e->files[0].file;
    size_t rows = 0;
    for (size_t f = 0; f < e->file_count; f++)
        rows += raw_pass_of(e, f) ? raw_pass_of(e, f)->records.n : 0;
    if (!rows)
        return wp_notices_add(&e->set->notices, e->err, "pass-empty",
                              "%s holds no dispatches, so that pass is left out",
                              wp_path_name(first->path));
    e->pass.name = passes_in_file == 1
                       ? first->pass
                       : wp_arena_printf(&e->set->arena, "%s (pass %zu)", first->pass, e->nth + 1);
    e->pass.file = passes_in_file == 1 && e->file_count == 1 ? first : NULL;
    e->pass.joined = is_joined(first);
    WP_TRY(gather_rows(e, rows));
    put_pids_in_launch_order(e);
    if (first->kind != WP_FILE_WIDE_CSV || (e->set->is_ours && !e->pass.joined))
        WP_TRY(detect_rotation(e));
    WP_TRY(keep_times(e));
    WP_TRY(share_sequence(e));
    if (!e->pass.name || !WP_PUSH(e->set->passes, e->pass))
        return wp_fail_memory(e->err);
    e->pass.table = NULL;
    return WP_OK;
}

static wp_status take_notices(wp_pass_set *set, const loaded_file *loaded, wp_error *err)
{
    WP_TRY(wp_notices_copy(&set->notices, &loaded->reading.notices, err));
    if (!loaded->reading.rounded_times || wp_notices_has(&set->notices, "times-lost"))
        return WP_OK;
    return wp_notices_add(&set->notices, err, "times-lost",
                          "the timestamps in %s have lost their precision, as when a spreadsheet "
                          "saves them like 8.1097E+14, so they give no durations; metrics that "
                          "need no time are not affected",
                          wp_path_name(loaded->file->path));
}

static wp_status add_files_of_pass(const wp_pass_request *request, loaded_file *files, size_t count,
                                   wp_pass_set *set, wp_error *err)
{
    size_t passes = 1;
    for (size_t f = 0; f < count; f++) {
        passes = wp_max(passes, files[f].reading.passes.n);
        WP_TRY(take_notices(set, &files[f], err));
    }
    for (size_t nth = 0; nth < passes; nth++) {
        execution e = { request, set, files, count, nth, .err = err };
        wp_status status = add_execution(&e, passes);
        wp_table_free(e.pass.table);
        wp_sequence_free(&e.sequence);
        free(e.durations_ns);
        WP_TRY(status);
    }
    return WP_OK;
}

/* Where the files of the pass that starts at `first` end. */
static size_t end_of_pass(const wp_input_files *files, size_t first)
{
    size_t end = first + 1;
    while (end < files->n && !strcmp(files->at[end].pass, files->at[first].pass))
        end++;
    return end;
}

static wp_status read_batch(const wp_pass_request *request, const wp_input_files *files,
                            wp_pass_set *set, wp_error *err)
{
    batch b = { request, wp_calloc(files->n, sizeof *b.files) };
    if (!b.files)
        return wp_fail_memory(err);
    for (size_t i = 0; i < files->n; i++)
        b.files[i].file = &files->at[i];
    wp_status status =
        wp_parallel(request->context, request->workers, files->n, load_file, &b, err);
    for (size_t first = 0, end; status == WP_OK && first < files->n; first = end) {
        end = end_of_pass(files, first);
        status = add_files_of_pass(request, b.files + first, end - first, set, err);
    }
    for (size_t i = 0; i < files->n; i++) {
        wp_reading_free(&b.files[i].reading);
        wp_agents_free(&b.files[i].agents);
    }
    free(b.files);
    return status;
}

wp_status wp_pass_set_read(const wp_pass_request *request, const wp_job_part *part,
                           wp_pass_set *out, wp_error *err)
{
    *out = (wp_pass_set){ .context = request->context, .is_ours = part->is_ours };
    const wp_input_files *files = &part->files;
    /* Few readings are alive at once, since each has a record for every dispatch. */
    size_t most = request->workers > 1 ? 4 * request->workers : 1;
    for (size_t first = 0, end = 0; first < files->n; first = end) {
        while (end < files->n && end - first < most)
            end = end_of_pass(files, end);
        wp_input_files some = { files->at + first, end - first, 0 };
        WP_TRY(read_batch(request, &some, out, err));
    }
    return WP_OK;
}

void wp_pass_set_free(wp_pass_set *set)
{
    for (size_t i = 0; i < set->passes.n; i++)
        wp_table_free(set->passes.at[i].table);
    for (size_t i = 0; i < set->sequences.n; i++)
        wp_sequence_free(&set->sequences.at[i]);
    if (set->charged_bytes)
        wp_context_refund(set->context, set->charged_bytes);
    free(set->passes.at);
    free(set->sequences.at);
    free(set->origins.at);
    free(set->clean_kernels.at);
    wp_names_free(&set->kernels);
    wp_names_free(&set->origin_keys);
    wp_names_free(&set->recorded_kernels);
    wp_notices_free(&set->notices);
    wp_arena_free(&set->arena);
    *set = (wp_pass_set){ 0 };
}
