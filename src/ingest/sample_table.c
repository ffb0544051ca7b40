/* Samples as CSV, which names neither kernels nor addresses: a place is an instruction's text and
 * its source line, and the kernel comes from the trace beside the table. */
#include "ingest/sample_reading.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "format/csv.h"
#include "format/csv_field.h"
#include "format/csv_header.h"
#include "ingest/agents.h"

enum { DISPATCH, TEXT, COMMENT, MASK, ISSUED, TYPE, STALL, WAVES, COLUMNS };
enum { ROWS_BETWEEN_REPORTS = 1 << 14 };

static const char *const column_names[COLUMNS] = {
    "Dispatch_Id",
    "Instruction",
    "Instruction_Comment",
    "Exec_Mask",
    "Wave_Issued_Instruction",
    "Instruction_Type",
    "Stall_Reason",
    "Wave_Count",
};
static const char *const header_names[] = { "Instruction_Comment", "Exec_Mask", NULL };

typedef struct {
    wp_sample_reading *reading;
    wp_csv_file file;
    uint32_t columns[COLUMNS];
    WP_VEC(char) key;
    uint64_t rounded_masks;
} table;

wp_status wp_sample_table_recognise(const char *path, bool *out, wp_error *err)
{
    wp_csv_file file = { 0 };
    wp_status status = wp_csv_file_open(&file, path, header_names, NULL, err);
    *out = status == WP_OK && file.dialect.columns;
    wp_csv_file_close(&file);
    return status;
}

static bool parse_field(const wp_csv_record *row, uint32_t column, uint64_t *out)
{
    return column != WP_NONE &&
           wp_number_parse_u64(row->fields[column], strlen(row->fields[column]), out);
}

static wp_status read_dispatches(wp_sample_reading *reading, wp_csv *csv, const wp_agents *agents,
                                 wp_error *err)
{
    uint32_t id = wp_csv_column(csv, "Dispatch_Id"), name = wp_csv_column(csv, "Kernel_Name");
    uint32_t start = wp_csv_column(csv, "Start_Timestamp");
    uint32_t end = wp_csv_column(csv, "End_Timestamp"), agent = wp_csv_column(csv, "Agent_Id");
    wp_names recorded = { 0 };
    WP_VEC(uint32_t) kernels = { 0 };
    wp_status status = WP_OK;
    const wp_csv_record *row;
    while (status == WP_OK && (status = wp_csv_next(csv, &row, err)) == WP_OK && row) {
        wp_traced_dispatch dispatch = { .gpu = WP_UNTRACED };
        uint64_t start_ns, end_ns;
        if (!parse_field(row, id, &dispatch.id))
            continue;
        if (parse_field(row, start, &start_ns) && parse_field(row, end, &end_ns) &&
            end_ns > start_ns)
            dispatch.duration_ns = (double)(end_ns - start_ns);
        if (agent != WP_NONE)
            wp_agents_gpu_id(agents, row->fields[agent], &dispatch.gpu);
        uint32_t number = wp_names_add(&recorded, row->fields[name]);
        bool known = number < kernels.n ||
                     (number != WP_NONE &&
                      WP_PUSH(kernels, wp_sample_reading_kernel(reading, row->fields[name])));
        dispatch.kernel = known ? kernels.at[number] : WP_NONE;
        if (dispatch.kernel == WP_NONE || !WP_PUSH(reading->dispatches, dispatch))
            status = wp_fail_memory(err);
        else
            reading->samples->kernel_totals.at[dispatch.kernel].traced_ns += dispatch.duration_ns;
    }
    wp_names_free(&recorded);
    free(kernels.at);
    return status;
}

static wp_status read_trace(wp_sample_reading *reading, const wp_sample_files *files, wp_error *err)
{
    static const char *const trace_names[] = { "Kernel_Name", NULL };
    wp_notices *notices = &reading->samples->notices;
    wp_agents agents = { 0 };
    wp_csv *csv = NULL;
    wp_status status =
        files->agents ? wp_agents_read_csv(files->agents, &agents, notices, err) : WP_OK;
    if (status == WP_OK)
        status = wp_csv_open(files->trace, trace_names, notices, &csv, err);
    if (status == WP_OK)
        status = read_dispatches(reading, csv, &agents, err);
    wp_csv_free(csv);
    wp_agents_free(&agents);
    return status == WP_OK ? wp_sample_reading_end_trace(reading, err) : status;
}

static wp_status find_columns(table *t, wp_error *err)
{
    const wp_csv_dialect *dialect = &t->file.dialect;
    for (size_t c = 0; c < COLUMNS; c++) {
        t->columns[c] = WP_NONE;
        for (uint32_t i = 0; i < dialect->columns && t->columns[c] == WP_NONE; i++)
            if (!strcasecmp(dialect->names[i], column_names[c]))
                t->columns[c] = i;
        if (c <= TEXT && t->columns[c] == WP_NONE)
            return wp_fail(err, WP_BAD_INPUT,
                           "%s:%" PRIu64 ": a table of samples needs a column %s", dialect->path,
                           dialect->header_line, column_names[c]);
    }
    /* Host-trap samples end with a correlation id, which is not read. */
    t->file.dialect.last_unused =
        !strcasecmp(dialect->names[dialect->columns - 1], "Correlation_Id");
    return WP_OK;
}

/* Empty if the table has no such column. */
static wp_csv_field field_of(const table *t, size_t column)
{
    return t->columns[column] == WP_NONE
               ? (wp_csv_field){ "", 0 }
               : wp_csv_field_trim(wp_csv_field_at(&t->file.cursor.row, t->columns[column]));
}

