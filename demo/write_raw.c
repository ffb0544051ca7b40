/* The CSV and JSON output of rocprofv3 7, with the fields that describe a GPU, a dispatch and its
 * counters. Node 0 is the CPU and node 1 the GPU. */
#include <inttypes.h>
#include <stdio.h>

#include "demo/write.h"

enum { LINE_BYTES = 1024 };

typedef wp_status pass_fn(wp_out *out, synth_sheet *sheet, synth_walk walk, wp_error *err);

static wp_status write_each_pass(synth_walk walk, const char *folder, const char *suffix,
                                 synth_cell_fn *write_cell, pass_fn *write_pass, wp_error *err)
{
    for (; walk.pass < walk.job->plan->pass_count; walk.pass++) {
        wp_out out;
        WP_TRY(synth_open(&out, err, folder, "pmc_%zu/%zu_%s", walk.pass + 1, synth_walk_pid(&walk),
                          suffix));
        synth_sheet sheet = { .job = walk.job, .write_cell = write_cell };
        wp_status status = synth_sheet_add_pass(&sheet, walk.pass, true, err);
        if (status == WP_OK)
            status = write_pass(&out, &sheet, walk, err);
        synth_sheet_free(&sheet);
        WP_TRY(wp_out_close(&out, status, err));
    }
    return WP_OK;
}

static wp_status write_agents(wp_out *out, synth_sheet *sheet, synth_walk walk, wp_error *err)
{
    (void)sheet, (void)err;
    const synth_gpu *gpu = &walk.job->gpu;
    const wp_model *m = gpu->model;
    wp_out_puts(out, "\"Node_Id\",\"Logical_Node_Id\",\"Agent_Type\",\"Simd_Count\","
                     "\"Wave_Front_Size\",\"Num_Xcc\",\"Cu_Count\",\"Num_Shader_Banks\","
                     "\"Simd_Per_Cu\",\"Max_Engine_Clk_Fcompute\",\"Max_Waves_Per_Cu\","
                     "\"Workgroup_Max_Size\",\"Name\",\"Vendor_Name\",\"Product_Name\"\n"
                     "0,0,\"CPU\",0,0,1,1,0,0,0,0,0,\"synthetic\",\"CPU\",\"synthetic\"\n");
    wp_out_printf(out, "1,1,\"GPU\",%u,%d,%u,%u,%u,%d,%g,%g,1024,\"%s\",\"AMD\",\"synthetic %s\"\n",
                  m->cus * SYNTH_SIMDS, SYNTH_LANES, m->xcds, m->cus, m->shader_engines,
                  SYNTH_SIMDS, m->sclk_mhz, gpu->wave_slots, gpu->arch->name, m->name);
    return WP_OK;
}

static void write_csv_cell(wp_out *out, size_t column, const char *name, uint64_t value)
{
    (void)column;
    wp_out_printf(out, "\"%s\",%" PRIu64 "%s\n", name, value, value ? ".000000" : ".00000000e+00");
}

static wp_status write_csv_pass(wp_out *out, synth_sheet *sheet, synth_walk walk, wp_error *err)
{
    const synth_gpu *gpu = &walk.job->gpu;
    size_t pid = synth_walk_pid(&walk);
    wp_out_puts(out, "\"Correlation_Id\",\"Dispatch_Id\",\"Agent_Id\",\"Queue_Id\",\"Process_Id\","
                     "\"Thread_Id\",\"Grid_Size\",\"Kernel_Id\",\"Kernel_Name\",\"Workgroup_Size\","
                     "\"LDS_Block_Size\",\"Scratch_Size\",\"VGPR_Count\",\"Accum_VGPR_Count\","
                     "\"SGPR_Count\",\"Counter_Name\",\"Counter_Value\",\"Start_Timestamp\","
                     "\"End_Timestamp\"\n");
    while (!out->error && synth_walk_next(&walk)) {
        const synth_kernel *k = walk.launch;
        const wp_out *cells;
        char before[LINE_BYTES], after[LINE_BYTES];
        WP_TRY(synth_sheet_text(sheet, walk.specimen, &cells, err));
        snprintf(before, sizeof before,
                 "%zu,%zu,\"Agent 1\",1,%zu,%zu,%u,%zu,\"%s\",%u,%u,%u,%u,%u,%u,", walk.done,
                 walk.done, pid, pid, k->workgroups * k->workgroup_size, walk.kernel + 1,
                 walk.job->names[walk.kernel], k->workgroup_size, k->lds_bytes, k->scratch_bytes,
                 synth_recorded_vgprs(gpu, k), synth_recorded_agprs(gpu, k), k->sgprs);
        snprintf(after, sizeof after, ",%" PRIu64 ",%" PRIu64 "\n", walk.start_ns, walk.end_ns);
        synth_write_rows(out, cells, before, after);
    }
    return WP_OK;
}

