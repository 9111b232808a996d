#include "theorems/instances/cos.h"

#include <math.h>

#include "theorems/instances/unit_map.h"

/* ---- the task: phi = 1, and the offset is -u ---- */

static double order(double a, double b)
{
    return (a > b) - (a < b);
}

static double feature_sum(const pb_point *z)
{
    double x = 0;
    for (size_t k = 0; k < z->count; k++)
        x += z->value[k];
    return x;
}

static pb_pairing concordance(const pb_point *z, const pb_point *z2)
{
    const double u = PB_COS_A * order(feature_sum(z), feature_sum(z2)) * order(z->y, z2->y);
    return (pb_pairing){.active = true, .offset = -u, .sign = 1};
}

static const pb_task task = {"cos", "g(w - 0.9 sign((x - x')(y - y')))", &pb_unit_map, concordance,
                             .c = PB_COS_A};

/* ---- the surrogate ---- */

static double versine(double u)
{
    return 2 * pow(sin(u / 2), 2);
}

static double one(double r)
{
    (void)r;
    return 1;
}

static const pb_surrogate surrogate = {"versine", "1 - cos(u)", versine,        sin,
                                       one,       one,          .convex = false};

/* The versine grows only up to pi. */
static void sharpen(pb_constants *constants, const pb_model *model, double R)
{
    constants->B =
        versine(fmin(PB_COS_A + R, M_PI)) + (model->sigma > 0 ? model->sigma / 2 * R * R : 0);
}

PB_PROBLEM(cos) = {&task, &surrogate, sharpen};

bool pb_is_cos(const pb_model *model)
{
    return model->task == &task && model->sigma == 0;
}

/* F(w) = 1 - C cos w - S sin w, where C and S are the means of cos u and sin u. */
pb_interval pb_cos_minimum(pb_interval at_zero, pb_interval at_right_angle)
{
    return pb_about(1 - hypot(1 - at_zero.value, 1 - at_right_angle.value),
                    at_zero.rounding + at_right_angle.rounding + pb_rounding(1, 4));
}

/* ---- instances ---- */

static double ascending(size_t i)
{
    return (double)i;
}

/* Point i is concordant with all i before it, or with none: +0 - 1 - 2 + 3 + 4 - 5 - 6 + 7 = 0. */
static double zigzag(size_t i)
{
    return i % 4 == 1 || i % 4 == 2 ? -(double)i : (double)i;
}

static void neighbours(pb_case *c, double (*label)(size_t i))
{
    const size_t n = (size_t)pb_case_number(c, "n");
    pb_case_set_word(c, "task", "cos");
    for (size_t i = 0; i < n; i++) {
        pb_case_add_1d(c, "dataset", (double)i, label(i), 0);
        pb_case_add_1d(c, "dataset2", i == 0 ? (double)n : (double)i, label(i), 0);
    }
    pb_case_add_1d(c, "z", 1, 1, 0);
    pb_case_add_1d(c, "z2", 0, 0, 0);
}

void pb_cos_concordant(pb_case *c)
{
    neighbours(c, ascending);
}

void pb_cos_balanced(pb_case *c)
{
    neighbours(c, zigzag);
}

void pb_cos_population(pb_case *c)
{
    enum {
        ATOMS = 8
    };
    pb_case_set_word(c, "task", "cos");
    for (size_t a = 0; a < ATOMS; a++)
        pb_case_add_1d(c, "population", (double)a, zigzag(a), 1.0 / ATOMS);
}
