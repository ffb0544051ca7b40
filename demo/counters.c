/* The counters of one dispatch, block by block, as totals over the GPU. The units are the
 * hardware's: SQ counts a wave's time in fours of cycles, and a cycle counter adds up all the
 * instances of its block. Stall shares are round figures near those of real recordings. */
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "demo/model.h"

/* Events that none of the kernels causes, where no line below says otherwise. */
static const char *const NEVER[] = {
    "*ATOMIC*",
    "SQ_INSTS_VALU_*",
    "*_GMI_*",
    "*_IO_*",
    "*_NC_*",
    "*_UC_*",
    "*_CC_*",
    "*UNCACHED*",
    "*_FULL*",
    "SPI_CS[123]_*",
    "SPI_CSQ_P[123]_*",
    "SPI_RA_*_STALL_CSN",
    "SQ_WAVES_*",
    "SQ_LDS_*",
    "SQ_INSTS_*GDS",
    "SQ_INSTS_VSKIPPED",
    "*_LDS_ONLY",
    "*_READ_LDS_*",
    "SQC_*_REQ_READ_*",
    "SQC_TC_DATA_WRITE_REQ",
    "TCP_UTCL1_*STALL*",
    "*PERMISSION_MISS",
    "TCC_PROBE*",
    "TCC_STREAMING_REQ",
    "TCC_BYPASS_REQ",
    "TCC_*_INV_EVICT",
    "TCC_TOO_MANY_*",
    "TCC_EA0_RDREQ_32B",
    "SQ_ACTIVE_INST_VALU2",
    "TD_SPI_STALL",
};

typedef struct {
    const synth_gpu *gpu;
    const synth_kernel *k;
    const synth_timing *t;
    synth_counters *out;
} dispatch;

static void total(const dispatch *d, const char *name, double value)
{
    synth_counters *out = d->out;
    uint32_t number = wp_names_add(&out->names, name);
    if (number < out->totals.n)
        out->totals.at[number] = round(value);
    else if (number == WP_NONE || out->failed || !WP_PUSH(out->totals, round(value)))
        out->failed = true;
}

static void per_wave(const dispatch *d, const char *name, double value)
{
    total(d, name, value * d->t->waves);
}

/* A part of the time in which the CUs have work. */
static void per_busy_cu(const dispatch *d, const char *name, double share)
{
    total(d, name, share * d->t->busy_cycles * d->t->busy_cus);
}

/* A part of the whole dispatch, in each die. */
static void per_die(const dispatch *d, const char *name, double share)
{
    total(d, name, share * d->t->cycles * d->gpu->model->xcds);
}

static void count_command_processor(const dispatch *d)
{
    double working = d->t->busy_cycles / d->t->cycles, launching = 1 - working;
    per_die(d, "GRBM_COUNT", 1);
    per_die(d, "GRBM_GUI_ACTIVE", 1);
    per_die(d, "GRBM_SPI_BUSY", working);
    per_die(d, "CPF_CPF_STAT_BUSY", 1);
    per_die(d, "CPF_CPF_STAT_IDLE", 0);
    per_die(d, "CPF_CPF_STAT_STALL", 0.02 * launching);
    per_die(d, "CPF_CPF_TCIU_BUSY", 0.2 * launching);
    per_die(d, "CPF_CPF_TCIU_IDLE", 1 - 0.2 * launching);
    per_die(d, "CPF_CPF_TCIU_STALL", 0);
    per_die(d, "CPF_CMP_UTCL1_STALL_ON_TRANSLATION", 0);
    per_die(d, "CPC_CPC_STAT_BUSY", 1);
    per_die(d, "CPC_CPC_STAT_IDLE", 0);
    per_die(d, "CPC_CPC_STAT_STALL", 0.4 * launching);
    per_die(d, "CPC_ME1_BUSY_FOR_PACKET_DECODE", 0.7 * launching);
    per_die(d, "CPC_ME1_DC0_SPI_BUSY", 0.9 * working);
    per_die(d, "CPC_CPC_TCIU_BUSY", 0.02 * launching);
    per_die(d, "CPC_CPC_TCIU_IDLE", 1 - 0.02 * launching);
    per_die(d, "CPC_CPC_UTCL2IU_BUSY", 0.1 * launching);
    per_die(d, "CPC_CPC_UTCL2IU_IDLE", 1 - 0.1 * launching);
    per_die(d, "CPC_UTCL1_STALL_ON_TRANSLATION", 0.08 * launching);
    per_die(d, "CPC_SYNC_WRREQ_FIFO_BUSY", 0.01 * launching);
    per_die(d, "CPC_CANE_BUSY", 0.05 * launching);
    per_die(d, "CPC_CANE_STALL", 0.01 * launching);
    per_die(d, "CPC_GD_BUSY", working);
    total(d, "CPC_TG_SEND", d->k->workgroups);
}

