/* The operations on intervals. */
#include <float.h>
#include <math.h>

#include "theorems/language/operation.h"

static const pb_range everything = {-INFINITY, INFINITY};

/* Two ulps cover an operation's rounding, and that of the C library's functions. */
static pb_range outwards(pb_range x)
{
    return (pb_range){x.lo * (1 - copysign(2 * DBL_EPSILON, x.lo)),
                      x.hi * (1 + copysign(2 * DBL_EPSILON, x.hi))};
}

pb_range pb_hull(pb_range a, pb_range b)
{
    return (pb_range){fmin(a.lo, b.lo), fmax(a.hi, b.hi)};
}

static bool is_point(pb_range x)
{
    return x.lo == x.hi;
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
        double x = pb_apply(operation, corner & 1U ? a.hi : a.lo, corner & 2U ? b.hi : b.lo);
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

pb_range pb_enclose(pb_operation operation, pb_range a, pb_range b)
{
    switch (operation) {
    case PB_SQRT:
    case PB_LN:
    case PB_LOG2:
    case PB_LOG10:
        return outwards(corners(operation, nonnegative(a), a));
    case PB_LOG1P:
        return outwards(corners(operation, (pb_range){fmax(a.lo, -1), fmax(a.hi, -1)}, a));
    case PB_FLOOR_DIVIDE: {
        const pb_range quotient = pb_enclose(PB_DIVIDE, a, b);
        return is_point(a) && is_point(b) ? corners(operation, a, b)
                                          : corners(PB_FLOOR, quotient, quotient);
    }
    case PB_MODULO: /* between 0 and the divisor */
        return is_point(a) && is_point(b) ? corners(operation, a, b) : pb_hull(b, (pb_range){0, 0});
    case PB_E:
    case PB_PI:
        return outwards(a);
    case PB_ABS:
        return magnitude(a);
    case PB_FLOOR:
    case PB_CEIL:
    case PB_TRUNCATE:
        return stepped(operation, a);
    case PB_SIN:
    case PB_COS: { /* both are 1-Lipschitz */
        const double at = pb_apply(operation, a.lo, a.lo), reach = a.hi - a.lo + DBL_EPSILON;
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
    case PB_EXPM1:
    case PB_TANH:
    case PB_ADD:
    case PB_SUBTRACT:
    case PB_MULTIPLY:
        return outwards(corners(operation, a, b));
    default:
        return corners(operation, a, b);
    }
}
