/* What the roof kernels share. The host defines WIDTH, the work-items of a group; CHAINS, the
 * independent operations that hide each other's latency; and REPEATS, how often a step of the loop
 * runs them. collect/roof_kernel.c counts the work from those, and predicts each result. */

/* `one` is 1, which the compiler must not know. */
#define ROOF_KERNEL                                                                                \
    kernel __attribute__((reqd_work_group_size(WIDTH, 1, 1))) void                                 \
    roof(global uint *restrict results, global const uint4 *restrict data, uint steps,             \
         uint every, uint one, uint hop, uint mask)

#define EACH_STEP _Pragma("nounroll") for (uint step = 0; step < steps; step++)
#define EACH_REPEAT _Pragma("unroll") for (uint repeat = 0; repeat < REPEATS; repeat++)
#define EACH_CHAIN _Pragma("unroll") for (uint chain = 0; chain < CHAINS; chain++)

/* Only a few groups store their results, so that stores cost nothing. The others compare theirs
 * with an arbitrary number, which obliges them to compute it too. */
static void report(global uint *results, uint every, uint result)
{
    uint group = get_group_id(0);
    if (group % every == 0)
        results[1 + group / every * WIDTH + get_local_id(0)] = result;
    else if (result == 0x5eed5eed)
        results[0] = result;
}

/* Bits that vary as real data does, and that tell one address from another. */
static uint4 pattern(uint element)
{
    uint hash = element * 2654435761u;
    return (uint4)(hash, hash >> 7, hash >> 13, element);
}
