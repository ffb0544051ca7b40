/* The five kernels. Their grids grow with the GPU, so that they last about as long on each. */
#include "demo/model.h"

/* out[i] = in[i], a double for each lane. */
static synth_kernel copy(unsigned cus)
{
    return (synth_kernel){
        .name = "stream_copy",
        .parameters = "double const*, double*, long",
        .workgroups = 512 * cus,
        .workgroup_size = 256,
        .vgprs = 8,
        .sgprs = 16,
        .salu = 5,
        .smem = 3,
        .branches = 1,
        .moves = 3,
        .int32 = 2,
        .int64 = 3,
        .loads = { 1, 8 },
        .stores = { 1, 8 },
        .memory_waits = 1,
        .efficiency = 0.93,
        .issue_wait_share = 0.05,
    };
}

/* Eight waves make a tile of 256 by 256 halves, with K = 1024, each wave 128 by 64 of it. An MFMA
 * instruction is 16 by 16 by 16. */
static synth_kernel gemm(unsigned cus)
{
    return (synth_kernel){
        .name = "gemm_f16",
        .parameters = "__half const*, __half const*, __half*, int, int, int",
        .workgroups = 6 * cus,
        .workgroup_size = 512,
        .lds_bytes = 65536,
        .vgprs = 120,
        .agprs = 128,
        .sgprs = 48,
        .salu = 420,
        .smem = 7,
        .branches = 32,
        .moves = 150,
        .int32 = 100,
        .int64 = 50,
        .conversions = 128,
        .mfma = 2048,
        .lds_reads = 384,
        .lds_writes = 128,
        .lds_lane_bytes = 16,
        .bank_ways = 1,
        .loads = { 128, 16 },
        .stores = { 32, 8 },
        .l2_hits = 0.86,
        .memory_waits = 8,
        .efficiency = 0.82,
        .issue_wait_share = 0.75,
    };
}

/* A tile of 64 by 64 halves goes through the LDS. Unless its rows are padded, a column lies in one
 * bank. */
static synth_kernel transpose(unsigned cus, bool padded)
{
    return (synth_kernel){
        .name = "transpose",
        .parameters = "__half const*, __half*, int, int",
        .workgroups = 96 * cus,
        .workgroup_size = 256,
        .lds_bytes = padded ? 8704 : 8192,
        .vgprs = 24,
        .sgprs = 32,
        .salu = 24,
        .smem = 4,
        .branches = 2,
        .moves = 12,
        .int32 = 56,
        .int64 = 34,
        .lds_reads = 16,
        .lds_writes = 16,
        .lds_lane_bytes = 2,
        .bank_ways = padded ? 1 : 32,
        .loads = { 16, 2 },
        .stores = { 16, 2 },
        .memory_waits = 2,
        .efficiency = 0.88,
        .issue_wait_share = padded ? 0.1 : 0.45,
    };
}

/* A high-order stencil, unrolled until it holds nearly every register and spills. */
static synth_kernel stencil(unsigned cus, bool lean)
{
    return (synth_kernel){
        .name = "stencil_27pt",
        .parameters = "double const*, double*, int, int, int",
        .workgroups = 72 * cus,
        .workgroup_size = 256,
        .scratch_bytes = lean ? 0 : 48,
        .vgprs = lean ? 120 : 248,
        .sgprs = 80,
        .salu = 90,
        .smem = 12,
        .branches = 8,
        .moves = 30,
        .int32 = 44,
        .int64 = 42,
        .f64_add = 70,
        .f64_mul = 40,
        .f64_fma = 260,
        .f64_trans = 2,
        .loads = { 40, 8 },
        .stores = { 2, 8 },
        .spills = lean ? 0 : 6,
        .l1_hits = 0.5,
        .l2_hits = 0.8,
        .memory_waits = 15,
        .efficiency = 0.85,
        .issue_wait_share = 0.3,
    };
}

/* y[i] += a * x[i] on a short vector. */
static synth_kernel tiny(void)
{
    return (synth_kernel){
        .name = "axpy_small",
        .parameters = "float, float const*, float*, int",
        .workgroups = 32,
        .workgroup_size = 256,
        .vgprs = 8,
        .sgprs = 16,
        .salu = 6,
        .smem = 3,
        .branches = 1,
        .moves = 3,
        .int32 = 2,
        .int64 = 3,
        .f32_fma = 1,
        .loads = { 2, 4 },
        .stores = { 1, 4 },
        .l2_hits = 0.5,
        .memory_waits = 2,
        .efficiency = 0.9,
        .issue_wait_share = 0.05,
    };
}

synth_kernel synth_kernel_make(const synth_gpu *gpu, synth_kind kind, bool optimised)
{
    unsigned cus = gpu->model->cus;
    switch (kind) {
    case SYNTH_COPY:
        return copy(cus);
    case SYNTH_GEMM:
        return gemm(cus);
    case SYNTH_TRANSPOSE:
        return transpose(cus, optimised);
    case SYNTH_STENCIL:
        return stencil(cus, optimised);
    default:
        return tiny();
    }
}
