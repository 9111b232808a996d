#include "theorems/quantities/run_bounds.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/cos.h"

/* Bounds |grad f - sigma w| on |w| <= R, by the Lipschitz constant on R^d if there is one. */
static double pull(const pb_model *model, double kappa, double R)
{
    const double everywhere = model->g->slope_bound(INFINITY);
    return kappa *
           (isfinite(everywhere) ? everywhere : model->g->slope_bound(model->task->c + R * kappa));
}

/* Bounds |w| after a step of size eta from |w| <= R. */
static double reach(const pb_model *model, const pb_constants *k, double eta, double R)
{
    double next = fabs(1 - eta * model->sigma) * R + eta * pull(model, k->kappa, R);
    /* A nonexpansive step keeps w within R of where it takes 0. */
    if (model->g->convex && eta * k->L <= 2)
        next = fmin(next, R + eta * k->b_prime);
    /* A short step of COS ends between w and u. */
    if (pb_is_cos(model) && eta <= 1 && R <= PB_COS_A)
        next = fmin(next, PB_COS_A);
    return next < PB_BEYOND_REACH ? next : PB_BEYOND_REACH;
}

pb_run_bounds pb_run_bounds_of(pb_lab *lab, const pb_sgd *sgd, double kappa)
{
    const pb_model *model = &sgd->model;
    const double t = (double)sgd->updates;
    const pb_constants k = pb_problem_constants(model, kappa, INFINITY);
    pb_run_bounds run = {.kappa = kappa, .cost = 40 + t * pb_step_cost(model)};
    pb_spend(lab, run.cost);

    pb_sum sum_eta = {0}, sum_eta2 = {0}, sum_eta_R = {0};
    double R = 0;
    for (size_t j = 1; j <= sgd->updates; j++) {
        const double eta = fmin(pb_step_size(&sgd->schedule, j), PB_BEYOND_REACH);
        pb_sum_add(&sum_eta, eta);
        pb_sum_add(&sum_eta2, eta * eta);
        pb_sum_add(&sum_eta_R, eta * R);
        R = reach(model, &k, eta, R);
        run.R = fmax(run.R, R);
    }
    run.sum_eta = pb_sum_total(&sum_eta);
    run.sum_eta2 = pb_sum_total(&sum_eta2);
    run.R_average = pb_sum_total(&sum_eta_R) / run.sum_eta;
    run.G = pull(model, kappa, run.R) + model->sigma * run.R;
    run.B = pb_problem_constants(model, kappa, run.R).B;
    run.rounding = 2 * t * pb_step_rounding(model, kappa, run.R, run.sum_eta / t);
    run.loss_rounding = pb_loss_rounding(model, kappa, run.R) + run.G * run.rounding;
    return run;
}

static void put_sum(pb_lab *lab, const char *name, double value, double operations)
{
    pb_put_interval(lab, name, pb_about(value, pb_rounding(value, operations)));
}

pb_run_bounds pb_put_run_bounds(pb_lab *lab, const pb_sgd *sgd, double kappa)
{
    pb_put_constants(lab, &sgd->model, kappa, INFINITY);
    const pb_run_bounds run = pb_run_bounds_of(lab, sgd, kappa);
    const double t = (double)sgd->updates, dimension = (double)pb_dimension(&sgd->model);
    const double operations = (16 + 2 * dimension + t) * (1 + fmin(run.R * kappa, 750));
    put_sum(lab, "R_run", run.R, operations);
    put_sum(lab, "G_run", run.G, operations);
    put_sum(lab, "B_run", run.B, operations);
    pb_put(lab, "sum_eta", run.sum_eta);
    pb_put(lab, "sum_eta2", run.sum_eta2);
    return run;
}
