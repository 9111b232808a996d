#include "theorems/measure/smooth_descent.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/sgd_risk.h"

typedef struct {
    pb_training training;
    bool with_gradients;
    double gradient_rounding;
    double drift, noise; /* rho_t = sqrt(drift (eta_1 + ... + eta_t)) + noise */
    pb_sum gradients, elapsed;
    double farthest; /* the largest |w_{t+1}|/rho_t so far */
} descent;

static double envelope(const descent *s)
{
    return sqrt(s->drift * pb_sum_total(&s->elapsed)) + s->noise;
}

static void visit(descent *s, const double *w)
{
    const double norm = pb_norm(w, pb_dimension(&s->training.sgd.model));
    if (norm > 0)
        s->farthest = fmax(s->farthest, norm / envelope(s));
}

static void observe(void *context, size_t j, const double *w, pb_pair pair)
{
    (void)pair;
    descent *s = context;
    const pb_minimiser *risk = &s->training.risk;
    const double eta = pb_step_size(&s->training.sgd.schedule, j);
    visit(s, w);
    pb_sum_add(&s->elapsed, eta);
    if (s->with_gradients) {
        pb_objective_at(risk->gradient, &risk->H, w, 0, risk->work);
        pb_sum_add(&s->gradients,
                   eta * pb_dot(risk->gradient, risk->gradient, pb_dimension(&risk->H.model)));
    }
}

static void descend(void *context, pb_source *source, pb_interval *out)
{
    descent *s = context;
    const pb_training *run = &s->training;
    s->gradients = s->elapsed = (pb_sum){0};
    s->farthest = 0;
    pb_subject_train(run->lab->subject, &(pb_iterates){.last = run->last}, &run->sgd, source);
    visit(s, run->last);
    const double squares = pb_squared(pb_about(run->bounds.G, s->gradient_rounding)).rounding;
    out[0] = pb_about(pb_sum_total(&s->gradients), run->bounds.sum_eta * squares);
    out[1] = pb_about(s->farthest * envelope(s),
                      s->noise > 0 ? run->bounds.rounding * envelope(s) / s->noise : 0);
}

static void measure(pb_lab *lab)
{
    descent s = {.with_gradients = pb_needs(lab, "gradients")};
    const pb_sgd sgd = {pb_model_of(lab),   pb_points(lab, "dataset"), pb_schedule_of(lab),
                        pb_count(lab, "T"), .observe = observe,        .context = &s};
    s.training = pb_training_for(lab, &sgd, NULL);
    pb_admit(lab);
    const pb_run_bounds *bounds = &s.training.bounds;
    const double L = pb_get(lab, "L"), G = bounds->G, delta = pb_get(lab, "delta");
    const double pairs = (double)sgd.S.n * (double)sgd.S.n;
    s.gradient_rounding = (6 + pairs) * pb_gradient_rounding(&sgd.model, bounds->kappa, bounds->R) +
                          L * bounds->rounding;
    s.drift = 2 * pb_get(lab, "F_0") + L * G * G * bounds->sum_eta2 +
              2 * G * G * pb_get(lab, "eta") * log(2 / delta);
    s.noise = 2 * G * sqrt(2 * log(4 / delta) * bounds->sum_eta2);

    const double passes = s.with_gradients ? (double)sgd.updates : 0;
    pb_estimate(lab,
                &(pb_trial){descend,
                            &s,
                            2 * bounds->cost + passes * pb_pass_cost(&s.training.risk.H),
                            {pb_quantile_of("gradients", delta), pb_quantile_of("norm", delta)}});
}

const pb_measure pb_measure_smooth_descent = {
    .name = "smooth descent",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 8),
               PB_SIZED_FIELD(PB_COUNT, "T", "the number of updates", 1, 3, 24), PB_STEPS_FIELD,
               PB_DELTA_FIELD},
    .quantities = {PB_TRAINING_QUANTITIES,
                   {"gradients", "the (1 - delta)-quantile of the sum over j <= T of eta_j "
                                 "|grad F_S(w_j)|^2"},
                   {"norm", "the (1 - delta)-quantile of the largest |w_{t+1}| rho_T/rho_t over t "
                            "<= T, where rho_t is the bound at time t"}},
    .run = measure,
};
