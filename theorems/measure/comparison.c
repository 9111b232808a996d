#include "theorems/measure/comparison.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/sgd_risk.h"

/* The loss on the pair just drawn is an unbiased estimate of F_S, at w_j and at w alike. */
typedef struct {
    pb_training training;
    const double *w;
    double loss_rounding; /* at w_j and at w together */
    pb_sum regret, losses;
} comparison;

static void observe(void *context, size_t j, const double *w_j, pb_pair pair)
{
    comparison *c = context;
    const pb_sgd *sgd = &c->training.sgd;
    const pb_point *z = &sgd->S.z[pair.i], *z2 = &sgd->S.z[pair.j];
    const double eta = pb_step_size(&sgd->schedule, j), f = pb_loss(&sgd->model, w_j, z, z2);
    pb_sum_add(&c->regret, eta * (f - pb_loss(&sgd->model, c->w, z, z2)));
    pb_sum_add(&c->losses, eta * eta * f);
}

static void compare(void *context, pb_source *source, pb_interval *out)
{
    comparison *c = context;
    pb_training *run = &c->training;
    c->regret = c->losses = (pb_sum){0};
    pb_subject_train(run->lab->subject, &(pb_iterates){run->last, .step_average = run->average},
                     &run->sgd, source);
    out[0] = pb_about(pb_sum_total(&c->regret), run->bounds.sum_eta * c->loss_rounding);
    out[1] = pb_about(pb_sum_total(&c->losses), run->bounds.sum_eta2 * run->bounds.loss_rounding);
    out[2] = pb_training_excess(run, run->average);
}

static bool ever_rises(const pb_sgd *sgd)
{
    for (size_t j = 1; sgd->schedule.list && j < sgd->updates; j++)
        if (sgd->schedule.list[j] > sgd->schedule.list[j - 1])
            return true;
    return false;
}

static void measure(pb_lab *lab)
{
    comparison c = {.w = pb_numbers(lab, "w")};
    const pb_sgd sgd = {pb_model_of(lab),   pb_points(lab, "dataset"), pb_schedule_of(lab),
                        pb_count(lab, "t"), .observe = observe,        .context = &c};
    const size_t dimension = pb_dimension(&sgd.model);
    pb_put_exact(lab, "rising", ever_rises(&sgd));
    c.training = pb_training_for(lab, &sgd, NULL);
    pb_admit(lab);
    const pb_run_bounds *bounds = &c.training.bounds;

    if (!c.w)
        c.w = pb_hardest_comparator(lab, &c.training.risk.H, bounds->kappa, bounds->sum_eta);
    const double norm = pb_norm(c.w, dimension);
    const pb_constants k = pb_problem_constants(&sgd.model, bounds->kappa, fmax(norm, bounds->R));
    if (!(norm < 1e50 && k.B < 1e150))
        pb_inapplicable(lab, "w or its loss is beyond double precision");
    c.training.reference = pb_objective_near(&c.training.risk, c.w, 0);
    c.loss_rounding = bounds->loss_rounding + pb_loss_rounding(&sgd.model, bounds->kappa, norm);
    pb_put_interval(lab, "F_w", c.training.reference);
    pb_put_interval(lab, "w_norm", pb_about(norm, pb_rounding(norm, (double)dimension)));

    const double apart = k.G * (bounds->R + norm); /* bounds |f(w_j) - f(w)| */
    const double at_w = pb_problem_constants(&sgd.model, bounds->kappa, norm).B; /* f(w_j) >= 0 */
    pb_estimate(lab, &(pb_trial){compare,
                                 &c,
                                 c.training.cost + 2 * bounds->cost,
                                 {pb_mean_of("regret", -bounds->sum_eta * fmin(apart, at_w),
                                             bounds->sum_eta * fmin(apart, bounds->B)),
                                  pb_mean_of("sum_eta2_F", 0, bounds->sum_eta2 * bounds->B),
                                  pb_mean_excess(&c.training, "excess")}});
}

const pb_measure pb_measure_comparison = {
    .name = "comparison",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 16),
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 3, 24), PB_STEPS_FIELD,
               PB_WEIGHTS_FIELD("w", "the comparator (the hardest one if left out)", true)},
    .quantities = {PB_TRAINING_QUANTITIES,
                   {"rising", "1 if some step is larger than the one before, else 0"},
                   {"w_norm", "|w|"},
                   {"F_w", "F_S(w)"},
                   {"excess", "E F_S(wbar) - F_S(w), for the step-weighted average of w_1..w_t"},
                   {"regret", "the sum over j <= t of eta_j (E F_S(w_j) - F_S(w))"},
                   {"sum_eta2_F", "the sum over j <= t of eta_j^2 E F_S(w_j)"}},
    .run = measure,
};
