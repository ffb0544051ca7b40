/* Quickselect for several ranks at once: each partition serves every rank on either side of it.
 * The partitions have no branch on the data, since half of such branches would be mispredicted. */
#include "base/quantile.h"

#include <math.h>
#include <stdint.h>

#include "base/vec.h"

enum { SORTED_BELOW = 12, QUANTILES_AT_ONCE = 8 };

static void insertion_sort(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

/* Moves the values below `limit` to the front, and returns how many there are. */
static size_t partition(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

/* Scattered samples: periodic data, which loops of kernels produce, defeats fixed positions. */
static double choose_pivot(const double *values, size_t count, uint64_t *seed)
{
    double samples[7];
    size_t n = count > 256 ? 7 : 3;
    for (size_t i = 0; i < n; i++) {
        *seed = *seed * 6364136223846793005u + 1442695040888963407u;
        samples[i] = values[(*seed >> 16) % count];
    }
    insertion_sort(samples, n);
    return samples[n / 2];
}

/* Puts the right value at each of the rising `ranks`, which lie in [from, to). */
static void select_ranks(double *values, size_t from, size_t to, const size_t *ranks, size_t n,
                         uint64_t *seed)
{
    while (n && to - from >= SORTED_BELOW) {
        double pivot = choose_pivot(values + from, to - from, seed);
        size_t middle = from + partition(values + from, to - from, pivot), left = 0;
        while (left < n && ranks[left] < middle)
            left++;
        select_ranks(values, from, middle, ranks, left, seed);
        /* Little progress means many values equal to the pivot; they are done with. */
        if (left < n && middle - from <= (to - from) / 8) {
            if (pivot == INFINITY)
                return;
            middle += partition(values + middle, to - middle, nextafter(pivot, INFINITY));
            while (left < n && ranks[left] < middle)
                left++;
        }
        from = middle;
        ranks += left;
        n -= left;
    }
    if (n)
        insertion_sort(values + from, to - from);
}

static void insert_rank(size_t *ranks, size_t count, size_t rank)
{
    for (; count > 0 && ranks[count - 1] > rank; count--)
        ranks[count] = ranks[count - 1];
    ranks[count] = rank;
}

static void some_quantiles(double *values, size_t count, const double *at, size_t n, double *out)
{
    size_t ranks[2 * QUANTILES_AT_ONCE] = { 0 };
    for (size_t i = 0; i < n; i++) {
        double position = at[i] * (double)(count - 1);
        insert_rank(ranks, 2 * i, (size_t)position);
        insert_rank(ranks, 2 * i + 1, (size_t)ceil(position));
    }
    uint64_t seed = count;
    select_ranks(values, 0, count, ranks, 2 * n, &seed);
    for (size_t i = 0; i < n; i++) {
        double position = at[i] * (double)(count - 1);
        double low = values[(size_t)position], high = values[(size_t)ceil(position)];
        out[i] = low == high ? low : low + (high - low) * (position - floor(position));
    }
}

void wp_quantiles(double *values, size_t count, const double *at, size_t quantiles, double *out)
{
    for (size_t i = 0; i < quantiles; i++)
        out[i] = NAN;
    for (size_t i = 0; count && i < quantiles; i += QUANTILES_AT_ONCE)
        some_quantiles(values, count, at + i, wp_min(quantiles - i, QUANTILES_AT_ONCE), out + i);
}

double wp_median(double *values, size_t count)
{
    double median;
    wp_quantiles(values, count, &(double){ 0.5 }, 1, &median);
    return median;
}
