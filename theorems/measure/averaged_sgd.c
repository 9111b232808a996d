#include "theorems/measure/averaged_sgd.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/affine_sgd.h"

typedef struct {
    pb_lab *lab;
    pb_strong_problem problem;
    size_t T;
    pb_sgd sgd;
    pb_point *z;
    double *last, *average;
    double rounding; /* of the average */
    pb_interval F_min;
} learner;

static learner learner_for(pb_lab *lab, const pb_model *model)
{
    learner A = {lab, .problem = pb_strong_problem_of(lab, model)};
    A.sgd = (pb_sgd){*model, .schedule = {PB_STEPS_STRONGLY_CONVEX, .eta = 1 / A.problem.mu}};
    return A;
}

/* ---- by running the solver ---- */

static void train(learner *A, pb_source *source)
{
    const pb_sample *atoms = &A->problem.population.atoms;
    for (size_t a = 0, i = 0; a < atoms->n; a++)
        for (size_t copy = 0; copy < A->problem.counts[a]; copy++)
            A->z[i++] = atoms->z[a];
    pb_subject_train(A->lab->subject, &(pb_iterates){A->last, .index_average = A->average}, &A->sgd,
                     source);
    /* After T - 1 updates the solver's average lacks w_T, which has 2/(T + 1) of the weight. */
    for (size_t k = 0; k < pb_dimension(&A->sgd.model); k++)
        A->average[k] += 2 * (A->last[k] - A->average[k]) / (double)(A->T + 1);
}

static void by_solver(void *context, pb_source *source, pb_interval *out)
{
    learner *A = context;
    pb_draw_strong(&A->problem, source);
    train(A, source);
    pb_strong_outputs(out, pb_objective_near(&A->problem.F, A->average, A->rounding),
                      pb_objective_near(&A->problem.F_S, A->average, A->rounding),
                      pb_minimise(&A->problem.F_S).value);
}

static void estimate_by_solver(learner *A, pb_trial trial, double R)
{
    const pb_model *model = &A->sgd.model;
    const size_t n = A->problem.n;
    A->z = pb_allocate(A->lab, n, sizeof *A->z);
    A->last = pb_vector(A->lab, pb_dimension(model));
    A->average = pb_vector(A->lab, pb_dimension(model));
    A->sgd.S = (pb_sample){A->z, n, model->d};
    A->sgd.updates = A->T - 1;
    A->rounding = (double)A->T * pb_step_rounding(model, A->problem.F.kappa, R, 1 / A->problem.mu);
    trial.run = by_solver;
    trial.cost += 2 * (double)n + 1.5 * (double)A->T * pb_step_cost(model);
    pb_estimate(A->lab, &trial);
}

/* ---- by exact moments ---- */

static pb_spread draw_moments(learner *A, pb_source *source)
{
    pb_draw_strong(&A->problem, source);
    return pb_affine_average(A->lab->subject, &A->problem.F_S.H, &A->sgd.schedule, A->T);
}

static double cost_of_moments(const learner *A)
{
    return 10 * pb_pass_cost(&A->problem.F.H) + 7 * (double)A->T;
}

static void by_moments(void *context, pb_source *source, pb_interval *out)
{
    learner *A = context;
    const pb_spread average = draw_moments(A, source);
    pb_strong_outputs(out, pb_expected_objective(&A->problem.F, average),
                      pb_expected_objective(&A->problem.F_S, average),
                      pb_minimise(&A->problem.F_S).value);
}

static void estimate_by_moments(learner *A, pb_trial trial)
{
    trial.run = by_moments;
    trial.cost += cost_of_moments(A);
    pb_estimate(A->lab, &trial);
}

/* ---- the measures ---- */

/* Bounds w_S and every iterate, since eta mu <= 1. If the loss before its ridge is G_0-Lipschitz,
 * a step moves w towards a point within G_0/sigma of 0. If L = mu, it moves w towards the pair's
 * own minimiser. */