static wp_status refuse(const table *t, size_t column, const char *expected, wp_error *err)
{
    wp_csv_cursor_blame(&t->file.cursor, t->columns[column], expected, err);
    return WP_BAD_INPUT;
}

/* A table that went through a data frame may have "4.0" for 4. */
static bool parse_whole(const table *t, wp_csv_field field, uint64_t *out)
{
    if (field.length > 2 && field.at[field.length - 1] == '0' &&
        wp_csv_is_decimal_mark(&t->file.dialect, field.at[field.length - 2]))
        field.length -= 2;
    return wp_number_parse_u64(field.at, field.length, out);
}

static wp_status parse_sample(table *t, wp_sample *sample, wp_error *err)
{
    wp_csv_field mask = field_of(t, MASK), issued = field_of(t, ISSUED), waves = field_of(t, WAVES);
    if (!parse_whole(t, field_of(t, DISPATCH), &sample->dispatch))
        return refuse(t, DISPATCH, "a dispatch id", err);
    sample->has_mask = wp_number_parse_u64(mask.at, mask.length, &sample->exec_mask);
    double rounded;
    if (!sample->has_mask && !wp_csv_field_number(&t->file.dialect, mask, &rounded))
        return refuse(t, MASK, "a mask of 64 bits in decimal", err);
    t->rounded_masks += !sample->has_mask && mask.length;
    sample->has_waves = waves.length > 0;
    if (sample->has_waves && (!parse_whole(t, waves, &sample->waves) || sample->waves > UINT16_MAX))
        return refuse(t, WAVES, "a count of waves", err);
    sample->stochastic = issued.length > 0;
    if (!sample->stochastic)
        return WP_OK;
    uint64_t flag;
    if (!parse_whole(t, issued, &flag) || flag > 1)
        return refuse(t, ISSUED, "0 or 1", err);
    sample->issued = flag;
    wp_csv_field name = field_of(t, sample->issued ? TYPE : STALL);
    if (sample->issued)
        sample->type = wp_instruction_type_of(name.at, name.length);
    else
        sample->stall = wp_stall_of(name.at, name.length);
    return WP_OK;
}

static wp_status add_row(table *t, wp_error *err)
{
    wp_sample sample = { 0 };
    WP_TRY(parse_sample(t, &sample, err));
    /* The comment on an instruction that was not decoded is its address, not a source line. */
    wp_csv_field text = field_of(t, TEXT);
    wp_csv_field comment = text.length ? field_of(t, COMMENT) : text;
    if (!WP_RESERVE(t->key, sizeof(uint64_t) + text.length + comment.length + 2))
        return wp_fail_memory(err);
    char *end = wp_csv_field_copy(&t->file.dialect, text, t->key.at + sizeof(uint64_t));
    end = wp_csv_field_copy(&t->file.dialect, comment, end);
    return wp_sample_reading_add(t->reading, &sample, t->key.at, (size_t)(end - t->key.at), err);
}

static wp_status read_rows(table *t, wp_error *err)
{
    wp_csv_cursor *cursor = &t->file.cursor;
    wp_context *context = t->reading->samples->context;
    wp_context_begin(context, "Reading samples", cursor->stream.file_bytes);
    for (uint64_t rows = 1, reported = 0;; rows++) {
        WP_TRY(wp_csv_cursor_next(cursor, err));
        if (!cursor->row.count) {
            wp_context_advance(context, cursor->stream.file_bytes - reported);
            return wp_csv_cursor_report(cursor, &t->reading->samples->notices, err);
        }
        WP_TRY(add_row(t, err));
        if (rows % ROWS_BETWEEN_REPORTS == 0) {
            uint64_t done = wp_stream_progress(&cursor->stream, wp_csv_cursor_offset(cursor));
            wp_context_advance(context, done - reported);
            reported = done;
        }
    }
}

static wp_status deliver(const table *t, wp_error *err)
{
    const wp_sample_reading *reading = t->reading;
    for (size_t i = 0; i < reading->cells.n; i++) {
        uint64_t kernel;
        const char *key = wp_names_text(&reading->keys, i), *text = key + sizeof kernel;
        memcpy(&kernel, key, sizeof kernel);
        WP_TRY(wp_sample_reading_deliver(reading, i, kernel == WP_UNTRACED ? WP_NONE : kernel,
                                         WP_NO_OFFSET, text, text + strlen(text) + 1, err));
    }
    if (!t->rounded_masks)
        return WP_OK;
    return wp_notices_add(&reading->samples->notices, err, "masks-rounded",
                          "%s: %" PRIu64 " execution masks have lost digits, as in a spreadsheet, "
                          "so active lanes are not shown; use the profiler's own file",
                          t->file.dialect.path, t->rounded_masks);
}

/* The masks that survive rounding are the small ones, which would give too low a mean. */
static void forget_lanes(wp_sample_reading *reading)
{
    for (size_t i = 0; i < reading->cells.n; i++)
        reading->cells.at[i].tally.with_lanes = reading->cells.at[i].tally.lanes = 0;
}

wp_status wp_sample_table_read(wp_sample_reading *reading, const wp_sample_files *files,
                               wp_error *err)
{
    if (files->trace)
        WP_TRY(read_trace(reading, files, err));
    table t = { .reading = reading };
    wp_status status =
        wp_csv_file_open(&t.file, files->table, header_names, reading->samples->context, err);
    if (status == WP_OK)
        status = find_columns(&t, err);
    if (status == WP_OK)
        status = read_rows(&t, err);
    if (t.rounded_masks)
        forget_lanes(reading);
    if (status == WP_OK)
        status = deliver(&t, err);
    wp_csv_file_close(&t.file);
    free(t.key.at);
    return status;
}
