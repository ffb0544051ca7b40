/* Integer additions, in Fibonacci's order so that each needs the one before. They are the fastest
 * integer arithmetic, and the counters too take an instruction for one operation. */

#if defined(I32)
typedef uint integer;
#elif defined(I64)
typedef ulong integer;
#endif

ROOF_KERNEL
{
    integer x[CHAINS], y[CHAINS], sum = 0;
    EACH_CHAIN {
        x[chain] = get_local_id(0);
        y[chain] = one + chain;
    }
    EACH_STEP EACH_REPEAT {
        EACH_CHAIN x[chain] += y[chain];
        EACH_CHAIN y[chain] += x[chain];
    }
    EACH_CHAIN sum += y[chain];
    /* The top half of a 64-bit sum must be needed too. */
    report(results, every, (uint)sum + (uint)(sum >> 16 >> 16));
}
