/* The files that rocprofv3 writes when the application ends. A kind with no records gets no file.
 */
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "standin.h"

enum { CPU_NODES = 2, MOST_GPUS = 16 };

typedef struct {
    size_t row, id, kernel_id;
    unsigned gpu;
    const char *kernel;
    uint64_t start_ns, end_ns;
    const standin_group *group; /* NULL if its counters were not collected */
} dispatch;

static const standin_options *options;
static const standin_workload *workload;
static WP_VEC(dispatch) dispatches;
static standin_group groups[MOST_GPUS][MOST_GROUPS];
static unsigned gpu_count;

static const char *replace(const char *text, const char *key, const char *value)
{
    for (const char *place; (place = strstr(text, key));)
        text = standin_text("%.*s%s%s", (int)(place - text), text, value, place + strlen(key));
    return text;
}

static const char *path_of(const char *ending)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    const char *pid = standin_text("%ld", (long)getpid());
    const char *rank =
        standin_setting("SLURM_PROCID", standin_setting("OMPI_COMM_WORLD_RANK", "0"));
    const char *keys[][2] = { { "%hostname%", host }, { "%pid%", pid }, { "%rank%", rank },
                              { "{hostname}", host }, { "{pid}", pid }, { "{rank}", rank },
                              { "%h", host },         { "%p", pid },    { "%r", rank } };
    const char *path = standin_text("%s/%s_%s", options->folder, options->prefix, ending);
    for (size_t i = 0; i < WP_COUNT(keys); i++)
        path = replace(path, keys[i][0], keys[i][1]);
    return path;
}

/* Like the real tool, it does not notice a write that fails. */
static FILE *open_result(const char *ending, const char *header)
{
    const char *path = path_of(ending);
    standin_check(wp_folder_make(wp_path_parent(&standin_arena, path), &standin_error));
    FILE *file = fopen(path, "w");
    if (!file)
        standin_abort("Failed to open %s", path);
    fprintf(stderr, "E Opened result file: %s\n", path);
    if (header)
        fprintf(file, "\"%s\"\n", replace(header, " ", "\",\""));
    return file;
}

