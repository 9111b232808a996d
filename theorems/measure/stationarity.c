#include "theorems/measure/stationarity.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/atom_pairs.h"
#include "theorems/quantities/population.h"
#include "theorems/quantities/run_bounds.h"
#include "theorems/quantities/sample_order.h"

enum {
    RUNGS = 4,
    LOOKS_ON_A_RUNG = 16
};

/* Over one run. */
typedef struct {
    pb_sum of_F, of_S; /* of the squared gradients */
    double deviation, radius;
} totals;

typedef struct {
    pb_lab *lab;
    pb_sgd sgd;
    pb_run_bounds bounds;
    pb_sampler sampler;
    pb_atom_pairs pairs;
    size_t T;
    size_t stride, phase; /* gradients are taken where t % stride is the phase */
    double *weight_in_S;  /* [groups] */
    double *w, *grad_F, *grad_S;
    totals seen;
} runner;

static void take_gradients(runner *r, const double *w)
{
    const pb_gradients *G = &r->pairs.G;
    pb_zero(r->grad_F, G->rank);
    pb_zero(r->grad_S, G->rank);
    for (size_t k = 0; k < G->groups; k++) {
        const double slope =
            G->g->slope(G->offset[k] + pb_dot(w, G->features + k * G->dimension, G->dimension));
        pb_axpy(r->grad_F, slope * r->pairs.weight[k], G->p + k * G->rank, G->rank);
        pb_axpy(r->grad_S, slope * r->weight_in_S[k], G->p + k * G->rank, G->rank);
    }
    pb_sum_add(&r->seen.of_F, pb_dot(r->grad_F, r->grad_F, G->rank));
    pb_sum_add(&r->seen.of_S, pb_dot(r->grad_S, r->grad_S, G->rank));
    r->seen.deviation = fmax(r->seen.deviation, pb_distance(r->grad_F, r->grad_S, G->rank));
}

static void observe(void *context, size_t t, const double *w, pb_pair pair)
{
    runner *r = context;
    (void)pair;
    r->seen.radius = fmax(r->seen.radius, pb_norm(w, r->pairs.G.dimension));
    if (t % r->stride == r->phase)
        take_gradients(r, w);
}

/* The outputs of a run. */
enum {
    A_T,
    RADIUS,
    A_S,
    DEVIATION
};

static void summarise(pb_interval *out, const runner *r)
{
    const pb_model *model = &r->sgd.model;
    const pb_gradients *G = &r->pairs.G;
    const double kappa = r->bounds.kappa, R = r->seen.radius, T = (double)r->T;
    const double looks = T / (double)r->stride, size = pb_constants_on(model, kappa, R).G;
    const double error = 2 * pb_gradient_rounding(model, kappa, R) + r->pairs.error * size +
                         pb_rounding(size, 256 + 16 * (double)(G->groups + G->dimension));
    out[A_T] = pb_squared(pb_about(sqrt(pb_sum_total(&r->seen.of_F) / looks), error));
    out[RADIUS] = pb_about(R, T * pb_step_rounding(model, kappa, R, r->sgd.schedule.eta));
    out[A_S] = pb_squared(pb_about(sqrt(pb_sum_total(&r->seen.of_S) / looks), error));
    out[DEVIATION] = pb_about(r->seen.deviation, error);
}

/* With a random phase, the mean over every stride-th step is unbiased for the mean over all. */
static void run(void *context, pb_source *source, pb_interval *out)
{
    runner *r = context;
    pb_draw_sample(r->lab->subject, &r->sampler, source);
    pb_weigh_sample(r->weight_in_S, &r->pairs, r->sampler.counts, r->sampler.S.n);
    r->phase = pb_pick(source, r->stride);
    r->seen = (totals){0};
    r->sgd.context = r;
    pb_subject_train(r->lab->subject, &(pb_iterates){.last = r->w}, &r->sgd, source);
    observe(r, r->T, r->w, (pb_pair){0});
    summarise(out, r);
}

static double cost_of(const runner *r)
{
    const pb_gradients *G = &r->pairs.G;
    const double atoms = (double)r->pairs.population.atoms.n, T = (double)r->T;
    const double look = 40 + (double)G->groups * (35 + (double)(G->dimension + 2 * G->rank) / 2);
    return 400 + (double)r->sampler.S.n * (12 + atoms) + 2 * atoms * atoms + r->bounds.cost +
           T * (10 + (double)G->dimension / 2 + look / (double)r->stride);
}

/* For `scale` times the case's n and T, and its step over sqrt(scale). Checks the hypotheses. */
static runner runner_for(pb_lab *lab, size_t scale)
{
    const pb_population population = pb_population_of(lab, "population");
    runner r = {.lab = lab, .T = scale * pb_count(lab, "T"), .stride = 1};
    r.sgd = (pb_sgd){.model = pb_model_of(lab),
                     .schedule = {.eta = pb_get(lab, "eta") / sqrt((double)scale)},
                     .updates = r.T - 1,
                     .observe = observe};
    r.bounds = pb_put_run_bounds(lab, &r.sgd, pb_kappa_of(lab, &r.sgd.model, &population.atoms));
    pb_admit(lab);

    r.sampler = pb_sampler_for(lab, &population, scale * pb_count(lab, "n"));
    r.sgd.S = r.sampler.S;
    r.pairs = pb_atom_pairs_of(lab, &r.sgd.model, &population, r.bounds.R);
    r.weight_in_S = pb_vector(lab, r.pairs.G.groups);
    r.w = pb_vector(lab, r.pairs.G.dimension);
    r.grad_F = pb_vector(lab, r.pairs.G.rank);
    r.grad_S = pb_vector(lab, r.pairs.G.rank);
    return r;
}

