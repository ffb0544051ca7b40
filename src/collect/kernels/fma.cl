/* Fused multiply-adds that count upwards: x = x * 1 + 1. No value passes 2048, so even halves are
 * exact. Pairs make the compiler use packed instructions where the GPU has them. */

#if defined(FP16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half scalar;
typedef half2 pair;
#elif defined(FP32)
typedef float scalar;
typedef float2 pair;
#elif defined(FP64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double scalar;
typedef double2 pair;
#endif

#pragma OPENCL FP_CONTRACT ON

ROOF_KERNEL
{
    uint lane = get_local_id(0), sum = 0;
    pair x[CHAINS], factor = (scalar)one, addend = (scalar)hop;
    EACH_CHAIN x[chain] = (pair)((scalar)(lane + 2 * chain), (scalar)(lane + 2 * chain + 1));
    EACH_STEP EACH_REPEAT EACH_CHAIN x[chain] = x[chain] * factor + addend;
    EACH_CHAIN sum += (uint)x[chain].x + (uint)x[chain].y;
    report(results, every, sum);
}