static bool matches(const char *pattern, const char *name)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        standin_abort("std::regex_error in %s", pattern);
    bool found = regexec(&regex, name, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static bool is_in_range(const char *range, size_t launch)
{
    bool found = false;
    char *items = standin_text("%s", range), *end;
    for (const char *item; (item = strsep(&items, "[], "));) {
        size_t first = strtoul(item, &end, 10);
        size_t last = *end == '-' && end[1] ? strtoul(end + 1, &end, 10) : first;
        if (*end)
            standin_abort("expected integer for %s", item);
        found |= *item && first <= launch && launch <= last;
    }
    return found;
}

static bool is_selected(const char *kernel, size_t launch)
{
    if (!standin_fault(options, "unfiltered") &&
        ((options->include_regex && !matches(options->include_regex, kernel)) ||
         (options->exclude_regex && matches(options->exclude_regex, kernel))))
        return false;
    return !options->iteration_range || is_in_range(options->iteration_range, launch);
}

static const char *cell(const dispatch *one, const char *names)
{
    return standin_cell(&workload->dispatches, one->row, names, "0");
}

static uint64_t whole(const dispatch *one, const char *names)
{
    return (uint64_t)strtold(cell(one, names), NULL);
}

static const char *printed_name(const char *recorded)
{
    const char *name = replace(replace(recorded, " [clone .kd]", ""), " (.kd)", "");
    return wp_text_ends(name, ".kd") ? standin_text("%.*s", (int)strlen(name) - 3, name) : name;
}

/* Every GPU runs every dispatch of the workload. Launches are counted for each kernel, groups
 * rotate for each GPU, and ids count from 1 over all. */
static void launch(size_t row)
{
    static wp_names kernels;
    static WP_VEC(size_t) launches;
    static size_t selected[MOST_GPUS];
    for (unsigned gpu = 0; gpu < gpu_count; gpu++) {
        dispatch one = { .row = row, .id = dispatches.n + 1, .gpu = gpu };
        one.kernel = printed_name(cell(&one, "Kernel_Name KernelName"));
        one.kernel_id = wp_names_add(&kernels, one.kernel);
        one.start_ns = whole(&one, "Start_Timestamp BeginNs");
        one.end_ns = whole(&one, "End_Timestamp EndNs");
        if (one.kernel_id == launches.n)
            STANDIN_PUSH(launches, 0);
        if (is_selected(one.kernel, ++launches.at[one.kernel_id]) && options->group_count) {
            size_t turn = selected[gpu]++;
            for (size_t g = 0; turn == 0 && g < options->group_count; g++)
                standin_program(options, workload, &options->groups[g], gpu, &groups[gpu][g]);
            one.group = &groups[gpu][turn / options->group_interval % options->group_count];
        }
        STANDIN_PUSH(dispatches, one);
    }
}

/* Logical numbers leave out the GPUs that a cgroup denies, which come first here. */
static unsigned node_of(unsigned gpu)
{
    return CPU_NODES + gpu +
           (unsigned)strtoul(standin_setting("STANDIN_DENIED_GPUS", "0"), NULL, 10);
}

static const char *agent(const dispatch *one)
{
    if (options->rocm < ROCM_7_0)
        return standin_text("%u", CPU_NODES + one->gpu);
    if (options->agent_index && strcmp(options->agent_index, "type-relative") == 0)
        return standin_text("\"GPU %u\"", one->gpu);
    bool is_absolute = options->agent_index && strcmp(options->agent_index, "absolute") == 0;
    return standin_text("\"Agent %u\"", is_absolute ? node_of(one->gpu) : CPU_NODES + one->gpu);
}

static void write_counter_rows(FILE *file, const dispatch *one)
{
    const char *accum_vgprs = standin_text("%" PRIu64 ",", whole(one, "Accum_VGPR accum_vgpr"));
    const char *start =
        standin_text("%zu,%zu,%s,1,%ld,%ld,%" PRIu64 ",%zu,\"%s\",%" PRIu64 ",%" PRIu64 ",%" PRIu64
                     ",%" PRIu64 ",%s%" PRIu64,
                     one->id, one->id, agent(one), (long)getpid(), (long)getpid(),
                     whole(one, "Grid_Size grd"), one->kernel_id + 1, one->kernel,
                     whole(one, "Workgroup_Size wgr"), whole(one, "LDS_Per_Workgroup lds"),
                     whole(one, "Scratch_Per_Workitem scr"), whole(one, "Arch_VGPR arch_vgpr vgpr"),
                     options->rocm >= ROCM_6_4 ? accum_vgprs : "", whole(one, "SGPR sgpr"));
    for (size_t i = 0; i < one->group->n; i++) {
        double value = standin_value(workload, &one->group->at[i], one->row);
        fprintf(file, value >= 1 ? "%s,\"%s\",%.6f" : "%s,\"%s\",%.8e", start,
                one->group->at[i].name, value);
        fprintf(file, ",%" PRIu64 ",%" PRIu64 "\n", one->start_ns, one->end_ns);
    }
}

static void write_counters(void)
{
    const char *dropped = standin_fault(options, "drop"), *cut = standin_fault(options, "cut");
    const char *header = standin_text(
        "Correlation_Id Dispatch_Id Agent_Id Queue_Id Process_Id Thread_Id Grid_Size Kernel_Id "
        "Kernel_Name Workgroup_Size LDS_Block_Size Scratch_Size VGPR_Count %sSGPR_Count "
        "Counter_Name Counter_Value Start_Timestamp End_Timestamp",
        options->rocm >= ROCM_6_4 ? "Accum_VGPR_Count " : "");
    bool backwards = standin_fault(options, "reorder");
    FILE *file = NULL;
    for (size_t i = 0; i < dispatches.n; i++) {
        const dispatch *one = &dispatches.at[backwards ? dispatches.n - 1 - i : i];
        if (!one->group || !one->group->n || (dropped && strtoul(dropped, NULL, 10) == one->id))
            continue;
        if (!file)
            file = open_result("counter_collection.csv", header);
        write_counter_rows(file, one);
    }
    if (!file)
        return;
    fflush(file);
    if (cut && ftruncate(fileno(file), ftell(file) - strtol(cut, NULL, 10)) != 0)
        standin_exit(2, "cannot cut the file");
    fclose(file);
}

static void write_kernel_trace(void)
{
    bool is_new = options->rocm >= ROCM_7_0;
    FILE *file = open_result(
        "kernel_trace.csv",
        standin_text("Kind Agent_Id Queue_Id %sThread_Id Dispatch_Id Kernel_Id Kernel_Name "
                     "Correlation_Id Start_Timestamp End_Timestamp %s Workgroup_Size_X "
                     "Workgroup_Size_Y Workgroup_Size_Z Grid_Size_X Grid_Size_Y Grid_Size_Z",
                     is_new ? "Stream_Id " : "",
                     is_new ? "LDS_Block_Size Scratch_Size VGPR_Count Accum_VGPR_Count SGPR_Count"
                            : "Private_Segment_Size Group_Segment_Size"));
    for (const dispatch *one = dispatches.at; one < WP_END(dispatches); one++)
        fprintf(file,
                "\"KERNEL_DISPATCH\",%s,1,%s%ld,%zu,%zu,\"%s\",%zu,%" PRIu64 ",%" PRIu64
                ",%s,%" PRIu64 ",1,1,%" PRIu64 ",1,1\n",
                agent(one), is_new ? "0," : "", (long)getpid(), one->id, one->kernel_id + 1,
                one->kernel, one->id, one->start_ns, one->end_ns, is_new ? "0,0,0,0,0" : "0,0",
                whole(one, "Workgroup_Size wgr"), whole(one, "Grid_Size grd"));
    fclose(file);
}

static const char *fact(const char *names, const char *otherwise)
{
    return standin_cell(&workload->system, 0, names, otherwise);
}

/* The columns that describe a GPU; the real file has 53. */
static void write_agents(void)
{
    FILE *file = open_result("agent_info.csv",
                             "Node_Id Logical_Node_Id Agent_Type Wave_Front_Size Num_Xcc Cu_Count "
                             "Num_Shader_Banks Simd_Per_Cu Device_Id Max_Engine_Clk_Fcompute "
                             "Max_Waves_Per_Cu Workgroup_Max_Size Gpu_Id Name");
    for (unsigned node = 0; node < CPU_NODES; node++)
        fprintf(file, "%u,%u,\"CPU\",0,1,64,0,0,0,0,0,0,0,\"CPU\"\n", node, node);
    for (unsigned node = CPU_NODES; node < CPU_NODES + gpu_count; node++)
        fprintf(file, "%u,%u,\"GPU\",64,%u,%s,%s,4,%s,%s,%s,1024,%u,\"%s\"\n",
                node_of(node - CPU_NODES), node, workload->xcds, fact("cu_per_gpu numCU", "0"),
                fact("se_per_gpu numSE", "0"), fact("gpu_chip_id", "0"), fact("max_sclk sclk", "0"),
                fact("max_waves_per_cu maxWavesPerCU", "0"), 1000 + node, workload->arch->name);
    fclose(file);
}

static void write_samples(void)
{
    bool stochastic = strcmp(options->sampling_method, "stochastic") == 0;
    FILE *file = open_result(
        standin_text("pc_sampling_%s.csv", options->sampling_method),
        standin_text(
            "Sample_Timestamp Exec_Mask Dispatch_Id Instruction Instruction_Comment "
            "Correlation_Id%s",
            stochastic ? " Wave_Issued_Instruction Instruction_Type Stall_Reason Wave_Count" : ""));
    for (const dispatch *one = dispatches.at; one < WP_END(dispatches); one++)
        fprintf(file,
                "%" PRIu64 ",%" PRIu64 ",%zu,\"s_waitcnt vmcnt(0)\",\"synthetic.cpp:7\",%zu%s\n",
                one->start_ns, UINT64_MAX, one->id, one->id,
                stochastic ? ",0,\"ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_NO_INST\","
                             "\"ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_WAITCNT\",4"
                           : "");
    fclose(file);
}

/* Formats whose content no test reads get a file of the right name, with no records. */
static void write_placeholders(void)
{
    if (options->json) {
        FILE *file = open_result("results.json", NULL);
        fputs("{\"rocprofiler-sdk-tool\":[]}\n", file);
        fclose(file);
    }
    if (options->rocpd)
        fclose(open_result("results.db", NULL));
    if (options->csv && options->hip_trace)
        fclose(open_result("hip_api_trace.csv", "Domain Function Process_Id Thread_Id "
                                                "Correlation_Id Start_Timestamp End_Timestamp"));
}

void standin_write(const standin_options *given, const standin_workload *served, double share)
{
    options = given;
    workload = served;
    gpu_count = wp_min(strtoul(standin_setting("STANDIN_GPUS", "1"), NULL, 10), MOST_GPUS);
    for (size_t row = 0; row < share * workload->dispatches.rows.n; row++)
        launch(row);
    if (!dispatches.n)
        return;
    if (options->csv) {
        write_agents();
        write_counters();
    }
    if (options->csv && options->kernel_trace)
        write_kernel_trace();
    if (options->csv && options->sampling_method && !standin_fault(options, "unsampled"))
        write_samples();
    write_placeholders();
}
