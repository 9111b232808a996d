#include "theorems/quantities/constants.h"

#include <float.h>
#include <math.h>

#include "theorems/losses.h"
#include "theorems/quantities/distinct.h"
#include "theorems/quantities/kappa.h"
#include "theorems/registry.h"

static bool has_distinct_rows(const pb_task *task, const pb_sample *S)
{
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        for (const pb_point *z2 = S->z; z2 < S->z + S->n; z2++)
            for (pb_difference dx = {.z = z, .z2 = z2}; task->pairing(z, z2).active &&
                                                        task->pairing(z, z2).sign != 0 &&
                                                        pb_difference_next(&dx);)
                if (dx.value != 0)
                    return true;
    return false;
}

void pb_require_moderate_kappa(pb_lab *lab, double kappa)
{
    if (kappa > 1e25 || (kappa < 1e-25 && kappa > 0))
        pb_inapplicable(lab, "the scale of the features is beyond double precision: kappa must lie "
                             "within 1e-25 and 1e25; try --scale unit");
}

/* One that underflows is given as the least positive number. */
static double kappa_of_own_rows(pb_lab *lab, const pb_task *task, const pb_sample *S)
{
    const pb_sample distinct = pb_distinct_rows(lab, S, NULL);
    pb_spend(lab, (double)distinct.n * (double)distinct.n * (5 + (double)S->d / 2));
    const double kappa = pb_kappa(task, &distinct, &distinct);
    return kappa == 0 && has_distinct_rows(task, &distinct) ? DBL_MIN : kappa;
}

double pb_kappa_of(pb_lab *lab, const pb_model *model, const pb_sample *S)
{
    const double kappa = pb_case_lender(lab->c) ? pb_borrowed_kappa(lab, model->task, S, NULL).value
                                                : kappa_of_own_rows(lab, model->task, S);
    pb_require_moderate_kappa(lab, kappa);
    return kappa;
}

/* On |u| <= r an added surrogate need not be largest at -r. If it is convex it is largest at an
 * end, and in any case g(u) <= g(0) + r max |g'|. */
static void widen(pb_constants *constants, const pb_model *model, double R)
{
    const pb_surrogate *g = model->g;
    const double c = model->task->c, r = c + (constants->kappa > 0 ? R * constants->kappa : 0);
    const double ridge = model->sigma > 0 ? model->sigma / 2 * R * R : 0;
    constants->b = fmax(g->value(-c), g->value(c));
    constants->B = ridge + (isinf(r)    ? INFINITY
                            : g->convex ? fmax(g->value(-r), g->value(r))
                                        : g->value(0) + (r > 0 ? r * g->slope_bound(r) : 0));
}

pb_constants pb_problem_constants(const pb_model *model, double kappa, double R)
{
    pb_constants constants = pb_constants_on(model, kappa, R);
    if (pb_is_added_loss(model->g))
        widen(&constants, model, R);
    const pb_problem *problem = pb_problem_named(model->task->name);
    if (problem && problem->sharpen)
        problem->sharpen(&constants, model, R);
    return constants;
}

pb_constants pb_put_constants(pb_lab *lab, const pb_model *model, double kappa, double R)
{
    const pb_constants k = pb_problem_constants(model, kappa, R);
    const pb_setting named[] = {{"kappa", k.kappa}, {"G", k.G},        {"L", k.L},
                                {"B", k.B},         {"b", k.b},        {"b_prime", k.b_prime},
                                {"L_psi", k.L_psi}, {"b_psi", k.b_psi}};
    /* kappa is a sum of d terms, and exp(R kappa) magnifies its error R kappa times. */
    const double operations =
        (16 + 2 * (double)model->d) * (isfinite(R) ? 1 + fmin(R * kappa, 750) : 1);
    for (const pb_setting *s = named; s < named + PB_LENGTH(named); s++)
        pb_put_interval(
            lab, s->name,
            pb_about(s->value, isfinite(s->value) ? pb_rounding(s->value, operations) : 0));
    pb_put_exact(lab, "convex", model->g->convex);
    return k;
}

/* The terms of a margin: one a weight, or one a feature if those are more. */
static double terms(const pb_model *model)
{
    return fmax((double)pb_dimension(model), (double)model->d);
}

/* A margin is wrong by the rounding of its largest possible size r. A loss is then wrong by that
 * times |g'|, and a slope by that times |g''|. At a kink the slope is some subgradient's. */
double pb_loss_rounding(const pb_model *model, double kappa, double R)
{
    const double r = model->task->c + R * kappa;
    return pb_rounding(model->g->slope_bound(r) * r + pb_constants_on(model, kappa, R).B,
                       terms(model));
}

double pb_gradient_rounding(const pb_model *model, double kappa, double R)
{
    const pb_constants k = pb_constants_on(model, kappa, R);
    const double r = model->task->c + R * kappa, curvature = isfinite(k.L_psi) ? k.L_psi : 0;
    return pb_rounding(curvature * r * kappa + k.G, terms(model));
}

double pb_step_rounding(const pb_model *model, double kappa, double R, double eta)
{
    return pb_rounding(R, (double)pb_dimension(model)) +
           eta * pb_gradient_rounding(model, kappa, R);
}

double pb_step_cost(const pb_model *model)
{
    return (model->task->phi == &pb_kernel_map ? 75 : 35) + 1.2 * terms(model);
}

/* From a few rows, spread evenly. */
double pb_row_width(const pb_sample *S)
{
    const size_t stride = 1 + S->n / 16;
    double entries = 0, rows = 0;
    for (size_t i = 0; i < S->n; i += stride, rows++)
        entries += (double)S->z[i].count;
    return entries / fmax(rows, 1);
}

/* Two sparse rows are merged entry by entry, and a ridge reads every weight. */
double pb_step_cost_on(const pb_model *model, const pb_sample *S)
{
    const double width = pb_row_width(S), merged = 4 * 2 * width;
    if (width >= (double)S->d)
        return pb_step_cost(model);
    return pb_step_cost(&(pb_model){model->task}) +
           (model->task->phi == &pb_outer_map ? 2 * width * merged : merged) +
           (model->sigma != 0 ? (double)pb_dimension(model) / 2 : 0);
}
