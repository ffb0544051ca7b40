/* The toy GPU takes its sizes and rates from the catalogue. */
#include "demo/model.h"

static const double SUSTAINED_CLOCK = 0.95, ATTAINABLE_BANDWIDTH = 0.82;

static bool has_metric(const wp_arch *arch, const char *key)
{
    const wp_metric *metric = wp_arch_metric(arch, key);
    return metric && metric->formula;
}

static const wp_model *commonest_model(const wp_catalog *catalog, const char *arch)
{
    bool certain;
    return wp_catalog_find_model(catalog, (wp_model_clues){ .arch = arch }, &certain);
}

wp_status synth_gpu_find(wp_catalog *catalog, const char *name, synth_gpu *out, wp_error *err)
{
    const wp_arch *arch;
    WP_TRY(wp_catalog_arch(catalog, name, &arch, err));
    const wp_model *model = commonest_model(catalog, name);
    if (!arch->known || !model)
        return wp_fail(err, WP_BAD_USAGE, "there is no model of '%s'; try gfx942", name);
    double channel_bytes = wp_arch_constant(arch, "hbm_channel_bytes_per_cycle");
    *out = (synth_gpu){
        .arch = arch,
        .model = model,
        .clock_ghz = SUSTAINED_CLOCK * model->sclk_mhz / 1000,
        .fabric_roof_gb =
            ATTAINABLE_BANDWIDTH * model->mclk_mhz / 1000 * model->hbm_channels * channel_bytes,
        .wave_slots = wp_arch_constant(arch, "max_waves_per_cu"),
        .lds_width_bytes = wp_arch_constant(arch, "lds_banks_per_cu") *
                           wp_arch_constant(arch, "lds_bank_bytes_per_cycle"),
        .line_bytes = wp_arch_constant(arch, "vl1d_line_bytes"),
        .mfma_ops_per_cycle = wp_arch_constant(arch, "mfma_f16_ops_per_cycle"),
        /* They came with the same generation as the double-precision matrix cores. */
        .shared_registers = has_metric(arch, "mfma.flops_f64"),
        .wide_reads = has_metric(arch, "fabric.reads_128b"),
    };
    return WP_OK;
}
