#include "theorems/measure/strongly_convex.h"

#include <math.h>

#include "core/numeric/vector.h"

pb_strong_problem pb_strong_problem_of(pb_lab *lab, const pb_model *model)
{
    pb_strong_problem problem = {.population = pb_population_of(lab, "population")};
    const double kappa = pb_kappa_of(lab, model, &problem.population.atoms);
    const pb_objective F = pb_population_objective(model, &problem.population);
    problem.F = pb_minimiser_for(lab, &F, kappa);
    problem.F_S = pb_minimiser_for(lab, &F, kappa);
    problem.counts = pb_allocate(lab, F.S.n, sizeof(size_t));
    problem.mu = model->sigma + problem.F.curvature;
    /* mu |w_S| <= |grad F_S(0)| */
    problem.reach =
        problem.mu > 0 ? pb_problem_constants(model, kappa, 0).b_prime / problem.mu : INFINITY;
    return problem;
}

pb_constants pb_admit_strong(pb_lab *lab, const pb_strong_problem *problem, double R)
{
    const pb_model *model = &problem->F.H.model;
    const pb_constants k = pb_put_constants(lab, model, problem->F.kappa, R);
    pb_put(lab, "L", pb_problem_constants(model, problem->F.kappa, INFINITY).L);
    pb_put(lab, "mu", problem->mu);
    pb_put(lab, "R", R);
    pb_admit(lab);
    return k;
}

void pb_draw_strong(pb_strong_problem *problem, pb_source *source)
{
    pb_counts(source, problem->counts, problem->n, problem->population.probability,
              problem->population.atoms.n);
    pb_minimiser_set_counts(&problem->F_S, problem->counts);
}

pb_trial pb_strong_trial(const pb_strong_problem *problem, pb_constants k)
{
    /* 0 <= F_S(w_S) <= F_S(0) <= b */
    return (pb_trial){.cost = problem->F_S.cost + 2 * pb_pass_cost(&problem->F.H) +
                              150 * (double)problem->population.atoms.n,
                      .outputs = {pb_mean_of("F_S_min", 0, k.b), pb_mean_of("excess", -k.b, k.B),
                                  pb_mean_of("opt", 0, k.B)}};
}

void pb_strong_outputs(pb_interval *out, pb_interval F, pb_interval F_S, pb_interval minimum)
{
    out[0] = minimum;
    out[1] = pb_minus(F, minimum);
    out[2] = pb_suboptimality(F_S, minimum);
}
