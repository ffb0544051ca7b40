#include "eval/reduce.h"

#include <math.h>

#include "base/quantile.h"
#include "base/vectorised.h"

/* Value i goes to lane i mod LANES. Spelling the lanes out fixes the order of additions, and still
 * lets the compiler use vectors. */
enum { LANES = 8, QUANTILES_AT_ONCE = 8 };

typedef struct {
    size_t count;
    double sum, lowest, highest;
} summary;

WP_VECTORISED static double sum_of(const double *values, size_t count)
{
    double lanes[LANES] = { 0 }, sum = 0;
    size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
        for (size_t k = 0; k < LANES; k++)
            lanes[k] += values[i + k];
    for (size_t k = 0; k < LANES; k++)
        sum += lanes[k];
    for (size_t i = whole; i < count; i++)
        sum += values[i];
    return sum;
}

WP_VECTORISED static void find_extremes(const double *values, summary *s)
{
    double lowest[LANES], highest[LANES];
    size_t whole = s->count - s->count % LANES;
    for (size_t k = 0; k < LANES; k++)
        lowest[k] = highest[k] = s->lowest = s->highest = values[0];
    for (size_t i = 0; i < whole; i += LANES) {
#pragma GCC unroll 1
        for (size_t k = 0; k < LANES; k++) {
            lowest[k] = values[i + k] < lowest[k] ? values[i + k] : lowest[k];
            highest[k] = values[i + k] > highest[k] ? values[i + k] : highest[k];
        }
    }
    for (size_t k = 0; k < LANES; k++) {
        double rest = whole + k < s->count ? values[whole + k] : values[0];
        double low = rest < lowest[k] ? rest : lowest[k];
        double high = rest > highest[k] ? rest : highest[k];
        s->lowest = low < s->lowest ? low : s->lowest;
        s->highest = high > s->highest ? high : s->highest;
    }
}

static size_t drop_missing(double *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[kept] = value;
        kept += fabs(value) < INFINITY;
    }
    return kept;
}

/* Leaves the values that are not missing at the front. Most series have none, which their sum
 * shows at no further cost. */
static summary summarise(double *values, size_t count, bool with_extremes)
{
    summary s = { count, sum_of(values, count), NAN, NAN };
    if (!isfinite(s.sum)) {
        s.count = drop_missing(values, count);
        s.sum = s.count ? sum_of(values, s.count) : NAN;
    }
    if (s.count && with_extremes)
        find_extremes(values, &s);
    return s;
}

static double deviation(const double *values, const summary *s)
{
    if (s->count < 2 || s->lowest == s->highest)
        return s->count < 2 ? NAN : 0;
    double mean = s->sum / (double)s->count, squares = 0;
    for (size_t i = 0; i < s->count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)(s->count - 1));
}

static double moment(wp_op op, const double *values, const summary *s)
{
    switch (op) {
    case WP_OP_COUNT:
        return (double)s->count;
    case WP_OP_SUM:
        return s->sum;
    case WP_OP_AVG:
        return s->sum / (double)s->count;
    case WP_OP_MIN:
        return s->lowest;
    case WP_OP_MAX:
        return s->highest;
    default:
        return deviation(values, s);
    }
}

static const wp_step *next_aggregate(const wp_steps *steps, uint32_t *cursor)
{
    while (*cursor != WP_STEP_MISSING) {
        const wp_step *step = wp_step_at(steps, *cursor);
        *cursor = step->next_reduction;
        if (step->is.kind == WP_STEP_AGGREGATE)
            return step;
    }
    return NULL;
}

static void find_quantiles(const wp_steps *steps, uint32_t cursor, double *values, const summary *s,
                           double *scalars, size_t stride)
{
    while (cursor != WP_STEP_MISSING) {
        double at[QUANTILES_AT_ONCE], found[QUANTILES_AT_ONCE];
        uint32_t slots[QUANTILES_AT_ONCE];
        size_t n = 0;
        for (const wp_step *step; n < WP_COUNT(at) && (step = next_aggregate(steps, &cursor));) {
            if (step->is.op == WP_OP_QUANTILE) {
                at[n] = step->is.number;
                slots[n++] = step->slot;
            }
        }
        wp_quantiles(values, s->lowest == s->highest ? 1 : s->count, at, n, found);
        for (size_t i = 0; i < n; i++)
            scalars[slots[i] * stride] = found[i];
    }
}

void wp_reduce(const wp_steps *steps, uint32_t series, double *values, size_t count,
               double *scalars, size_t stride)
{
    uint32_t first = wp_step_at(steps, series)->first_reduction, cursor = first;
    bool with_extremes = false, with_quantiles = false;
    for (const wp_step *step; (step = next_aggregate(steps, &cursor));) {
        with_extremes |= step->is.op >= WP_OP_MIN;
        with_quantiles |= step->is.op == WP_OP_QUANTILE;
    }
    summary s = summarise(values, count, with_extremes);
    cursor = first;
    for (const wp_step *step; (step = next_aggregate(steps, &cursor));)
        if (step->is.op != WP_OP_QUANTILE)
            scalars[step->slot * stride] = moment(step->is.op, values, &s);
    /* Last, since they reorder the values. */
    if (with_quantiles)
        find_quantiles(steps, first, values, &s, scalars, stride);
}

bool wp_reduce_needs_only_sum(const wp_steps *steps, uint32_t series)
{
    uint32_t cursor = wp_step_at(steps, series)->first_reduction;
    for (const wp_step *step; (step = next_aggregate(steps, &cursor));)
        if (step->is.op != WP_OP_COUNT && step->is.op != WP_OP_SUM && step->is.op != WP_OP_AVG)
            return false;
    return true;
}

void wp_reduce_sum(const wp_steps *steps, uint32_t series, double sum, size_t count,
                   double *scalars, size_t stride)
{
    uint32_t cursor = wp_step_at(steps, series)->first_reduction;
    for (const wp_step *step; (step = next_aggregate(steps, &cursor));)
        scalars[step->slot * stride] = step->is.op == WP_OP_COUNT ? (double)count
                                       : step->is.op == WP_OP_SUM ? sum
                                                                  : sum / (double)count;
}