static void count_workgroup_manager(const dispatch *d)
{
    const synth_timing *t = d->t;
    double engine_cycles = t->busy_cycles * d->gpu->model->shader_engines;
    /* The part of the time in which a workgroup waits for room. */
    double queued = 0.8 * (1 - t->wave_cycles / t->busy_cycles);
    total(d, "SPI_CSN_BUSY", engine_cycles);
    total(d, "SPI_CS0_BUSY", engine_cycles);
    total(d, "SPI_CSC_WAVE_CNT_BUSY", engine_cycles);
    total(d, "SPI_CSN_NUM_THREADGROUPS", d->k->workgroups);
    total(d, "SPI_CS0_NUM_THREADGROUPS", d->k->workgroups);
    per_wave(d, "SPI_CSN_WAVE", 1);
    per_wave(d, "SPI_CS0_WAVE", 1);
    per_wave(d, "SPI_CSQ_P0_OCCUPANCY", t->wave_cycles);
    per_wave(d, "SPI_VWC_CSC_WR", 1);
    per_wave(d, "SPI_VWC0_VDATA_VALID_WR", 2);
    per_wave(d, "SPI_VWC1_VDATA_VALID_WR", 2);
    per_wave(d, "SPI_SWC_CSC_WR", 2);
    total(d, "SPI_CS0_CRAWLER_STALL", 0);
    total(d, "SPI_RA_REQ_NO_ALLOC", engine_cycles * queued / 8);
    total(d, "SPI_RA_REQ_NO_ALLOC_CSN", engine_cycles * queued / 4);
    total(d, "SPI_RA_RES_STALL_CSN", engine_cycles * queued / 8);
    per_busy_cu(d, "SPI_RA_VGPR_SIMD_FULL_CSN", t->short_of_registers ? queued : 0);
    per_busy_cu(d, "SPI_RA_LDS_CU_FULL_CSN", t->short_of_lds ? queued / 4 : 0);
    per_busy_cu(d, "SPI_RA_WAVE_SIMD_FULL_CSN",
                t->short_of_registers || t->short_of_lds ? 0 : queued / 4);
}

static void count_waves(const dispatch *d)
{
    const synth_timing *t = d->t;
    total(d, "SQ_CYCLES", t->cycles * d->gpu->model->shader_engines);
    total(d, "SQ_BUSY_CYCLES", t->busy_cycles * d->gpu->model->shader_engines);
    per_busy_cu(d, "SQ_BUSY_CU_CYCLES", 1);
    per_wave(d, "SQ_WAVES", 1);
    per_wave(d, "SQ_WAVES_EQ_64", 1);
    per_wave(d, "SQ_ITEMS", SYNTH_LANES);
    per_wave(d, "SQ_LEVEL_WAVES_ACCUM", t->wave_cycles);
    per_wave(d, "SQ_WAVE_CYCLES", t->wave_cycles / 4);
    per_wave(d, "SQ_WAIT_ANY", t->wait_cycles / 4);
    per_wave(d, "SQ_WAIT_INST_ANY", t->issue_wait_cycles / 4);
    per_wave(d, "SQ_ACTIVE_INST_ANY", t->active_cycles / 4);
}

