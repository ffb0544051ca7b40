/* Reads tiles of 16 bytes a work-item, going round a buffer of mask + 1 tiles. Each group starts
 * `hop` tiles after the one before. The size of the buffer decides which level serves the reads. */

kernel void fill(global uint *results, global uint4 *data)
{
    data[get_global_id(0)] = pattern(get_global_id(0));
}

ROOF_KERNEL
{
    uint lane = get_local_id(0), tile = get_group_id(0) * hop, sum = 0;
    EACH_STEP {
        uint4 value[CHAINS];
        EACH_CHAIN value[chain] = (data + (size_t)(tile++ & mask) * WIDTH)[lane];
        EACH_CHAIN sum += value[chain].x + value[chain].y + value[chain].z + value[chain].w;
    }
    report(results, every, sum);
}
