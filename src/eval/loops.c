#include "eval/loops.h"

#include <assert.h>
#include <math.h>

#include "base/vectorised.h"

/* Choosing the divisor, instead of skipping the division, is what lets the loop vectorise. */
static inline double divide(double a, double b)
{
    return a / (b != 0 ? b : NAN);
}

static inline double unless_missing(double a, double b, double value)
{
    return isunordered(a, b) ? NAN : value;
}

static double finite_or_missing(double value)
{
    return isfinite(value) ? value : NAN;
}

/* The remainder has the divisor's sign. */
static double modulo(double a, double b)
{
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static double round_to(double value, double places)
{
    double scale = pow(10, places);
    return finite_or_missing(rint(value * scale) / scale);
}

static double concatenate(double a, double b)
{
    if (a != floor(a) || b != floor(b) || b < 0)
        return NAN;
    double scale = 10;
    while (scale <= b)
        scale *= 10;
    return finite_or_missing(a * scale + (a < 0 ? -b : b));
}

static inline bool is_true(double value)
{
    return value != 0 && !isnan(value);
}

#define EACH(value)                                                                                \
    for (size_t i = 0; i < count; i++)                                                             \
        out[i] = (value);                                                                          \
    break

WP_VECTORISED static void apply(wp_op op, size_t count, double *restrict out, const double *a,
                                const double *b, const double *c)
{
    switch (op) {
    case WP_OP_NEGATE:
        EACH(0 - a[i]);
    case WP_OP_NOT:
        EACH(isnan(a[i]) ? NAN : a[i] == 0);
    case WP_OP_ABS:
        EACH(fabs(a[i]));
    case WP_OP_SQRT:
        EACH(sqrt(a[i]));
    case WP_OP_FLOOR:
        EACH(floor(a[i]));
    case WP_OP_CEIL:
        EACH(ceil(a[i]));
    case WP_OP_TO_INT:
        EACH(trunc(a[i]));
    case WP_OP_KNOWN:
        EACH(isnan(a[i]) ? 0.0 : 1.0);
    case WP_OP_ADD:
        EACH(a[i] + b[i]);
    case WP_OP_SUBTRACT:
        EACH(a[i] - b[i]);
    case WP_OP_MULTIPLY:
        EACH(a[i] * b[i]);
    case WP_OP_DIVIDE:
        EACH(divide(a[i], b[i]));
    case WP_OP_FLOOR_DIVIDE:
        EACH(floor(divide(a[i], b[i])));
    case WP_OP_MOD:
        EACH(modulo(a[i], b[i]));
    case WP_OP_POWER:
        EACH(unless_missing(a[i], b[i], finite_or_missing(pow(a[i], b[i]))));
    case WP_OP_ROUND:
        EACH(round_to(a[i], b[i]));
    case WP_OP_LESS:
        EACH(unless_missing(a[i], b[i], a[i] < b[i]));
    case WP_OP_LESS_EQUAL:
        EACH(unless_missing(a[i], b[i], a[i] <= b[i]));
    case WP_OP_GREATER:
        EACH(unless_missing(a[i], b[i], a[i] > b[i]));
    case WP_OP_GREATER_EQUAL:
        EACH(unless_missing(a[i], b[i], a[i] >= b[i]));
    case WP_OP_EQUAL:
        EACH(unless_missing(a[i], b[i], a[i] == b[i]));
    case WP_OP_NOT_EQUAL:
        EACH(unless_missing(a[i], b[i], a[i] != b[i]));
    case WP_OP_AND:
        EACH(a[i] == 0 || b[i] == 0 ? 0 : unless_missing(a[i], b[i], 1));
    case WP_OP_OR:
        EACH(is_true(a[i]) || is_true(b[i]) ? 1 : unless_missing(a[i], b[i], 0));
    case WP_OP_SMALLER:
    case WP_OP_AT_MOST:
        EACH(unless_missing(a[i], b[i], a[i] < b[i] ? a[i] : b[i]));
    case WP_OP_LARGER:
    case WP_OP_AT_LEAST:
        EACH(unless_missing(a[i], b[i], a[i] > b[i] ? a[i] : b[i]));
    case WP_OP_MIN_CHANNELS:
        EACH(a[i] < b[i] || isnan(b[i]) ? a[i] : b[i]);
    case WP_OP_MAX_CHANNELS:
        EACH(a[i] > b[i] || isnan(b[i]) ? a[i] : b[i]);
    case WP_OP_COALESCE:
        EACH(isnan(a[i]) ? b[i] : a[i]);
    case WP_OP_CONCAT:
        EACH(concatenate(a[i], b[i]));
    case WP_OP_IF:
        EACH(isnan(a[i]) ? NAN : a[i] != 0 ? b[i] : c[i]);
    default:
        assert(!"leaves and aggregates are not loops");
    }
}

void wp_loop_apply(wp_op op, size_t count, double *restrict out, const double *const args[3])
{
    apply(op, count, out, args[0], args[1], args[2]);
}

void wp_loop_fill(size_t count, double *out, double value)
{
    for (size_t i = 0; i < count; i++)
        out[i] = value;
}

bool wp_op_is_strict(wp_op op)
{
    return op != WP_OP_KNOWN && op != WP_OP_AND && op != WP_OP_OR && op != WP_OP_COALESCE &&
           op != WP_OP_IF && op != WP_OP_MIN_CHANNELS && op != WP_OP_MAX_CHANNELS;
}