static void count_instructions(const dispatch *d)
{
    const synth_kernel *k = d->k;
    const synth_demand *wave = &d->t->wave;
    double global = k->loads.count + k->stores.count, vmem = global + 2 * k->spills;
    per_wave(d, "SQ_INSTS", wave->instructions);
    per_wave(d, "SQ_INSTS_VALU", wave->valu);
    per_wave(d, "SQ_ACTIVE_INST_VALU", wave->valu);
    per_wave(d, "SQ_THREAD_CYCLES_VALU", wave->valu * SYNTH_LANES);
    per_wave(d, "SQ_INSTS_SALU", k->salu);
    per_wave(d, "SQ_INST_CYCLES_SALU", k->salu);
    per_wave(d, "SQ_INSTS_SMEM", k->smem);
    per_wave(d, "SQ_INSTS_SMEM_NORM", 2 * k->smem);
    per_wave(d, "SQ_INST_LEVEL_SMEM_ACCUM", 90 * k->smem);
    per_wave(d, "SQ_ACTIVE_INST_SCA", k->salu + k->smem);
    per_wave(d, "SQ_INSTS_BRANCH", k->branches);
    per_wave(d, "SQ_INSTS_SENDMSG", 1);
    per_wave(d, "SQ_ACTIVE_INST_MISC", k->branches + 1);
    per_wave(d, "SQ_INSTS_VMEM", vmem);
    per_wave(d, "SQ_INSTS_VMEM_RD", k->loads.count + k->spills);
    per_wave(d, "SQ_INSTS_VMEM_WR", k->stores.count + k->spills);
    per_wave(d, "SQ_INSTS_FLAT", global);
    per_wave(d, "SQ_ACTIVE_INST_FLAT", global);
    per_wave(d, "SQ_ACTIVE_INST_VMEM", vmem - global);
    per_wave(d, "SQ_INST_LEVEL_VMEM_ACCUM", vmem * d->t->memory_latency_cycles);
}

static void count_arithmetic(const dispatch *d)
{
    const synth_kernel *k = d->k;
    per_wave(d, "SQ_INSTS_VALU_INT32", k->int32);
    per_wave(d, "SQ_INSTS_VALU_INT64", k->int64);
    per_wave(d, "SQ_INSTS_VALU_IOPS", k->int32 + k->int64);
    per_wave(d, "SQ_INSTS_VALU_CVT", k->conversions);
    per_wave(d, "SQ_INSTS_VALU_FMA_F32", k->f32_fma);
    per_wave(d, "SQ_INSTS_VALU_FLOPS_FP32", 2 * k->f32_fma);
    per_wave(d, "SQ_INSTS_VALU_ADD_F64", k->f64_add);
    per_wave(d, "SQ_INSTS_VALU_MUL_F64", k->f64_mul);
    per_wave(d, "SQ_INSTS_VALU_FMA_F64", k->f64_fma);
    per_wave(d, "SQ_INSTS_VALU_TRANS_F64", k->f64_trans);
    per_wave(d, "SQ_INSTS_VALU_FLOPS_FP64", k->f64_add + k->f64_mul + 2 * k->f64_fma);
    per_wave(d, "SQ_INSTS_VALU_FLOPS_FP64_TRANS", k->f64_trans);
    per_wave(d, "SQ_INSTS_MFMA", k->mfma);
    per_wave(d, "SQ_INSTS_VALU_MFMA_F16", k->mfma);
    per_wave(d, "SQ_INSTS_VALU_MFMA_MOPS_F16", 16 * k->mfma);
    per_wave(d, "SQ_VALU_MFMA_BUSY_CYCLES", d->t->wave.mfma_cycles);
}

static void count_lds(const dispatch *d)
{
    const synth_kernel *k = d->k;
    const synth_demand *wave = &d->t->wave;
    double instructions = k->lds_reads + k->lds_writes;
    double cycles = wave->lds_useful_cycles + wave->lds_conflict_cycles;
    per_wave(d, "SQ_INSTS_LDS", instructions);
    per_wave(d, "SQ_ACTIVE_INST_LDS", instructions);
    per_wave(d, "SQ_INSTS_LDS_LOAD", k->lds_reads);
    per_wave(d, "SQ_INSTS_LDS_STORE", k->lds_writes);
    per_wave(d, "SQ_INSTS_LDS_LOAD_BANDWIDTH", k->lds_reads * k->lds_lane_bytes);
    per_wave(d, "SQ_INSTS_LDS_STORE_BANDWIDTH", k->lds_writes * k->lds_lane_bytes);
    per_wave(d, "SQ_LDS_IDX_ACTIVE", cycles);
    per_wave(d, "SQ_LDS_BANK_CONFLICT", wave->lds_conflict_cycles);
    per_wave(d, "SQ_INST_LEVEL_LDS_ACCUM", 56 * instructions + 4 * cycles);
}

