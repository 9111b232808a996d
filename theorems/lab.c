#include "theorems/lab.h"

#include <float.h>
#include <math.h>

pb_interval pb_about(double value, double rounding)
{
    return (pb_interval){value, value, value, rounding};
}

pb_interval pb_between(double value, double lo, double hi, double rounding)
{
    return (pb_interval){value, lo, hi, rounding};
}

pb_interval pb_minus(pb_interval x, pb_interval y)
{
    return pb_between(x.value - y.value, x.lo - y.hi, x.hi - y.lo, x.rounding + y.rounding);
}

pb_interval pb_squared(pb_interval x)
{
    const double rounding = x.rounding * (2 * x.hi + x.rounding) + pb_rounding(x.hi * x.hi, 1);
    return (pb_interval){x.value * x.value, x.lo * x.lo, x.hi * x.hi, rounding};
}

pb_interval pb_times(double factor, pb_interval x)
{
    return (pb_interval){factor * x.value, factor * x.lo, factor * x.hi,
                         factor * x.rounding + pb_rounding(factor * x.value, 1)};
}

/* The last term covers underflow. It is well above the subnormal numbers, whose arithmetic is slow.
 */
double pb_rounding(double size, double operations)
{
    return 2 * DBL_EPSILON * (operations + 4) * fabs(size) + 1e-150;
}

pb_output pb_mean_of(const char *name, double low, double high)
{
    return (pb_output){.name = name, .statistic = PB_MEAN, .low = low, .high = high};
}

pb_output pb_normal_mean_of(const char *name)
{
    return (pb_output){
        .name = name, .statistic = PB_NORMAL_MEAN, .low = -INFINITY, .high = INFINITY};
}

pb_output pb_quantile_of(const char *name, double delta)
{
    return (pb_output){
        .name = name, .statistic = PB_QUANTILE, .low = -INFINITY, .high = INFINITY, .delta = delta};
}

void *pb_allocate(pb_lab *lab, size_t count, size_t size)
{
    return lab->engine->allocate(lab, count, size);
}

double *pb_vector(pb_lab *lab, size_t count)
{
    return pb_allocate(lab, count, sizeof(double));
}

void pb_defer(pb_lab *lab, void (*release)(void *), void *resource)
{
    lab->engine->defer(lab, release, resource);
}

_Noreturn void pb_inapplicable(pb_lab *lab, const char *reason)
{
    lab->engine->stop(lab, false, reason);
}

_Noreturn void pb_give_up(pb_lab *lab, const char *reason)
{
    lab->engine->stop(lab, true, reason);
}

void pb_spend(pb_lab *lab, double cost)
{
    lab->engine->spend(lab, cost);
}

void pb_put(pb_lab *lab, const char *name, double value)
{
    pb_put_interval(lab, name, pb_about(value, isfinite(value) ? pb_rounding(value, 16) : 0));
}

void pb_put_exact(pb_lab *lab, const char *name, double value)
{
    pb_put_interval(lab, name, pb_about(value, 0));
}

void pb_put_interval(pb_lab *lab, const char *name, pb_interval x)
{
    lab->engine->put(lab, name, x);
}

double pb_get(pb_lab *lab, const char *name)
{
    return lab->engine->get(lab, name);
}

bool pb_needs(pb_lab *lab, const char *name)
{
    return lab->engine->needs(lab, name);
}

void pb_admit(pb_lab *lab)
{
    lab->engine->admit(lab);
}

void pb_judge(pb_lab *lab)
{
    lab->engine->judge(lab);
}

void pb_estimate(pb_lab *lab, const pb_trial *trial)
{
    lab->engine->estimate(lab, trial);
}

void pb_compare_law(pb_lab *lab, const pb_law *law)
{
    lab->engine->compare(lab, law);
}

void pb_rung(pb_lab *lab, const char *slope, double size, const char *of)
{
    lab->engine->rung(lab, slope, size, of);
}
