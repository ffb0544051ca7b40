/* The files that describe the toy GPU. */
#include <math.h>

#include "base/file.h"
#include "demo/write.h"

wp_status synth_open(wp_out *out, wp_error *err, const char *folder, const char *format, ...)
{
    wp_arena arena = { 0 };
    va_list args;
    va_start(args, format);
    const char *path = wp_path_join(&arena, folder, wp_arena_vprintf(&arena, format, args));
    va_end(args);
    const char *parent = wp_path_parent(&arena, path);
    wp_status status = parent ? wp_folder_make(parent, err) : wp_fail_memory(err);
    if (status == WP_OK)
        status = wp_out_open_file(out, path, err);
    wp_arena_free(&arena);
    return status;
}

static wp_status write_sysinfo(const synth_job *job, const char *folder, wp_error *err)
{
    const wp_model *m = job->gpu.model;
    const wp_arch *arch = job->gpu.arch;
    bool partitioned = m->xcds > 1;
    wp_out out;
    WP_TRY(synth_open(&out, err, folder, "sysinfo.csv"));
    wp_out_puts(&out, "workload_name,command,ip_blocks,timestamp,version,hostname,cpu_model,sbios,"
                      "linux_distro,linux_kernel_version,amd_gpu_kernel_version,cpu_memory,"
                      "gpu_memory,rocm_version,vbios,compute_partition,memory_partition,gpu_series,"
                      "gpu_model,gpu_arch,gpu_chip_id,gpu_l1,gpu_l2,cu_per_gpu,simd_per_cu,"
                      "se_per_gpu,wave_size,workgroup_max_size,max_waves_per_cu,max_sclk,max_mclk,"
                      "cur_sclk,cur_mclk,total_l2_chan,lds_banks_per_cu,sqc_per_gpu,pipes_per_gpu,"
                      "num_xcd,num_hbm_channels,synthetic\n");
    wp_out_printf(&out,
                  "synthetic%s,waveprof-synth,SQ|LDS|SQC|TA|TD|TCP|TCC|SPI|CPC|CPF|roofline,,3,"
                  "synthetic,,,,,,,,7.1.0,,%s,%s,%s,%s,%s,,%d,%d,",
                  job->optimised ? "-optimised" : "", partitioned ? "SPX" : "NA",
                  partitioned ? "NPS1" : "NA", arch->series, m->name, arch->name,
                  partitioned ? 32 : 16, partitioned ? 4096 : 8192);
    wp_out_printf(&out, "%u,%d,%u,%d,1024,%g,%g,%g,%g,%g,%u,%g,%u,4,%u,%u,1\n", m->cus, SYNTH_SIMDS,
                  m->shader_engines, SYNTH_LANES, job->gpu.wave_slots, m->sclk_mhz, m->mclk_mhz,
                  m->sclk_mhz, m->mclk_mhz, m->l2_channels,
                  wp_arch_constant(arch, "lds_banks_per_cu"), m->scalar_caches, m->xcds,
                  m->hbm_channels);
    return wp_out_close(&out, WP_OK, err);
}

/* A benchmark on the toy GPU reaches this share of a rate that the catalogue gives for one CU. */
static const struct {
    const char *column, *constant;
    double share;
} ROOFS[] = {
    { "L1Bw", "vl1d_bytes_per_cycle", 0.9 },
    { "FP16Flops", "valu_f16_ops_per_cycle", 0.95 },
    { "FP32Flops", "valu_f32_ops_per_cycle", 0.95 },
    { "FP64Flops", "valu_f64_ops_per_cycle", 0.95 },
    { "MFMAF8Flops", "mfma_f8_ops_per_cycle", 0.97 },
    { "MFMABF16Flops", "mfma_bf16_ops_per_cycle", 0.97 },
    { "MFMAF16Flops", "mfma_f16_ops_per_cycle", 0.97 },
    { "MFMAF32Flops", "mfma_f32_ops_per_cycle", 0.97 },
    { "MFMAF64Flops", "mfma_f64_ops_per_cycle", 0.97 },
    { "MFMAI8Ops", "mfma_i8_ops_per_cycle", 0.97 },
};

static void write_roof(wp_out *out, double rate)
{
    rate = isnan(rate) ? 0 : rate;
    wp_out_printf(out, ",%.1f,%.1f,%.1f", rate, 0.999 * rate, 1.001 * rate);
}

static wp_status write_roofs(const synth_gpu *gpu, const char *folder, wp_error *err)
{
    double cu_clock = gpu->clock_ghz * gpu->model->cus;
    double channel_bytes = wp_arch_constant(gpu->arch, "l2_channel_bytes_per_cycle");
    wp_out out;
    WP_TRY(synth_open(&out, err, folder, "roofline.csv"));
    wp_out_puts(&out, "device,HBMBw,HBMBwLow,hbmBwHigh,L2Bw,L2BwLow,L2BwHigh,LDSBw,LDSBwLow,"
                      "LDSBwHigh");
    for (size_t i = 0; i < WP_COUNT(ROOFS); i++)
        wp_out_printf(&out, ",%s,%sLow,%sHigh", ROOFS[i].column, ROOFS[i].column, ROOFS[i].column);
    wp_out_puts(&out, "\n0");
    write_roof(&out, gpu->fabric_roof_gb);
    write_roof(&out, 0.75 * gpu->clock_ghz * gpu->model->l2_channels * channel_bytes);
    write_roof(&out, 0.9 * cu_clock * gpu->lds_width_bytes);
    for (size_t i = 0; i < WP_COUNT(ROOFS); i++)
        write_roof(&out,
                   ROOFS[i].share * cu_clock * wp_arch_constant(gpu->arch, ROOFS[i].constant));
    wp_out_putc(&out, '\n');
    return wp_out_close(&out, WP_OK, err);
}

wp_status synth_write_facts(const synth_job *job, size_t rank, const char *folder, wp_error *err)
{
    (void)rank;
    WP_TRY(write_sysinfo(job, folder, err));
    return write_roofs(&job->gpu, folder, err);
}