/* Each scalar cache in use misses once on each line of code and of arguments. */
static void count_scalar_caches(const dispatch *d)
{
    double caches = fmin(d->gpu->model->scalar_caches, d->t->busy_cus);
    double fetches = ceil(d->t->wave.instructions / 5) * d->t->waves;
    double loads = d->k->smem * d->t->waves;
    double code_misses = caches * fmin(ceil(d->t->wave.instructions / 16), 64);
    total(d, "SQ_IFETCH", fetches);
    total(d, "SQ_IFETCH_LEVEL_ACCUM", 18 * fetches + 400 * code_misses);
    total(d, "SQC_ICACHE_REQ", fetches);
    total(d, "SQC_ICACHE_HITS", fetches - 3 * code_misses);
    total(d, "SQC_ICACHE_MISSES", code_misses);
    total(d, "SQC_ICACHE_MISSES_DUPLICATE", 2 * code_misses);
    total(d, "SQC_TC_INST_REQ", code_misses);
    total(d, "SQC_DCACHE_REQ", loads);
    total(d, "SQC_DCACHE_HITS", loads - 4 * caches);
    total(d, "SQC_DCACHE_MISSES", caches);
    total(d, "SQC_DCACHE_MISSES_DUPLICATE", 3 * caches);
    total(d, "SQC_DCACHE_INFLIGHT_LEVEL_ACCUM", 40 * loads + 400 * caches);
    total(d, "SQC_TC_DATA_READ_REQ", caches);
    total(d, "SQC_TC_REQ", caches + code_misses);
    total(d, "SQC_TC_STALL", 0);
    per_wave(d, "SQC_DCACHE_REQ_READ_1", d->k->smem - 2);
    per_wave(d, "SQC_DCACHE_REQ_READ_2", 1);
    per_wave(d, "SQC_DCACHE_REQ_READ_4", 1);
}

static void count_address_and_data_units(const dispatch *d)
{
    const synth_kernel *k = d->k;
    double global = k->loads.count + k->stores.count, all = global + 2 * k->spills;
    double waiting = d->t->wait_cycles / d->t->wave_cycles;
    per_wave(d, "TA_TOTAL_WAVEFRONTS", all);
    per_wave(d, "TA_FLAT_WAVEFRONTS", global);
    per_wave(d, "TA_FLAT_READ_WAVEFRONTS", k->loads.count);
    per_wave(d, "TA_FLAT_WRITE_WAVEFRONTS", k->stores.count);
    per_wave(d, "TA_BUFFER_WAVEFRONTS", 2 * k->spills);
    per_wave(d, "TA_BUFFER_COALESCEABLE_WAVEFRONTS", 2 * k->spills);
    per_wave(d, "TA_BUFFER_READ_WAVEFRONTS", k->spills);
    per_wave(d, "TA_BUFFER_WRITE_WAVEFRONTS", k->spills);
    per_wave(d, "TA_BUFFER_TOTAL_CYCLES", 8 * k->spills);
    per_wave(d, "TA_BUFFER_COALESCED_READ_CYCLES", 4 * k->spills);
    per_wave(d, "TA_BUFFER_COALESCED_WRITE_CYCLES", 4 * k->spills);
    per_wave(d, "TA_TA_BUSY", d->t->wave.lookups);
    per_wave(d, "TA_ADDR_STALLED_BY_TC_CYCLES", 0.2 * waiting * d->t->wave.lookups);
    per_wave(d, "TA_DATA_STALLED_BY_TC_CYCLES", 0.1 * waiting * d->t->wave.lookups);
    per_wave(d, "TA_ADDR_STALLED_BY_TD_CYCLES", 0);
    per_wave(d, "TD_LOAD_WAVEFRONT", all);
    per_wave(d, "TD_STORE_WAVEFRONT", k->stores.count + k->spills);
    per_wave(d, "TD_WRITE_ACKT_WAVEFRONT", k->stores.count + k->spills);
    per_wave(d, "TD_COALESCABLE_WAVEFRONT", all);
    per_busy_cu(d, "TD_TD_BUSY", 0.4 + 0.5 * waiting);
    per_busy_cu(d, "TD_TC_STALL", 0.8 * waiting);
}

