#include "theorems/quantities/online_problem.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/rademacher.h"
#include "theorems/quantities/stream.h"

const char *const pb_bounded_sets[] = {
    "l2",       "l1",       "linf",  "l2-nonneg",     "simplex",   "frobenius",
    "mixed-11", "mixed-21", "trace", "frobenius-psd", "trace-psd", NULL};

pb_online_problem pb_online_problem_on(pb_lab *lab, const pb_sample *atoms)
{
    const pb_model model = pb_model_of(lab), bare = {model.task, model.g, .d = model.d};
    const pb_set H = pb_set_in(lab, pb_shape_named(pb_bounded_sets[pb_choice(lab, "set")]),
                               pb_dimension(&model), (pb_size){pb_get(lab, "W")});
    /* A ball reaches half its diameter, and its parts in the orthant reach W. */
    const double D = pb_diameter(&H), R = fmax(H.size.W, D / 2), length = (double)H.dimension;
    const double kappa = pb_kappa_of(lab, &model, atoms);
    const pb_constants k = pb_put_constants(lab, &model, kappa, R);
    const double rho = pb_problem_constants(&bare, kappa, R).G;
    const double operations = (16 + 2 * (double)model.d) * (1 + R * kappa);
    pb_require_moderate(lab, 1 + k.G + k.B);
    pb_put(lab, "D", D);
    pb_put_interval(lab, "rho", pb_about(rho, pb_rounding(rho, operations)));
    pb_put_interval(lab, "C", pb_about(rho * R, pb_rounding(rho * R, operations)));
    const bool spectral = H.shape->view == PB_OF_EIGENVALUES;
    return (pb_online_problem){
        lab,
        model,
        bare,
        *atoms,
        H,
        kappa,
        R,
        k.G,
        k.B,
        .rounding = 2 * pb_loss_rounding(&model, kappa, R) +
                    pb_rounding(k.B + k.G * R, 8 * length + pow((double)atoms->n, 2)),
        .pair_cost = 20 + length + (double)model.d + (model.task->phi == &pb_kernel_map ? 30 : 0),
        .projection_cost = 30 + length * (spectral ? 100 + 4 * sqrt(length) : 6),
        .work = pb_vector(lab, 3 * H.dimension),
    };
}

void pb_project_on_class(const pb_online_problem *problem, double *v)
{
    pb_error error;
    if (pb_project(v, &problem->H, &error) != PB_OK)
        pb_give_up(problem->lab, error.message);
}

/* ---- tables ---- */

double *pb_blank_table(const pb_online_problem *problem)
{
    return pb_vector(problem->lab, problem->atoms.n * problem->atoms.n);
}

double *pb_population_table(const pb_online_problem *problem, const pb_population *population)
{
    const size_t atoms = problem->atoms.n;
    double *table = pb_blank_table(problem);
    for (size_t k = 0; k < atoms * atoms; k++)
        table[k] =
            pb_atom_probability(population, k / atoms) * pb_atom_probability(population, k % atoms);
    return table;
}

/* The risk without the ridge. Its gradient is added to `gradient`, unless that is NULL. */
static double bare_risk(double *gradient, const pb_online_problem *problem, const double *weight,
                        const double *h)
{
    const pb_point *z = problem->atoms.z, *end = z + problem->atoms.n;
    double risk = 0;
    for (const pb_point *head = z; head < end; head++)
        for (const pb_point *tail = z; tail < end; tail++, weight++) {
            if (*weight == 0)
                continue;
            risk += *weight * pb_loss(&problem->bare, h, head, tail);
            if (gradient)
                pb_add_gradient(gradient, *weight, &problem->bare, h, head, tail);
        }
    return risk;
}

double pb_table_risk(const pb_online_problem *problem, const double *table, const double *h)
{
    return bare_risk(NULL, problem, table, h) + pb_ridge(&problem->model, h);
}

double pb_table_cost(const pb_online_problem *problem)
{
    return pow((double)problem->atoms.n, 2) * problem->pair_cost;
}

/* ---- minima ---- */

/* Dual averaging. A mean of tangents, level + <slope, .>, lies below the bare risk, and the next
 * point v minimises that plus a ridge. The ridge in turn lies above its tangent at v, so the
 * support function bounds the minimum from below. For a linear loss on a ball both ends meet in
 * round 2. */
pb_interval pb_least_risk(const pb_online_problem *problem, const double *table, double *h,
                          size_t rounds)
{
    const size_t length = problem->H.dimension;
    const double sigma = problem->model.sigma;
    double *v = problem->work, *gradient = v + length, *slope = gradient + length;
    double best = INFINITY, level = 0, steepest = 1e-100;
    pb_copy(v, h, length);
    pb_zero(slope, length);
    for (size_t k = 1; k <= rounds; k++) {
        pb_zero(gradient, length);
        const double risk = bare_risk(gradient, problem, table, v), share = 2 / ((double)k + 1);
        if (risk + pb_ridge(&problem->model, v) < best) {
            best = risk + pb_ridge(&problem->model, v);
            pb_copy(h, v, length);
        }
        level += share * (risk - pb_dot(gradient, v, length) - level);
        pb_scale(slope, 1 - share, length);
        pb_axpy(slope, share, gradient, length);
        steepest = fmax(steepest, pb_norm(gradient, length));
        pb_copy(v, slope, length);
        pb_scale(v, -1 / fmax(sigma, steepest / (problem->R * sqrt((double)k))), length);
        pb_project_on_class(problem, v);
    }
    pb_axpy(slope, sigma, v, length);
    pb_scale(slope, -1, length);
    const double floor = level - pb_ridge(&problem->model, v) - pb_support(&problem->H, slope);
    return pb_between(best, problem->model.g->convex ? fmin(fmax(floor, 0), best) : 0, best,
                      (double)(rounds + 2) * problem->rounding);
}

double pb_least_risk_cost(const pb_online_problem *problem, size_t rounds)
{
    return (double)(rounds + 1) * (2 * pb_table_cost(problem) + 2 * problem->projection_cost);
}

pb_interval pb_comparator(const pb_online_problem *problem, const double *table, double *h)
{
    const size_t rounds = (size_t)fmin(4 + 1e5 / pb_least_risk_cost(problem, 0), 64);
    pb_spend(problem->lab, pb_least_risk_cost(problem, rounds));
    pb_zero(h, problem->H.dimension);
    pb_project_on_class(problem, h);
    return pb_least_risk(problem, table, h, rounds);
}