wp_status synth_write_csv(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    synth_walk walk = { .job = job, .rank = rank };
    WP_TRY(write_each_pass(walk, folder, "agent_info.csv", NULL, write_agents, err));
    return write_each_pass(walk, folder, "counter_collection.csv", write_csv_cell, write_csv_pass,
                           err);
}

void synth_write_agent_json(wp_out *out, const synth_gpu *gpu)
{
    const wp_model *m = gpu->model;
    wp_out_printf(out,
                  "{\"id\":{\"handle\":1},\"type\":2,\"node_id\":1,\"logical_node_id\":1,"
                  "\"gpu_index\":0,\"name\":\"%s\",\"product_name\":\"synthetic %s\","
                  "\"wave_front_size\":%d,\"num_xcc\":%u,\"cu_count\":%u,\"num_shader_banks\":%u,"
                  "\"simd_per_cu\":%d,\"max_engine_clk_fcompute\":%g,\"max_waves_per_cu\":%g,"
                  "\"workgroup_max_size\":1024}",
                  gpu->arch->name, m->name, SYNTH_LANES, m->xcds, m->cus, m->shader_engines,
                  SYNTH_SIMDS, m->sclk_mhz, gpu->wave_slots);
}

static void write_json_cell(wp_out *out, size_t column, const char *name, uint64_t value)
{
    (void)name;
    wp_out_printf(out, "%s{\"counter_id\":{\"handle\":%zu},\"value\":%" PRIu64 ".0}",
                  column ? "," : "", column + 1, value);
}

static void write_json_tables(wp_out *out, const synth_sheet *sheet)
{
    const synth_job *job = sheet->job;
    wp_out_puts(out, "\"agents\":[");
    synth_write_agent_json(out, &job->gpu);
    wp_out_puts(out, "],\"counters\":[");
    for (size_t i = 0; i < wp_names_count(&sheet->columns); i++)
        wp_out_printf(out,
                      "%s{\"agent_id\":{\"handle\":1},\"id\":{\"handle\":%zu},\"name\":\"%s\"}",
                      i ? "," : "", i + 1, wp_names_text(&sheet->columns, i));
    wp_out_puts(out, "],\"kernel_symbols\":[");
    for (size_t i = 0; i < job->kernels; i++) {
        const synth_kernel *k = synth_job_kernel(job, i);
        wp_out_printf(
            out,
            "%s{\"kernel_id\":%zu,\"kernel_name\":\"%s\",\"formatted_kernel_name\":\"%s\","
            "\"sgpr_count\":%u,\"arch_vgpr_count\":%u,\"accum_vgpr_count\":%u}",
            i ? "," : "", i + 1, job->names[i], job->names[i], k->sgprs,
            synth_recorded_vgprs(&job->gpu, k), synth_recorded_agprs(&job->gpu, k));
    }
    wp_out_putc(out, ']');
}

static wp_status write_json_pass(wp_out *out, synth_sheet *sheet, synth_walk walk, wp_error *err)
{
    size_t pid = synth_walk_pid(&walk);
    wp_out_printf(out, "{\"rocprofiler-sdk-tool\":[{\"metadata\":{\"pid\":%zu},", pid);
    write_json_tables(out, sheet);
    wp_out_puts(out, ",\"callback_records\":{\"counter_collection\":[");
    while (!out->error && synth_walk_next(&walk)) {
        const synth_kernel *k = walk.launch;
        const wp_out *cells;
        WP_TRY(synth_sheet_text(sheet, walk.specimen, &cells, err));
        wp_out_printf(
            out,
            "%s{\"thread_id\":%zu,\"dispatch_data\":{\"correlation_id\":{\"internal\":%zu,"
            "\"external\":0},\"start_timestamp\":%" PRIu64 ",\"end_timestamp\":%" PRIu64,
            walk.done > 1 ? "," : "", pid, walk.done, walk.start_ns, walk.end_ns);
        wp_out_printf(out,
                      ",\"dispatch_info\":{\"agent_id\":{\"handle\":1},\"queue_id\":{\"handle\":1},"
                      "\"kernel_id\":%zu,\"dispatch_id\":%zu,\"private_segment_size\":%u,"
                      "\"group_segment_size\":%u,\"workgroup_size\":{\"x\":%u,\"y\":1,\"z\":1},"
                      "\"grid_size\":{\"x\":%u,\"y\":1,\"z\":1}}},\"records\":[%s]}",
                      walk.kernel + 1, walk.done, k->scratch_bytes, k->lds_bytes, k->workgroup_size,
                      k->workgroups * k->workgroup_size, cells->text);
    }
    wp_out_puts(out, "]}}]}\n");
    return WP_OK;
}

wp_status synth_write_json(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    return write_each_pass((synth_walk){ .job = job, .rank = rank }, folder, "results.json",
                           write_json_cell, write_json_pass, err);
}