static void count_vector_l1(const dispatch *d)
{
    const synth_kernel *k = d->k;
    const synth_demand *wave = &d->t->wave;
    double reads = k->loads.count + k->spills, writes = k->stores.count + k->spills;
    double waiting = d->t->wait_cycles / d->t->wave_cycles, latency = d->t->memory_latency_cycles;
    double lookups = wave->lookups * d->t->waves, new_pages = ceil(lookups / 2000);
    /* Four work-items that touch neighbouring addresses make one request. */
    per_wave(d, "TCP_TOTAL_ACCESSES", 16 * (reads + writes));
    per_wave(d, "TCP_TOTAL_READ", 16 * reads);
    per_wave(d, "TCP_TOTAL_WRITE", 16 * writes);
    per_wave(d, "TCP_TOTAL_CACHE_ACCESSES", wave->lookups);
    per_wave(d, "TCP_TAGRAM0_REQ", wave->lookups / 4);
    per_wave(d, "TCP_TAGRAM1_REQ", wave->lookups / 4);
    per_wave(d, "TCP_TAGRAM2_REQ", wave->lookups / 4);
    per_wave(d, "TCP_TAGRAM3_REQ", wave->lookups / 4);
    per_wave(d, "TCP_TCC_READ_REQ", wave->l2_reads);
    per_wave(d, "TCP_TCC_RW_READ_REQ", wave->l2_reads);
    per_wave(d, "TCP_TCC_WRITE_REQ", wave->l2_writes);
    per_wave(d, "TCP_TCC_RW_WRITE_REQ", wave->l2_writes);
    per_wave(d, "TCP_TCC_READ_REQ_LATENCY", 0.8 * latency * wave->l2_reads);
    per_wave(d, "TCP_TCC_WRITE_REQ_LATENCY", 0.35 * latency * wave->l2_writes);
    per_wave(d, "TCP_TA_TCP_STATE_READ", reads + writes);
    per_wave(d, "TCP_TCP_LATENCY", 0.9 * latency * (reads + writes));
    per_wave(d, "TCP_CLIENT_UTCL1_INFLIGHT", wave->lookups);
    total(d, "TCP_TOTAL_WRITEBACK_INVALIDATES", d->t->busy_cus);
    total(d, "TCP_UTCL1_REQUEST", lookups);
    total(d, "TCP_UTCL1_TRANSLATION_HIT", lookups - 4 * new_pages);
    total(d, "TCP_UTCL1_TRANSLATION_MISS", new_pages);
    total(d, "TCP_UTCL1_TRANSLATION_MISS_UNDER_MISS", 3 * new_pages);
    per_busy_cu(d, "TCP_GATE_EN1", 1);
    per_busy_cu(d, "TCP_GATE_EN2", 0.5 + 0.45 * waiting);
    per_busy_cu(d, "TCP_PENDING_STALL_CYCLES", 0.8 * waiting);
    per_busy_cu(d, "TCP_TCR_TCP_STALL_CYCLES", 0.02 * waiting);
    per_busy_cu(d, "TCP_TCP_TA_ADDR_STALL_CYCLES", 0.03 * waiting);
    per_busy_cu(d, "TCP_TCP_TA_DATA_STALL_CYCLES", 0.02 * waiting);
    per_busy_cu(d, "TCP_LFIFO_STALL_CYCLES", 0.01 * waiting);
    per_busy_cu(d, "TCP_RFIFO_STALL_CYCLES", 0);
    per_busy_cu(d, "TCP_TCR_RDRET_STALL", 0);
    per_busy_cu(d, "TCP_READ_TAGCONFLICT_STALL_CYCLES", 0);
    per_busy_cu(d, "TCP_WRITE_TAGCONFLICT_STALL_CYCLES", 0);
}

static void count_l2(const dispatch *d)
{
    const synth_demand *wave = &d->t->wave;
    double requests = wave->l2_reads + wave->l2_writes, channels = d->gpu->model->l2_channels;
    /* The first write to a line of 128 bytes misses, and the second hits. */
    double written_lines = wave->fabric_write_bytes / 128;
    double misses = wave->fabric_read_bytes / d->gpu->line_bytes + written_lines;
    total(d, "TCC_CYCLE", d->t->cycles * channels);
    total(d, "TCC_BUSY", (0.6 + 0.35 * misses / requests) * d->t->busy_cycles * channels);
    per_wave(d, "TCC_REQ", requests);
    per_wave(d, "TCC_RW_REQ", requests);
    per_wave(d, "TCC_IB_REQ", requests);
    per_wave(d, "TCC_READ", wave->l2_reads);
    per_wave(d, "TCC_WRITE", wave->l2_writes);
    per_wave(d, "TCC_READ_SECTORS", wave->l2_reads * d->gpu->line_bytes / 32);
    per_wave(d, "TCC_WRITE_SECTORS", wave->l2_writes * 2);
    per_wave(d, "TCC_MISS", misses);
    total(d, "TCC_HIT", round(requests * d->t->waves) - round(misses * d->t->waves));
    per_wave(d, "TCC_WRITEBACK", written_lines);
    per_wave(d, "TCC_NORMAL_WRITEBACK", 0.875 * written_lines);
    per_wave(d, "TCC_ALL_TC_OP_WB_WRITEBACK", 0.125 * written_lines);
    per_wave(d, "TCC_NORMAL_EVICT", 0.9 * misses);
    per_wave(d, "TCC_TAG_STALL", 0.01 * requests);
    per_wave(d, "TCC_IB_STALL", 0.01 * requests);
}

