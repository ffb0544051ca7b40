/* Reads 16 bytes a work-item from the LDS. Neighbours read neighbouring words, so no two ask one
 * bank at a time. The window moves with each step, so no read can be reused. */

#define ELEMENTS (WIDTH + 32 * CHAINS)

ROOF_KERNEL
{
    local uint4 shared[ELEMENTS];
    uint lane = get_local_id(0), sum = 0;
    for (uint element = lane; element < ELEMENTS; element += WIDTH)
        shared[element] = pattern(element);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_STEP {
        local const uint4 *window = shared + lane + (step * hop & mask);
        uint4 value[CHAINS];
        EACH_CHAIN value[chain] = window[32 * chain];
        EACH_CHAIN sum += value[chain].x + value[chain].y + value[chain].z + value[chain].w;
    }
    report(results, every, sum);
}
