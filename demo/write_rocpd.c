/* rocprofv3's SQLite output: the tables and columns that hold dispatches and counters. As in a real
 * file each table's name ends with the process's id, and a view gives the plain name. */
#include <inttypes.h>
#include <sqlite3.h>

#include "base/file.h"
#include "demo/write.h"

static const struct {
    const char *name, *columns;
} TABLES[] = {
    { "metadata", "tag, value" },
    { "info_process", "pid" },
    { "info_agent", "type, absolute_index, logical_index, type_index, uuid, name, product_name, "
                    "extdata" },
    { "info_pmc", "name" },
    { "info_kernel_symbol", "kernel_name, display_name, sgpr_count, arch_vgpr_count, "
                            "accum_vgpr_count" },
    { "kernel_dispatch", "pid, agent_id, kernel_id, dispatch_id, queue_id, start, \"end\", "
                         "private_segment_size, group_segment_size, workgroup_size_x, "
                         "workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, "
                         "grid_size_z, event_id" },
    { "pmc_event", "event_id, pmc_id, value" },
};
enum { METADATA, PROCESS, AGENT, COUNTER, SYMBOL, DISPATCH, EVENT };

static void begin_insert(wp_out *sql, size_t table)
{
    wp_out_printf(sql, "INSERT INTO rocpd_%s_0 (%s) ", TABLES[table].name, TABLES[table].columns);
}

static void write_cell(wp_out *out, size_t column, const char *name, uint64_t value)
{
    (void)name;
    wp_out_printf(out, "%s(%zu,%" PRIu64 ".0)", column ? "," : "", column + 1, value);
}

static void write_descriptions(wp_out *sql, const synth_sheet *sheet, size_t pid)
{
    const synth_job *job = sheet->job;
    wp_out_puts(sql, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;");
    for (size_t i = 0; i < WP_COUNT(TABLES); i++)
        wp_out_printf(sql,
                      "CREATE TABLE rocpd_%s_0 (id INTEGER PRIMARY KEY, guid TEXT DEFAULT "
                      "'00000000-0000-0000-0000-%012zu', %s);"
                      "CREATE VIEW rocpd_%s AS SELECT * FROM rocpd_%s_0;",
                      TABLES[i].name, pid, TABLES[i].columns, TABLES[i].name, TABLES[i].name);
    begin_insert(sql, METADATA);
    wp_out_puts(sql, "VALUES ('schema_version', '3');");
    begin_insert(sql, PROCESS);
    wp_out_printf(sql, "VALUES (%zu);", pid);
    begin_insert(sql, AGENT);
    wp_out_printf(sql, "VALUES ('GPU', 1, 1, 0, 0, '%s', 'synthetic %s', '", job->gpu.arch->name,
                  job->gpu.model->name);
    synth_write_agent_json(sql, &job->gpu);
    wp_out_puts(sql, "');");
    for (size_t i = 0; i < wp_names_count(&sheet->columns); i++) {
        begin_insert(sql, COUNTER);
        wp_out_printf(sql, "VALUES ('%s');", wp_names_text(&sheet->columns, i));
    }
    for (size_t i = 0; i < job->kernels; i++) {
        const synth_kernel *k = synth_job_kernel(job, i);
        begin_insert(sql, SYMBOL);
        wp_out_printf(sql, "VALUES ('%s', '%s', %u, %u, %u);", job->names[i], job->names[i],
                      k->sgprs, synth_recorded_vgprs(&job->gpu, k),
                      synth_recorded_agprs(&job->gpu, k));
    }
}

static void write_dispatch(wp_out *sql, const synth_walk *walk, const wp_out *cells)
{
    const synth_kernel *k = walk->launch;
    begin_insert(sql, DISPATCH);
    wp_out_printf(sql,
                  "VALUES (1, 1, %zu, %zu, 1, %" PRIu64 ", %" PRIu64
                  ", %u, %u, %u, 1, 1, %u, 1, 1, %zu);",
                  walk->kernel + 1, walk->done, walk->start_ns, walk->end_ns, k->scratch_bytes,
                  k->lds_bytes, k->workgroup_size, k->workgroups * k->workgroup_size, walk->done);
    begin_insert(sql, EVENT);
    wp_out_printf(sql, "SELECT %zu, * FROM (VALUES %s);", walk->done, cells->text);
}

/* Runs the statements, and empties `sql`. */
static wp_status execute(sqlite3 *db, wp_out *sql, wp_error *err)
{
    const char *text = wp_out_text(sql);
    if (!text)
        return wp_fail_memory(err);
    if (sqlite3_exec(db, text, NULL, NULL, NULL) != SQLITE_OK)
        return wp_fail(err, WP_IO, "%s", sqlite3_errmsg(db));
    sql->length = 0;
    return WP_OK;
}

static wp_status fill(sqlite3 *db, wp_out *sql, synth_sheet *sheet, synth_walk walk, wp_error *err)
{
    WP_TRY(synth_sheet_add_pass(sheet, walk.pass, true, err));
    write_descriptions(sql, sheet, synth_walk_pid(&walk));
    while (synth_walk_next(&walk)) {
        const wp_out *cells;
        WP_TRY(synth_sheet_text(sheet, walk.specimen, &cells, err));
        write_dispatch(sql, &walk, cells);
        WP_TRY(execute(db, sql, err));
    }
    wp_out_puts(sql, "COMMIT;");
    return execute(db, sql, err);
}

static wp_status write_database(synth_walk walk, const char *path, wp_error *err)
{
    sqlite3 *db = NULL;
    wp_out sql = { 0 };
    synth_sheet sheet = { .job = walk.job, .write_cell = write_cell };
    wp_status status = sqlite3_open(path, &db) == SQLITE_OK
                           ? fill(db, &sql, &sheet, walk, err)
                           : wp_fail(err, WP_IO, "%s", sqlite3_errmsg(db));
    if (status != WP_OK)
        wp_error_prefix(err, "%s: ", path);
    sqlite3_close(db);
    synth_sheet_free(&sheet);
    wp_out_free(&sql);
    return status;
}

wp_status synth_write_rocpd(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    wp_arena arena = { 0 };
    wp_status status = WP_OK;
    for (size_t pass = 0; status == WP_OK && pass < job->plan->pass_count; pass++) {
        synth_walk walk = { .job = job, .rank = rank, .pass = pass };
        const char *path = wp_arena_printf(&arena, "%s/pmc_%zu/%zu_results.db", folder, pass + 1,
                                           synth_walk_pid(&walk));
        const char *parent = wp_path_parent(&arena, path);
        status = parent ? wp_folder_make(parent, err) : wp_fail_memory(err);
        if (status == WP_OK)
            status = write_database(walk, path, err);
    }
    wp_arena_free(&arena);
    return status;
}
