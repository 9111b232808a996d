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

/* ---- A(S) = (1 + stretch) w_S + shift ---- */

typedef struct {
    pb_strong_problem problem;
    double factor, *w;
    const double *shift;
} affine_learner;

static void learn(void *context, pb_source *source, pb_interval *out)
{
    affine_learner *A = context;
    pb_strong_problem *problem = &A->problem;
    pb_draw_strong(problem, source);
    const pb_minimum w_S = pb_minimise(&problem->F_S);
    for (size_t k = 0; k < pb_dimension(&problem->F.H.model); k++)
        A->w[k] = A->factor * w_S.w[k] + (A->shift ? A->shift[k] : 0);
    const double distance = fabs(A->factor) * w_S.distance;
    pb_strong_outputs(out, pb_objective_near(&problem->F, A->w, distance),
                      pb_objective_near(&problem->F_S, A->w, distance), w_S.value);
}

static void measure(pb_lab *lab, double stretch)
{
    const pb_model model = pb_model_of(lab);
    const size_t dimension = pb_dimension(&model);
    affine_learner A = {pb_strong_problem_of(lab, &model), 1 + stretch, pb_vector(lab, dimension),
                        pb_numbers(lab, "shift")};
    A.problem.n = pb_count(lab, "n");
    const double reach = A.problem.reach, shift = A.shift ? pb_norm(A.shift, dimension) : 0;
    const double R = fmax(reach, fabs(A.factor) * reach + shift);
    pb_trial trial = pb_strong_trial(&A.problem, pb_admit_strong(lab, &A.problem, R));
    trial.run = learn;
    trial.context = &A;
    pb_estimate(lab, &trial);
}

static void measure_exact(pb_lab *lab)
{
    measure(lab, 0);
}

static void measure_near(pb_lab *lab)
{
    measure(lab, pb_get(lab, "stretch"));
}

const pb_measure pb_measure_minimiser_risk = {
    .name = "the minimiser's risk",
    .fields = {PB_STRONG_FIELDS, PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 40, 400)},
    .quantities = {PB_STRONG_QUANTITIES},
    .run = measure_exact,
};

const pb_measure pb_measure_near_minimiser = {
    .name = "near the minimiser",
    .fields = {PB_STRONG_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 40, 400),
               {.name = "stretch",
                .meaning = "the learner returns A(S) = (1 + stretch) w_S + shift",
                .type = PB_REAL,
                .optional = true,
                .from = -2,
                .to = 2},
               PB_WEIGHTS_FIELD("shift", "the vector that the learner adds to (1 + stretch) w_S",
                                true)},
    .quantities = {PB_STRONG_QUANTITIES},
    .run = measure_near,
};
