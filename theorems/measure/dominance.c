#include "theorems/measure/dominance.h"

#include "core/numeric/vector.h"
#include "theorems/instances/cos.h"
#include "theorems/measure/expanding_twins.h"
#include "theorems/measure/sgd_risk.h"
#include "theorems/quantities/population.h"
#include "theorems/quantities/sample_order.h"

/* Also puts beta. */
static pb_sgd dominated_sgd(pb_lab *lab, pb_sample S)
{
    const pb_model model = pb_model_of(lab);
    const double beta = pb_is_cos(&model) ? PB_COS_BETA : model.g->convex ? model.sigma : 0;
    pb_put(lab, "beta", beta);
    return (pb_sgd){model, S, {PB_STEPS_PL, .eta = 1 / beta}, .updates = pb_count(lab, "T") - 1};
}

/* ---- a fixed sample ---- */

typedef struct {
    pb_training training;
    double *gradient;
    pb_sum squares;
    double square_rounding;
} descent;

static void observe(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)t;
    descent *d = context;
    const pb_sgd *sgd = &d->training.sgd;
    pb_subject_loss(&pb_core_subject, d->gradient, &sgd->model, w, &sgd->S.z[pair.i],
                    &sgd->S.z[pair.j]);
    pb_sum_add(&d->squares, pb_dot(d->gradient, d->gradient, pb_dimension(&sgd->model)));
}

static void last_error(void *context, pb_source *source, pb_interval *out)
{
    descent *d = context;
    pb_training *run = &d->training;
    d->squares = (pb_sum){0};
    pb_subject_train(run->lab->subject, &(pb_iterates){.last = run->last}, &run->sgd, source);
    out[0] = pb_training_excess(run, run->last);
    out[1] = pb_about(pb_sum_total(&d->squares) / (double)run->sgd.updates, d->square_rounding);
}

static void measure_error(pb_lab *lab)
{
    const pb_sgd sgd = dominated_sgd(lab, pb_points(lab, "dataset"));
    descent d = {pb_training_for(lab, &sgd, NULL),
                 .gradient = pb_vector(lab, pb_dimension(&sgd.model))};
    pb_admit(lab);
    pb_refer_to_minimum(&d.training);
    const pb_run_bounds *bounds = &d.training.bounds;
    const double rounding = pb_gradient_rounding(&sgd.model, bounds->kappa, bounds->R) +
                            pb_get(lab, "L") * bounds->rounding;
    d.square_rounding = pb_squared(pb_about(bounds->G, rounding)).rounding;

    pb_trial trial = {last_error, &d, d.training.cost, {pb_mean_excess(&d.training, "error")}};
    if (pb_needs(lab, "mean_g2")) {
        d.training.sgd.observe = observe;
        d.training.sgd.context = &d;
        trial.cost += 2 * bounds->cost;
        trial.outputs[1] = pb_mean_of("mean_g2", 0, bounds->G * bounds->G);
    }
    pb_estimate(lab, &trial);
}

/* ---- a population ---- */

typedef struct {
    pb_training training;
    pb_sampler sampler;
} learning;

static void last_excess(void *context, pb_source *source, pb_interval *out)
{
    learning *l = context;
    pb_training *run = &l->training;
    pb_draw_sample(l->training.lab->subject, &l->sampler, source);
    pb_subject_train(run->lab->subject, &(pb_iterates){.last = run->last}, &run->sgd, source);
    out[0] = pb_training_excess(run, run->last);
}

static void measure_excess(pb_lab *lab)
{
    const pb_population population = pb_population_of(lab, "population");
    learning l = {.sampler = pb_sampler_for(lab, &population, pb_count(lab, "n"))};
    const pb_sgd sgd = dominated_sgd(lab, l.sampler.S);
    l.training = pb_training_for(lab, &sgd, &population);
    pb_put_expansion(lab);
    pb_admit(lab);
    pb_refer_to_minimum(&l.training);
    pb_estimate(lab, &(pb_trial){last_excess,
                                 &l,
                                 l.training.cost + 15 * (double)sgd.S.n,
                                 {pb_mean_excess(&l.training, "excess")}});
}

/* clang-format off */
#define PROBLEM_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    {.name = "sigma", .meaning = "the ridge: every pair pays (sigma/2)|w|^2", .type = PB_REAL, \
     .domain = PB_NONNEGATIVE, .optional = true, .from = 0.1, .to = 20, .kappa_power = 2}
#define PROBLEM_QUANTITIES \
    PB_TRAINING_QUANTITIES, PB_MINIMUM_QUANTITY, \
    {"beta", "the constant of gradient dominance: cos(0.9)^2 for COS, sigma if convex, else 0"}
/* clang-format on */

const pb_measure pb_measure_dominated_error = {
    .name = "dominated error",
    .fields = {PROBLEM_FIELDS, PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 12),
               PB_HORIZON_FIELD},
    .quantities = {PROBLEM_QUANTITIES,
                   {"error", "E F_S(w_T) - min F_S"},
                   {"mean_g2", "the mean over t < T of E |grad f(w_t)|^2 on the pair drawn"}},
    .run = measure_error,
};

const pb_measure pb_measure_dominated_excess = {
    .name = "dominated excess",
    .fields = {PROBLEM_FIELDS,
               PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 1, 3, 16),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 4, 256), PB_HORIZON_FIELD},
    .quantities = {PROBLEM_QUANTITIES, PB_EXPANSION_QUANTITIES, {"excess", "E F(w_T) - min F"}},
    .run = measure_excess,
};
