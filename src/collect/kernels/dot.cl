/* The vector unit's dot products of K narrow numbers, all of them 1. AMD GPUs only. */

#if defined(I8) && K == 4
typedef int sum_type;
#define ONES (int)(0x01010101 * one)
#define DOT(a, sum) __builtin_amdgcn_sdot4(a, a, sum, false)
#elif defined(BF16) && K == 2
typedef float sum_type;
#define ONES as_short2(0x3f803f80 * one)
#define DOT(a, sum) __builtin_amdgcn_fdot2_f32_bf16(a, a, sum, false)
#endif

ROOF_KERNEL
{
    sum_type x[CHAINS];
    uint sum = 0;
    EACH_CHAIN x[chain] = get_local_id(0) + chain;
    EACH_STEP EACH_REPEAT EACH_CHAIN x[chain] = DOT(ONES, x[chain]);
    EACH_CHAIN sum += (uint)x[chain];
    report(results, every, sum);
}
