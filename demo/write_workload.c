/* Workload folders as rocprofiler-compute writes them. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "demo/write.h"

enum { LINE_BYTES = 512 };

static void write_wide_cell(wp_out *out, size_t column, const char *name, uint64_t value)
{
    (void)column, (void)name;
    wp_out_printf(out, ",%" PRIu64 ".0", value);
}

static void write_long_cell(wp_out *out, size_t column, const char *name, uint64_t value)
{
    (void)column;
    wp_out_printf(out, "%s,%" PRIu64 ".0\n", name, value);
}

/* The columns from Grid_Size to SGPR. */
static void format_launch(char text[LINE_BYTES], const synth_walk *walk)
{
    const synth_kernel *k = walk->launch;
    snprintf(text, LINE_BYTES, "%u,%u,%u,%u,%u,%u,%u", k->workgroups * k->workgroup_size,
             k->workgroup_size, k->lds_bytes, k->scratch_bytes,
             synth_recorded_vgprs(&walk->job->gpu, k), synth_recorded_agprs(&walk->job->gpu, k),
             k->sgprs);
}

/* A joined file has lost its process, and has its times last. */
static void write_wide_header(wp_out *out, const synth_sheet *sheet, bool joined)
{
    wp_out_printf(out,
                  "Dispatch_ID,GPU_ID,%sGrid_Size,Workgroup_Size,LDS_Per_Workgroup,"
                  "Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,Wave_Size,Kernel_Name%s",
                  joined ? "" : "Queue_ID,PID,TID,",
                  joined ? "" : ",Start_Timestamp,End_Timestamp");
    for (size_t i = 0; i < wp_names_count(&sheet->columns); i++) {
        const char *name = wp_names_text(&sheet->columns, i);
        wp_out_printf(out, ",%s", wp_text_ends(name, "_ACCUM") ? "SQ_ACCUM_PREV_HIRES" : name);
    }
    wp_out_puts(out, joined ? ",Start_Timestamp,End_Timestamp\n" : "\n");
}

static wp_status write_wide_rows(wp_out *out, synth_sheet *sheet, synth_walk walk, bool joined,
                                 wp_error *err)
{
    write_wide_header(out, sheet, joined);
    while (!out->error && synth_walk_next(&walk)) {
        const wp_out *cells;
        char launch[LINE_BYTES];
        WP_TRY(synth_sheet_text(sheet, walk.specimen, &cells, err));
        format_launch(launch, &walk);
        wp_out_printf(out, "%zu,0,", walk.done - 1);
        if (!joined)
            wp_out_printf(out, "1,%zu,%zu,", synth_walk_pid(&walk), synth_walk_pid(&walk));
        wp_out_printf(out, "%s,%d,\"%s\"", launch, SYNTH_LANES, walk.job->names[walk.kernel]);
        if (joined)
            wp_out_write(out, cells->text, cells->length);
        wp_out_printf(out, ",%" PRIu64 ",%" PRIu64, walk.start_ns, walk.end_ns);
        if (!joined)
            wp_out_write(out, cells->text, cells->length);
        wp_out_putc(out, '\n');
    }
    return WP_OK;
}

/* A pass with an accumulator is named after the counter that it integrates. */
static void name_pass(char name[LINE_BYTES], const wp_plan *plan, size_t pass)
{
    size_t plain_before = 0;
    for (size_t i = 0; i < pass; i++)
        plain_before += !plan->passes[i].accumulator;
    if (plan->passes[pass].accumulator)
        snprintf(name, LINE_BYTES, "%s", plan->passes[pass].accumulator->registers[0]->name);
    else
        snprintf(name, LINE_BYTES, "pmc_perf_%zu", plain_before);
}

static wp_status write_perfmon(const wp_plan *plan, const char *folder, wp_error *err)
{
    for (size_t pass = 0; pass < plan->pass_count; pass++) {
        char name[LINE_BYTES];
        wp_out out;
        name_pass(name, plan, pass);
        WP_TRY(synth_open(&out, err, folder, "perfmon/%s.txt", name));
        wp_pass_write_pmc(&plan->passes[pass], &out);
        WP_TRY(wp_out_close(&out, WP_OK, err));
    }
    return WP_OK;
}