/* clang-format off */
#define FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 2, 3, 6), \
    PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 4, 128), \
    PB_SIZED_FIELD(PB_COUNT, "T", "the number of iterates, after T - 1 updates", 2, 3, 48), \
    PB_CONSTANT_STEP_FIELD
/* clang-format on */

/* ---- on every run ---- */

static void run_and_judge(void *context, pb_source *source, pb_interval *out)
{
    runner *r = context;
    run(r, source, out);
    pb_put_interval(r->lab, "A_T", out[A_T]);
    pb_put_interval(r->lab, "A_S", out[A_S]);
    pb_put_interval(r->lab, "deviation", out[DEVIATION]);
    pb_judge(r->lab);
}

static void measure_runs(pb_lab *lab)
{
    runner r = runner_for(lab, 1);
    pb_estimate(lab, &(pb_trial){run_and_judge, &r, .cost = 500 + cost_of(&r)});
}

const pb_measure pb_measure_stationarity = {
    .name = "stationarity",
    .fields = {FIELDS},
    .quantities = {PB_RUN_QUANTITIES,
                   {"A_T", "the mean of |grad F(w_t)|^2 over t = 1..T"},
                   {"A_S", "the mean of |grad F_S(w_t)|^2 over t = 1..T"},
                   {"deviation", "the largest |grad F(w_t) - grad F_S(w_t)| over t = 1..T"}},
    .run = measure_runs,
};

/* ---- with high probability ---- */

static void put_thresholds(pb_lab *lab, const runner *r, double delta)
{
    const double eta = r->sgd.schedule.eta, T = (double)r->T, G = pb_get(lab, "G");
    const double Q = 2 * pb_get(lab, "b") / (eta * T) + pb_get(lab, "L") * eta * G * G +
                     2 * G * G * log(3 / delta) / T;
    const double R_T = eta * T * sqrt(Q) + 2 * eta * G * sqrt(2 * T * log(6 / delta));
    const double operations = 64 + 8 * (double)r->sgd.model.d;
    pb_put_interval(lab, "Q", pb_about(Q, pb_rounding(Q, operations)));
    pb_put_interval(lab, "R_T", pb_about(R_T, pb_rounding(R_T, operations)));
}

static void measure_tail(pb_lab *lab)
{
    const double delta = pb_get(lab, "delta");
    pb_put_exact(lab, "m", floor(pb_get(lab, "n") / 2));
    runner r = runner_for(lab, 1);
    put_thresholds(lab, &r, delta);
    pb_estimate(lab, &(pb_trial){run,
                                 &r,
                                 cost_of(&r),
                                 {[A_T] = pb_quantile_of("A_T", delta),
                                  [RADIUS] = pb_quantile_of("radius", delta),
                                  [A_S] = pb_quantile_of("A_S", delta)}});
}

const pb_measure pb_measure_stationarity_tail = {
    .name = "tail of stationarity",
    .fields = {FIELDS,
               {.name = "delta",
                .meaning = "the probability of failure",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .from = 0.15,
                .to = 0.95}},
    .quantities = {PB_RUN_QUANTITIES,
                   {"m", "the number of disjoint pairs in S, floor(n/2)"},
                   {"Q", "2 b/(eta T) + L eta G^2 + 2 G^2 ln(3/delta)/T"},
                   {"R_T", "eta T sqrt(Q) + 2 eta G sqrt(2 T ln(6/delta))"},
                   {"A_T", "the (1 - delta)-quantile of the mean of |grad F(w_t)|^2 over t = 1..T"},
                   {"A_S",
                    "the (1 - delta)-quantile of the mean of |grad F_S(w_t)|^2 over t = 1..T"},
                   {"radius", "the (1 - delta)-quantile of the largest |w_t|"}},
    .run = measure_tail,
};

/* ---- on a ladder ---- */

static void measure_rate(pb_lab *lab)
{
    for (size_t rung = 0, scale = 1; rung < RUNGS; rung++, scale *= 4) {
        runner r = runner_for(lab, scale);
        r.stride = r.T % LOOKS_ON_A_RUNG == 0 ? r.T / LOOKS_ON_A_RUNG : scale;
        pb_estimate(
            lab, &(pb_trial){
                     run,
                     &r,
                     cost_of(&r),
                     {[A_T] = pb_normal_mean_of("A_T"), [RADIUS] = pb_normal_mean_of("radius")}});
        pb_rung(lab, "A_slope", (double)r.sampler.S.n, "A_T");
        pb_rung(lab, "radius_slope", (double)r.T, "radius");
    }
}

const pb_measure pb_measure_stationarity_rate = {
    .name = "rate of stationarity",
    .fields = {FIELDS},
    .quantities =
        {PB_RUN_QUANTITIES,
         {"A_T", "the mean of |grad F(w_t)|^2 over t = 1..T and over the runs"},
         {"radius", "the mean over the runs of the largest |w_t|"},
         {"A_slope",
          "the log-log slope against n of the mean of |grad F(w_t)|^2 over the steps and the runs"},
         {"radius_slope", "the log-log slope against T of the mean of max_t |w_t|"}},
    .run = measure_rate,
};
