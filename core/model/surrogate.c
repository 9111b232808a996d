#include "core/model/surrogate.h"

#include <math.h>
#include <string.h>

#include "core/numeric/status.h"

/* s(u) = 1/(1 + exp(-u)). An overflow of exp gives the right limit, 0. */
static double s(double u)
{
    return 1 / (1 + exp(-u));
}

/* ln(1 + exp(-u)) = max(-u, 0) + ln(1 + exp(-|u|)), which cannot overflow. */
static double logistic(double u)
{
    return fmax(-u, 0) + log1p(exp(-fabs(u)));
}

static double logistic_slope(double u)
{
    return -s(-u);
}

static double quarter(double r)
{
    (void)r;
    return 0.25; /* the largest value of s(u) s(-u) */
}

static double hinge(double u)
{
    return u >= 1 ? 0 : 1 - u;
}

static double hinge_slope(double u)
{
    return u < 1 ? -1 : 0;
}

static double one(double r)
{
    (void)r;
    return 1;
}

static double unbounded(double r)
{
    (void)r;
    return INFINITY;
}

static double squared(double u)
{
    return (1 - u) * (1 - u);
}

static double squared_slope(double u)
{
    return -2 * (1 - u);
}

static double squared_slope_bound(double r)
{
    return 2 * (1 + r);
}

static double two(double r)
{
    (void)r;
    return 2;
}

static double exponential(double u)
{
    return exp(-u);
}

static double exponential_slope(double u)
{
    return -exp(-u);
}

static double sigmoid(double u)
{
    return s(-u);
}

static double sigmoid_slope(double u)
{
    return -s(u) * s(-u);
}

static double sigmoid_curvature_bound(double r)
{
    (void)r;
    return 1 / (6 * sqrt(3)); /* the largest value of p (1 - p)(1 - 2p) */
}

static double huber(double u)
{
    const double r = hinge(u);
    return r <= 1 ? r * r / 2 : r - 0.5;
}

static double huber_slope(double u)
{
    return u < 0 ? -1 : -hinge(u);
}

static double squared_hinge(double u)
{
    return hinge(u) * hinge(u);
}

static double squared_hinge_slope(double u)
{
    return -2 * hinge(u);
}

static const pb_surrogate surrogates[] = {
    {"logistic", "ln(1 + exp(-u))", logistic, logistic_slope, s, quarter, .convex = true},
    {"hinge", "max(0, 1 - u)", hinge, hinge_slope, one, unbounded, .convex = true},
    {"squared", "(1 - u)^2", squared, squared_slope, squared_slope_bound, two, .convex = true,
     .quadratic = true},
    {"exponential", "exp(-u)", exponential, exponential_slope, exp, exp, .convex = true},
    {"sigmoid", "1/(1 + exp(u))", sigmoid, sigmoid_slope, quarter, sigmoid_curvature_bound,
     .convex = false},
    {"huber", "r^2/2 if r <= 1, else r - 1/2, for r = max(0, 1 - u)", huber, huber_slope, one, one,
     .convex = true},
    {"squared-hinge", "max(0, 1 - u)^2", squared_hinge, squared_hinge_slope, squared_slope_bound,
     two, .convex = true},
};

const pb_surrogate *pb_surrogate_at(size_t k)
{
    return k < PB_LENGTH(surrogates) ? &surrogates[k] : NULL;
}

const pb_surrogate *pb_surrogate_named(const char *name)
{
    for (size_t k = 0; k < PB_LENGTH(surrogates); k++)
        if (strcmp(surrogates[k].name, name) == 0)
            return &surrogates[k];
    return NULL;
}