static double radius(const pb_strong_problem *problem)
{
    pb_model model = problem->F.H.model;
    if (pb_problem_constants(&model, problem->F.kappa, INFINITY).L <= problem->mu)
        return problem->reach;
    model.sigma = 0;
    return pb_problem_constants(&model, problem->F.kappa, INFINITY).G / problem->mu;
}

static const char *const methods[] = {"solver", "moments", NULL};

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    learner A = learner_for(lab, &model);
    A.problem.n = pb_count(lab, "n");
    A.T = pb_count(lab, "T");
    const double R = radius(&A.problem);
    pb_trial trial = pb_strong_trial(&A.problem, pb_admit_strong(lab, &A.problem, R));
    trial.context = &A;
    if (pb_choice(lab, "method") == 0 || !pb_is_affine(&model))
        estimate_by_solver(&A, trial, R);
    else
        estimate_by_moments(&A, trial);
}

const pb_measure pb_measure_averaged_sgd = {
    .name = "averaged SGD",
    .fields = {PB_STRONG_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 20, 200),
               PB_SIZED_FIELD(PB_COUNT, "T", "the number of iterates", 2, 4, 100),
               {.name = "method",
                .meaning = "run the solver, or follow its exact moments if the loss is a quadratic "
                           "of one weight",
                .type = PB_WORD,
                .words = methods}},
    .quantities = {PB_STRONG_QUANTITIES},
    .run = measure,
};

static void scaled_excess(void *context, pb_source *source, pb_interval *out)
{
    learner *A = context;
    pb_strong_problem *problem = &A->problem;
    const pb_interval F = pb_expected_objective(&problem->F, draw_moments(A, source));
    out[0] = pb_times((double)problem->n * problem->mu, pb_suboptimality(F, A->F_min));
}

static void climb_rung(pb_lab *lab, const pb_model *model)
{
    learner A = learner_for(lab, model);
    const pb_constants k = pb_admit_strong(lab, &A.problem, INFINITY);
    const double mu = A.problem.mu, n = ceil(8 * k.L / mu - 1e-9), T = ceil(n / mu - 1e-9);
    if (!(n <= PB_MAX_COUNT && T <= PB_MAX_COUNT && T >= 2 && k.L <= 200 * mu))
        pb_inapplicable(lab, "the ladder needs T from 2 to 1e8, and L/mu of at most 200");
    A.problem.n = (size_t)n;
    A.T = (size_t)T;
    A.F_min = pb_minimise(&A.problem.F).value;
    pb_put_exact(lab, "n", n);
    pb_put_exact(lab, "T", T);
    pb_estimate(lab, &(pb_trial){.run = scaled_excess,
                                 .context = &A,
                                 .cost = cost_of_moments(&A),
                                 .outputs = {pb_mean_of("scaled_excess", 0, INFINITY)}});
    pb_rung(lab, "growth", 1 / mu, "scaled_excess");
}

static void measure_ladder(pb_lab *lab)
{
    pb_model model = pb_model_of(lab);
    if (!pb_is_affine(&model))
        pb_inapplicable(lab, "exact moments need a quadratic loss and a single weight");
    for (size_t rung = 0; rung < pb_count(lab, "rungs"); rung++) {
        climb_rung(lab, &model);
        model.sigma /= 2;
    }
}

const pb_measure pb_measure_shrinking_ridge = {
    .name = "shrinking ridge",
    .fields = {PB_STRONG_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "rungs", "the number of ridges: sigma, sigma/2, ...", 2, 3,
                              0)},
    .quantities = {PB_STRONG_CONSTANTS,
                   {"n", "8 L/mu on the last rung, rounded up"},
                   {"T", "n/mu on the last rung, rounded up"},
                   {"scaled_excess", "n mu (E F(A(S)) - min F), from exact moments"},
                   {"growth", "the log-log slope against 1/mu of n mu times the excess risk"}},
    .run = measure_ladder,
};
