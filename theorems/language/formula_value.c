/* Formulas in doubles and in intervals. */
#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "theorems/language/formula.h"

static double (*const function[PB_ADD])(double) = {
    [PB_SQRT] = sqrt, [PB_EXP] = exp,     [PB_LN] = log,    [PB_LOG2] = log2, [PB_LOG10] = log10,
    [PB_ABS] = fabs,  [PB_FLOOR] = floor, [PB_CEIL] = ceil, [PB_SIN] = sin,   [PB_COS] = cos};

static double leaf(const pb_node *node)
{
    return node->operation == PB_E ? M_E : node->operation == PB_PI ? M_PI : node->number;
}

static double apply(pb_operation operation, double a, double b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    /* clang-format off */
    switch (operation) {
    case PB_NEGATE:   return -a;
    case PB_NOT:      return a == 0;
    case PB_ADD:      return a + b;
    case PB_SUBTRACT: return a - b;
    case PB_MULTIPLY: return a * b;
    case PB_DIVIDE:   return a / b;
    case PB_POWER:    return b == 2 ? a * a : pow(a, b);
    case PB_MIN:      return fmin(a, b);
    case PB_MAX:      return fmax(a, b);
    case PB_LESS:     return a < b;
    case PB_AT_MOST:  return a <= b;
    case PB_GREATER:  return a > b;
    case PB_AT_LEAST: return a >= b;
    case PB_EQUAL:    return a == b;
    case PB_UNEQUAL:  return a != b;
    case PB_AND:      return a != 0 && b != 0;
    case PB_OR:       return a != 0 || b != 0;
    default:          return function[operation](a);
    }
    /* clang-format on */
}

double pb_formula_value(const pb_formula *formula, const double *symbols)
{
    double value[PB_MAX_NODES], last = NAN;
    for (size_t k = 0; k < formula->count; k++) {
        const pb_node *node = &formula->node[k];
        if (node->operation <= PB_PI)
            last = node->operation == PB_SYMBOL ? symbols[node->symbol] : leaf(node);
        else
            last = apply(node->operation, value[node->left], value[node->right]);
        value[k] = last;
    }
    return last;
}

static const pb_range everything = {-INFINITY, INFINITY};

/* Two ulps cover an operation's rounding, and that of the C library's functions. */
static pb_range outwards(pb_range x)
{
    return (pb_range){x.lo * (1 - copysign(2 * DBL_EPSILON, x.lo)),
                      x.hi * (1 + copysign(2 * DBL_EPSILON, x.hi))};
}

static bool has_zero(pb_range x)
{
    return x.lo <= 0 && 0 <= x.hi;
}

static pb_range nonnegative(pb_range x)
{
    return (pb_range){fmax(x.lo, 0), fmax(x.hi, 0)};
}

static pb_range magnitude(pb_range x)
{
    return (pb_range){has_zero(x) ? 0 : fmin(fabs(x.lo), fabs(x.hi)), fmax(fabs(x.lo), fabs(x.hi))};
}

/* For an operation that is monotone in each operand while the other is fixed. */
static pb_range corners(pb_operation operation, pb_range a, pb_range b)
{
    pb_range hull = {INFINITY, -INFINITY};
    for (unsigned corner = 0; corner < 4; corner++) {
        double x = apply(operation, corner & 1U ? a.hi : a.lo, corner & 2U ? b.hi : b.lo);
        if (isnan(x) && operation != PB_MULTIPLY)
            return everything;
        x = isnan(x) ? 0 : x; /* 0 times an unbounded end */
        hull = (pb_range){x < hull.lo ? x : hull.lo, x > hull.hi ? x : hull.hi};
    }
    return hull;
}

static pb_range power(pb_range a, pb_range b)
{
    const bool whole = b.lo == b.hi && b.lo == floor(b.lo);
    if (whole && fmod(b.lo, 2) == 0)
        a = magnitude(a);
    else if (a.lo < 0 && (whole ? b.lo < 0 && a.hi >= 0 : ceil(b.lo) <= b.hi))
        return everything; /* a pole, or a negative base under what may be a whole power */
    else if (!whole)
        a = nonnegative(a);
    return outwards(corners(PB_POWER, a, b));
}

/* An argument that is a whole number but for rounding, as in ceil(log2(n/2)), is that number. */
static pb_range stepped(pb_operation operation, pb_range a)
{
    const double nearest = round(a.lo), slack = 1e-13 * fmax(1, fabs(nearest));
    if (fabs(a.lo - nearest) <= slack && fabs(a.hi - nearest) <= slack)
        return (pb_range){nearest, nearest};
    return corners(operation, a, a);
}

/* A test of equality, or of being 0, is settled by points and by ranges that do not meet. */
static pb_range truth(pb_operation operation, pb_range a, pb_range b)
{
    const bool open = operation == PB_EQUAL || operation == PB_UNEQUAL
                          ? a.lo <= b.hi && b.lo <= a.hi && (a.lo < a.hi || b.lo < b.hi)
                          : (has_zero(a) && a.lo < a.hi) || (has_zero(b) && b.lo < b.hi);
    return open ? (pb_range){0, 1} : corners(operation, a, b);
}

static pb_range enclose(pb_operation operation, pb_range a, pb_range b)
{
    switch (operation) {
    case PB_SQRT:
    case PB_LN:
    case PB_LOG2:
    case PB_LOG10:
        return outwards(corners(operation, nonnegative(a), a));
    case PB_ABS:
        return magnitude(a);
    case PB_FLOOR:
    case PB_CEIL:
        return stepped(operation, a);
    case PB_SIN:
    case PB_COS: { /* both are 1-Lipschitz */
        const double at = function[operation](a.lo), reach = a.hi - a.lo + DBL_EPSILON;
        return (pb_range){fmax(at - reach, -1), fmin(at + reach, 1)};
    }
    case PB_DIVIDE:
        return has_zero(b) ? everything : outwards(corners(operation, a, b));
    case PB_POWER:
        return power(a, b);
    case PB_NOT:
    case PB_EQUAL:
    case PB_UNEQUAL:
    case PB_AND:
    case PB_OR:
        return truth(operation, a, b);
    case PB_EXP:
    case PB_ADD:
    case PB_SUBTRACT:
    case PB_MULTIPLY:
        return outwards(corners(operation, a, b));
    default:
        return corners(operation, a, b);
    }
}

pb_range pb_formula_range(const pb_formula *formula, const pb_range *symbols)
{
    pb_range range[PB_MAX_NODES], last = everything;
    for (size_t k = 0; k < formula->count; k++) {
        const pb_node *node = &formula->node[k];
        if (node->operation == PB_SYMBOL)
            last = symbols[node->symbol];
        else if (node->operation == PB_NUMBER)
            last = (pb_range){node->number, node->number};
        else if (node->operation <= PB_PI)
            last = outwards((pb_range){leaf(node), leaf(node)});
        else
            last = enclose(node->operation, range[node->left], range[node->right]);
        range[k] = last;
    }
    return last;
}
