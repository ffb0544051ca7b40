/* How long a dispatch takes: as long as its busiest unit needs, or as its resident waves need to
 * sit out their latencies, whichever is more, plus the cost of a launch. */
#include <math.h>

#include "demo/model.h"

enum {
    LAUNCH_CYCLES = 11000, /* before the first wave and after the last */
    MEMORY_LATENCY_CYCLES = 700,
    ISSUE_CYCLES = 4, /* a SIMD takes that long over the 64 lanes */
    MFMA_OPS = 2 * 16 * 16 * 16,
    LDS_BYTES = 65536,
    WRITE_BYTES = 64,
    SPILL_LANE_BYTES = 8,
};

/* The L1 looks up four lanes at a time, or sixteen if they are narrow. */
static double lookups(synth_accesses accesses)
{
    return accesses.count * (accesses.lane_bytes > 4 ? 16 : 4);
}

static double bytes(synth_accesses accesses)
{
    return accesses.count * accesses.lane_bytes * SYNTH_LANES;
}

static synth_demand demand(const synth_gpu *gpu, const synth_kernel *k)
{
    synth_accesses spills = { k->spills, SPILL_LANE_BYTES };
    double missed_bytes = bytes(k->loads) * (1 - k->l1_hits);
    double lds_cycles = fmax(k->lds_lane_bytes, 4) * SYNTH_LANES / gpu->lds_width_bytes;
    synth_demand d = {
        .valu = k->moves + k->int32 + k->int64 + k->conversions + k->f32_fma + k->f64_add +
                k->f64_mul + k->f64_fma + k->f64_trans + k->mfma,
        .mfma_cycles = k->mfma * MFMA_OPS * SYNTH_SIMDS / gpu->mfma_ops_per_cycle,
        .lds_useful_cycles = (k->lds_reads + k->lds_writes) * lds_cycles,
        .lds_conflict_cycles = k->lds_reads * lds_cycles * fmax(k->bank_ways - 1, 0),
        .lookups = lookups(k->loads) + lookups(k->stores) + 2 * lookups(spills),
        .l2_reads = (missed_bytes + bytes(spills)) / gpu->line_bytes,
        .l2_writes = (bytes(k->stores) + bytes(spills)) / WRITE_BYTES,
        .fabric_read_bytes = missed_bytes * (1 - k->l2_hits),
        .fabric_write_bytes = bytes(k->stores),
    };
    /* The last one tells the workgroup manager that the wave has ended. */
    d.instructions = d.valu + k->salu + k->smem + k->branches + k->lds_reads + k->lds_writes +
                     k->loads.count + k->stores.count + 2 * k->spills + 1;
    return d;
}

/* The cycles for which one wave occupies the busiest unit of its CU. */
static double busiest_unit(const synth_gpu *gpu, const synth_demand *d, double busy_cus)
{
    double fabric_bytes_per_cycle = gpu->fabric_roof_gb / gpu->clock_ghz / busy_cus;
    double memory = (d->fabric_read_bytes + d->fabric_write_bytes) / fabric_bytes_per_cycle;
    return fmax(fmax(memory, d->lds_useful_cycles + d->lds_conflict_cycles),
                fmax(d->valu, d->mfma_cycles / SYNTH_SIMDS));
}

static void find_residency(const synth_gpu *gpu, const synth_kernel *k, synth_timing *t)
{
    double group_waves = (double)k->workgroup_size / SYNTH_LANES;
    double by_registers =
        SYNTH_SIMDS * floor(gpu->shared_registers ? 512.0 / (k->vgprs + k->agprs)
                                                  : 256 / fmax(k->vgprs, k->agprs));
    double by_lds = k->lds_bytes ? floor((double)LDS_BYTES / k->lds_bytes) * group_waves : INFINITY;
    double most = fmin(gpu->wave_slots, fmin(by_registers, by_lds));
    t->short_of_registers = by_registers == most && most < gpu->wave_slots;
    t->short_of_lds = by_lds == most && most < gpu->wave_slots;
    /* A slot stands empty for a moment between two workgroups. */
    t->resident_waves = fmin(0.95 * most, t->waves / t->busy_cus);
}

synth_timing synth_time(const synth_gpu *gpu, const synth_kernel *kernel, double stretch)
{
    synth_timing t = {
        .wave = demand(gpu, kernel),
        .waves = (double)kernel->workgroups * kernel->workgroup_size / SYNTH_LANES,
        .busy_cus = fmin(kernel->workgroups, gpu->model->cus),
    };
    find_residency(gpu, kernel, &t);
    t.active_cycles = ISSUE_CYCLES * t.wave.instructions;
    double waiting = stretch * kernel->memory_waits * MEMORY_LATENCY_CYCLES;
    double by_throughput =
        stretch * t.resident_waves * busiest_unit(gpu, &t.wave, t.busy_cus) / kernel->efficiency;
    t.wave_cycles = fmax(t.active_cycles + waiting, by_throughput);

    double queueing = t.wave_cycles - t.active_cycles - waiting;
    t.issue_wait_cycles = 0.04 * waiting + kernel->issue_wait_share * queueing;
    t.wait_cycles = t.wave_cycles - t.active_cycles - t.issue_wait_cycles;
    t.memory_latency_cycles =
        fmin(t.wait_cycles / kernel->memory_waits, 2 * stretch * MEMORY_LATENCY_CYCLES);

    t.busy_cycles = t.waves / t.busy_cus / t.resident_waves * t.wave_cycles;
    t.cycles = round(t.busy_cycles + stretch * LAUNCH_CYCLES);
    t.duration_ns = t.cycles / gpu->clock_ghz;
    return t;
}
