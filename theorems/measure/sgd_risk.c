#include "theorems/measure/sgd_risk.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/cos.h"

pb_training pb_training_for(pb_lab *lab, const pb_sgd *sgd, const pb_population *population)
{
    const pb_objective H = population ? pb_population_objective(&sgd->model, population)
                                      : pb_sample_objective(&sgd->model, &sgd->S);
    const size_t dimension = pb_dimension(&sgd->model);
    const pb_run_bounds bounds = pb_put_run_bounds(lab, sgd, pb_kappa_of(lab, &sgd->model, &H.S));
    pb_training training = {lab,
                            *sgd,
                            bounds,
                            pb_minimiser_for(lab, &H, bounds.kappa),
                            .last = pb_vector(lab, dimension),
                            .average = pb_vector(lab, dimension),
                            .cost = bounds.cost + pb_pass_cost(&H) + 200};
    pb_spend(lab, pb_pass_cost(&H));
    const pb_interval start = pb_objective_near(&training.risk, training.last, 0);
    pb_put_interval(lab, "F_0", start);
    /* From 0 to the edge of the ball, |grad F| is at most G, and averages at most this. */
    const double slope =
        pb_norm(training.risk.gradient, dimension) + pb_get(lab, "L") * bounds.R / 2;
    const double change = fmin(bounds.G, slope) * bounds.R;
    training.low = fmax(0, start.value - change);
    training.high = fmin(bounds.B, start.value + change);
    return training;
}

void pb_refer_to_minimum(pb_training *training)
{
    pb_minimiser *risk = &training->risk;
    if (pb_is_cos(&risk->H.model))
        training->reference = pb_cos_minimum(pb_objective_near(risk, (const double[]){0}, 0),
                                             pb_objective_near(risk, (const double[]){M_PI_2}, 0));
    else
        training->reference = pb_minimum_of(training->lab, &risk->H, risk->kappa).value;
    training->low = fmax(training->low, training->reference.lo);
    pb_put_interval(training->lab, "F_min", training->reference);
}

pb_interval pb_training_excess(pb_training *training, const double *w)
{
    const pb_interval F = pb_objective_near(&training->risk, w, 0), base = training->reference;
    return pb_between(F.value - base.value, F.value - base.hi, F.value - base.lo,
                      F.rounding + base.rounding + training->bounds.loss_rounding);
}

pb_output pb_mean_excess(const pb_training *training, const char *name)
{
    return pb_mean_of(name, training->low - training->reference.hi,
                      training->high - training->reference.lo);
}

const double *pb_hardest_comparator(pb_lab *lab, const pb_objective *risk, double kappa,
                                    double sum_eta)
{
    pb_objective H = *risk;
    H.lambda = 1 / sum_eta;
    pb_minimiser minimiser = pb_minimiser_for(lab, &H, kappa);
    minimiser.limits.passes = 12;
    pb_spend(lab, (double)minimiser.limits.passes * (pb_pass_cost(&H) + 500));
    return pb_minimise(&minimiser).w;
}