static wp_status write_pass(synth_walk walk, const char *folder, wp_error *err)
{
    char name[LINE_BYTES];
    wp_out out;
    name_pass(name, walk.job->plan, walk.pass);
    WP_TRY(synth_open(&out, err, folder, "%s.csv", name));
    synth_sheet sheet = { .job = walk.job, .write_cell = write_wide_cell };
    wp_status status = synth_sheet_add_pass(&sheet, walk.pass, true, err);
    if (status == WP_OK)
        status = write_wide_rows(&out, &sheet, walk, false, err);
    synth_sheet_free(&sheet);
    return wp_out_close(&out, status, err);
}

wp_status synth_write_passes(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    for (size_t pass = 0; pass < job->plan->pass_count; pass++)
        WP_TRY(write_pass((synth_walk){ .job = job, .rank = rank, .pass = pass }, folder, err));
    return write_perfmon(job->plan, folder, err);
}

wp_status synth_write_wide(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    WP_TRY(write_perfmon(job->plan, folder, err));
    wp_out out;
    WP_TRY(synth_open(&out, err, folder, "pmc_perf.csv"));
    synth_sheet sheet = { .job = job, .write_cell = write_wide_cell };
    wp_status status = WP_OK;
    for (size_t pass = 0; status == WP_OK && pass < job->plan->pass_count; pass++) {
        status = synth_sheet_add_pass(&sheet, pass, false, err);
        if (status == WP_OK && job->plan->passes[pass].accumulator)
            status =
                write_pass((synth_walk){ .job = job, .rank = rank, .pass = pass }, folder, err);
    }
    if (status == WP_OK)
        status = write_wide_rows(&out, &sheet, (synth_walk){ .job = job, .rank = rank }, true, err);
    synth_sheet_free(&sheet);
    return wp_out_close(&out, status, err);
}

static wp_status write_long_rows(wp_out *out, synth_sheet *sheet, synth_walk walk, wp_error *err)
{
    WP_TRY(synth_sheet_add_pass(sheet, walk.pass, true, err));
    while (!out->error && synth_walk_next(&walk)) {
        const wp_out *cells;
        char launch[LINE_BYTES], before[2 * LINE_BYTES];
        WP_TRY(synth_sheet_text(sheet, walk.specimen, &cells, err));
        format_launch(launch, &walk);
        snprintf(before, sizeof before, "1,%zu,%s,\"%s\",%" PRIu64 ",%" PRIu64 ",%zu,", walk.done,
                 launch, walk.job->names[walk.kernel], walk.start_ns, walk.end_ns, walk.kernel + 1);
        synth_write_rows(out, cells, before, "\r\n");
    }
    return WP_OK;
}

wp_status synth_write_long(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    wp_out out;
    WP_TRY(write_perfmon(job->plan, folder, err));
    WP_TRY(synth_open(&out, err, folder, "profiling_config.yaml"));
    wp_out_puts(&out, "format_rocprof_output: rocpd\n");
    WP_TRY(wp_out_close(&out, WP_OK, err));
    WP_TRY(synth_open(&out, err, folder, "pmc_perf.csv"));
    wp_out_puts(&out, "GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,"
                      "Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,Kernel_Name,Start_Timestamp,"
                      "End_Timestamp,Kernel_ID,Counter_Name,Counter_Value\r\n");
    wp_status status = WP_OK;
    for (size_t pass = 0; status == WP_OK && pass < job->plan->pass_count; pass++) {
        synth_sheet sheet = { .job = job, .write_cell = write_long_cell };
        synth_walk walk = { .job = job, .rank = rank, .pass = pass };
        status = write_long_rows(&out, &sheet, walk, err);
        synth_sheet_free(&sheet);
    }
    return wp_out_close(&out, status, err);
}