static void count_fabric(const dispatch *d)
{
    const synth_demand *wave = &d->t->wave;
    bool wide = d->gpu->wide_reads;
    double reads = wave->fabric_read_bytes / (wide ? 128 : 64);
    double writes = wave->fabric_write_bytes / 64, latency = d->t->memory_latency_cycles;
    per_wave(d, "TCC_EA0_RDREQ", reads);
    per_wave(d, "TCC_EA0_RDREQ_DRAM", reads);
    per_wave(d, "TCC_EA0_RDREQ_64B", wide ? 0 : reads);
    per_wave(d, "TCC_EA0_RDREQ_128B", wide ? reads : 0);
    per_wave(d, "TCC_BUBBLE", wide ? reads : 0);
    per_wave(d, "TCC_EA0_RDREQ_DRAM_32B", wave->fabric_read_bytes / 32);
    per_wave(d, "TCC_EA0_RDREQ_LEVEL", 0.6 * latency * reads);
    per_wave(d, "TCC_EA0_RDREQ_DRAM_CREDIT_STALL", 0.02 * reads);
    per_wave(d, "TCC_EA0_WRREQ", writes);
    per_wave(d, "TCC_EA0_WRREQ_64B", writes);
    per_wave(d, "TCC_EA0_WRREQ_DRAM", writes);
    per_wave(d, "TCC_EA0_WRREQ_WRITE_DRAM", writes);
    per_wave(d, "TCC_EA0_WRREQ_WRITE_DRAM_32B", 2 * writes);
    per_wave(d, "TCC_EA0_WRREQ_LEVEL", 0.3 * latency * writes);
    per_wave(d, "TCC_EA0_WRREQ_STALL", 0.05 * writes);
    per_wave(d, "TCC_EA0_WRREQ_DRAM_CREDIT_STALL", 0.05 * writes);
}

wp_status synth_count(const synth_gpu *gpu, const synth_kernel *kernel, const synth_timing *timing,
                      synth_counters *out, wp_error *err)
{
    const dispatch d = { gpu, kernel, timing, out };
    count_command_processor(&d);
    count_workgroup_manager(&d);
    count_waves(&d);
    count_instructions(&d);
    count_arithmetic(&d);
    count_lds(&d);
    count_scalar_caches(&d);
    count_address_and_data_units(&d);
    count_vector_l1(&d);
    count_l2(&d);
    count_fabric(&d);
    return out->failed ? wp_fail_memory(err) : WP_OK;
}

void synth_counters_free(synth_counters *counters)
{
    wp_names_free(&counters->names);
    free(counters->totals.at);
    *counters = (synth_counters){ 0 };
}

static double find_total(const synth_gpu *gpu, const synth_counters *counters, const char *name)
{
    char alias[128];
    uint32_t number = wp_names_find(&counters->names, name);
    bool has_alias = wp_arch_counter_alias(gpu->arch, name, alias, sizeof alias);
    if (number == WP_NONE && has_alias)
        number = wp_names_find(&counters->names, alias);
    if (number != WP_NONE)
        return counters->totals.at[number];
    for (size_t i = 0; i < WP_COUNT(NEVER); i++)
        if (!fnmatch(NEVER[i], name, 0) || (has_alias && !fnmatch(NEVER[i], alias, 0)))
            return 0;
    return NAN;
}

/* What the channels below `channel` count. Shares differ by a percent or two, and add up exactly.
 */
static double below_channel(double total, unsigned long channel, unsigned channels)
{
    double skew = channel % channels ? 0.002 * (double)(channel * 7 % 11) : 0;
    return floor(total * ((double)channel + skew) / channels);
}

double synth_counter(const synth_gpu *gpu, const synth_counters *counters, const char *name)
{
    char raw[128];
    size_t length = strcspn(name, "[") - (wp_text_ends(name, "_sum") ? 4 : 0);
    snprintf(raw, sizeof raw, "%.*s", (int)length, name);
    double all = find_total(gpu, counters, raw);
    if (name[length] != '[')
        return all;
    unsigned long channel = strtoul(name + length + 1, NULL, 10);
    unsigned channels = gpu->model->l2_channels;
    if (channel >= channels)
        return NAN;
    return below_channel(all, channel + 1, channels) - below_channel(all, channel, channels);
}
