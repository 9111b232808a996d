#include "theorems/instances/mean.h"

#include "theorems/instances/unit_map.h"
#include "theorems/registry.h"

static pb_pairing midpoint(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = true, .offset = -(z->y + z2->y) / 2, .sign = 1};
}

static double half_square(double u)
{
    return u * u / 2;
}

static double identity(double u)
{
    return u;
}

static double one(double r)
{
    (void)r;
    return 1;
}

static const pb_task task = {"mean", "g(w - (y + y')/2)", &pb_unit_map, midpoint,
                             .c = 1, .binary = true};
static const pb_surrogate g = {"half-square", "u^2/2", half_square,    identity,
                               identity,      one,     .convex = true, .quadratic = true};

PB_PROBLEM(mean) = {.task = &task, .g = &g};

void pb_mean(pb_case *c)
{
    const double p = pb_case_number(c, "p");
    pb_case_add_1d(c, "population", 0, 1, p);
    pb_case_add_1d(c, "population", 0, -1, 1 - p);
    pb_case_set_word(c, "task", "mean");
    pb_case_set(c, "sigma", 0);
}
