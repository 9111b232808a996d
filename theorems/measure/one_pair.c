#include "theorems/measure/one_pair.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/twins.h"
#include "theorems/quantities/constants.h"

static void measure_loss(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample S = pb_pair_of(lab);
    const double kappa = pb_kappa_of(lab, &model, &S);
    pb_put_constants(lab, &model, kappa, INFINITY);
    pb_admit(lab);

    const size_t dimension = pb_dimension(&model);
    const double *w = pb_weights(lab, "w"), R = pb_norm(w, dimension);
    double *gradient = pb_vector(lab, dimension);
    const double f = pb_subject_loss(lab->subject, gradient, &model, w, &S.z[0], &S.z[1]);
    pb_put_interval(lab, "f", pb_about(f, pb_loss_rounding(&model, kappa, R)));
    pb_put_interval(lab, "grad",
                    pb_about(pb_norm(gradient, dimension), pb_gradient_rounding(&model, kappa, R)));
}

const pb_measure pb_measure_loss = {
    .name = "loss",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_RIDGE_FIELD,
               {.name = "z", .meaning = "the first example", .type = PB_POINT},
               {.name = "z2", .meaning = "the second example", .type = PB_POINT},
               PB_WEIGHTS_FIELD("w", "where the loss is taken", false)},
    .quantities = {PB_CONSTANTS, {"f", "f(w; z, z')"}, {"grad", "|grad f(w; z, z')|"}},
    .run = measure_loss,
};

static void measure_step(pb_lab *lab)
{
    const pb_pair pair = {0, 1};
    pb_sgd sgd = {pb_model_of(lab), pb_pair_of(lab), pb_schedule_of(lab), 1, .pairs = &pair};
    const double kappa = pb_kappa_of(lab, &sgd.model, &sgd.S);
    pb_put_constants(lab, &sgd.model, kappa, INFINITY);
    pb_admit(lab);

    const double *w[2] = {pb_weights(lab, "w"), pb_weights(lab, "w2")};
    double *next[2];
    for (size_t k = 0; k < 2; k++) {
        sgd.start = w[k];
        next[k] = pb_vector(lab, pb_dimension(&sgd.model));
        pb_subject_train(lab->subject, &(pb_iterates){.last = next[k]}, &sgd, NULL);
    }
    pb_put_step(lab, &sgd.model, kappa,
                &(pb_twin_step){w[0], w[1], next[0], next[1], sgd.schedule.eta});
}

const pb_measure pb_measure_step = {
    .name = "step",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_RIDGE_FIELD,
               {.name = "z", .meaning = "the first example", .type = PB_POINT},
               {.name = "z2", .meaning = "the second example", .type = PB_POINT},
               PB_WEIGHTS_FIELD("w", "one start", false),
               PB_WEIGHTS_FIELD("w2", "the other start", false),
               PB_CONSTANT_STEP_FIELD},
    .quantities = {PB_CONSTANTS, PB_STEP_QUANTITIES},
    .run = measure_step,
};
