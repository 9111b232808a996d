#include "theorems/measure/strong_descent.h"

#include "theorems/measure/sgd_risk.h"

enum {
    RUNGS = 4,
    RUNG_RATIO = 4,
    LADDER_SPAN = RUNG_RATIO * RUNG_RATIO * RUNG_RATIO
};

static pb_training training_of(pb_lab *lab, size_t updates)
{
    const pb_sgd sgd = {pb_model_of(lab),
                        pb_points(lab, "dataset"),
                        {PB_STEPS_STRONGLY_CONVEX, .eta = 1 / pb_get(lab, "sigma")},
                        .updates = updates};
    pb_training training = pb_training_for(lab, &sgd, NULL);
    pb_admit(lab);
    pb_refer_to_minimum(&training);
    return training;
}

static void average_error(void *context, pb_source *source, pb_interval *out)
{
    pb_training *run = context;
    pb_subject_train(run->lab->subject, &(pb_iterates){run->last, .index_average = run->average},
                     &run->sgd, source);
    out[0] = pb_training_excess(run, run->average);
}

static void measure_mean(pb_lab *lab)
{
    pb_training run = training_of(lab, pb_count(lab, "t"));
    pb_estimate(lab, &(pb_trial){average_error, &run, run.cost, {pb_mean_excess(&run, "error")}});
}

static void measure_tail(pb_lab *lab)
{
    pb_training run = training_of(lab, pb_count(lab, "t"));
    const pb_output error = pb_quantile_of("error", pb_get(lab, "delta"));
    pb_estimate(lab, &(pb_trial){average_error, &run, run.cost, {error}});
}

/* The bounds of the longest run covers the shorter ones. */
static void measure_rate(pb_lab *lab)
{
    const size_t t = pb_count(lab, "t");
    pb_training run = training_of(lab, t * LADDER_SPAN);
    run.sgd.updates = t;
    for (size_t rung = 0; rung < RUNGS; rung++, run.sgd.updates *= RUNG_RATIO) {
        pb_estimate(lab, &(pb_trial){average_error, &run, run.cost, {pb_normal_mean_of("error")}});
        pb_rung(lab, "slope", (double)run.sgd.updates, "error");
    }
}

/* clang-format off */
#define PROBLEM_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    {.name = "sigma", .meaning = "the ridge: every pair pays (sigma/2)|w|^2", .type = PB_REAL, \
     .domain = PB_POSITIVE, .from = 0.05, .to = 8, .kappa_power = 2}, \
    PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 12)
#define UPDATES_FIELD PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 3, 48)
/* clang-format on */

const pb_measure pb_measure_strong_mean = {
    .name = "strongly convex error",
    .fields = {PROBLEM_FIELDS, UPDATES_FIELD},
    .quantities = {PB_TRAINING_QUANTITIES,
                   PB_MINIMUM_QUANTITY,
                   {"error", "E F_S(wbar) - min F_S, for wbar = sum j w_j/sum j over j <= t"}},
    .run = measure_mean,
};

const pb_measure pb_measure_strong_tail = {
    .name = "strongly convex error, tail",
    .fields = {PROBLEM_FIELDS, UPDATES_FIELD, PB_DELTA_FIELD},
    .quantities = {PB_TRAINING_QUANTITIES,
                   PB_MINIMUM_QUANTITY,
                   {"error", "the (1 - delta)-quantile of F_S(wbar) - min F_S, for wbar = sum j "
                             "w_j/sum j over j <= t"}},
    .run = measure_tail,
};

const pb_measure pb_measure_strong_rate = {
    .name = "strongly convex error, rate",
    .fields = {PROBLEM_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "t", "the updates of the shortest run", 1, 16, 0)},
    .quantities = {PB_TRAINING_QUANTITIES,
                   PB_MINIMUM_QUANTITY,
                   {"error", "E F_S(wbar) - min F_S on the longest run"},
                   {"slope", "the slope, on logarithmic axes, of E F_S(wbar) - min F_S after t, "
                             "4t, 16t and 64t updates, for wbar = sum j w_j/sum j"}},
    .run = measure_rate,
};
