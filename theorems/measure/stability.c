#include "theorems/measure/stability.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/run_bounds.h"
#include "theorems/quantities/sample_order.h"

/* Up to this n a trial averages over every position. Beyond it, it draws one. */
enum {
    ALL_POSITIONS = 8
};

/* What is kept of one run. The loss on the pair just drawn is an unbiased estimate of F_S(w_j). */
typedef struct {
    const pb_sgd *sgd;
    double *before, *after; /* w_t and w_{t+1} */
    bool with_losses;
    double loss, weighted_losses;
} run_record;

typedef struct {
    pb_lab *lab;
    pb_sampler sampler;
    pb_sgd sgd;
    pb_run_bounds bounds;
    run_record on_S, on_neighbour;
    size_t positions;
} stability;

static void observe(void *context, size_t t, const double *w, pb_pair pair)
{
    run_record *record = context;
    const pb_sgd *sgd = record->sgd;
    if (t == sgd->updates)
        pb_copy(record->before, w, pb_dimension(&sgd->model));
    if (record->with_losses) {
        const double eta = pb_step_size(&sgd->schedule, t);
        record->loss = pb_loss(&sgd->model, w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
        record->weighted_losses += eta * eta * record->loss;
    }
}

static void train(stability *s, run_record *record, pb_source *source, uint64_t mark)
{
    record->weighted_losses = 0;
    s->sgd.context = record;
    pb_rewind(source, mark);
    pb_subject_train(s->lab->subject, &(pb_iterates){.last = record->after}, &s->sgd, source);
}

static void replace_each(void *context, pb_source *source, pb_interval *out)
{
    stability *s = context;
    const size_t n = s->sgd.S.n, dimension = pb_dimension(&s->sgd.model);
    pb_draw_sample(s->lab->subject, &s->sampler, source);
    const pb_point fresh = pb_draw_atom(&s->sampler.population, source);
    const size_t first = s->positions == n ? 0 : pb_pick(source, n);
    const uint64_t mark = pb_mark(source);
    train(s, &s->on_S, source, mark);

    double a = 0, a_next = 0;
    for (size_t i = first; i < first + s->positions; i++) {
        const pb_point replaced = s->sampler.z[i];
        s->sampler.z[i] = fresh;
        train(s, &s->on_neighbour, source, mark);
        s->sampler.z[i] = replaced;
        a += pow(pb_distance(s->on_S.before, s->on_neighbour.before, dimension), 2) /
             (double)s->positions;
        a_next += pow(pb_distance(s->on_S.after, s->on_neighbour.after, dimension), 2) /
                  (double)s->positions;
    }
    const double rounding =
        pb_squared(pb_about(sqrt(fmax(a, a_next)), 2 * s->bounds.rounding)).rounding;
    out[0] = pb_about(a_next, rounding);
    out[1] = pb_about(a, s->sgd.updates > 1 ? rounding : 0);
    out[2] = pb_about(a_next - a, 2 * rounding);
    out[3] = pb_about(s->on_S.loss, s->bounds.loss_rounding);
    out[4] = pb_about(s->on_S.weighted_losses, s->bounds.sum_eta2 * s->bounds.loss_rounding);
}

static run_record record_for(pb_lab *lab, const pb_sgd *sgd, bool with_losses)
{
    const size_t dimension = pb_dimension(&sgd->model);
    return (run_record){sgd, pb_vector(lab, dimension), pb_vector(lab, dimension),
                        .with_losses = with_losses};
}

static void measure(pb_lab *lab)
{
    const pb_population population = pb_population_of(lab, "population");
    const size_t n = pb_count(lab, "n"), t = pb_count(lab, "t");
    stability s = {.lab = lab, .sampler = pb_sampler_for(lab, &population, n)};
    s.sgd = (pb_sgd){pb_model_of(lab), s.sampler.S, pb_schedule_of(lab), t, .observe = observe};
    const double kappa = pb_kappa_of(lab, &s.sgd.model, &population.atoms);
    s.bounds = pb_put_run_bounds(lab, &s.sgd, kappa);
    pb_put_exact(lab, "eta_t", pb_step_size(&s.sgd.schedule, t));
    pb_admit(lab);

    s.on_S = record_for(lab, &s.sgd, true);
    s.on_neighbour = record_for(lab, &s.sgd, false);
    s.positions = n <= ALL_POSITIONS ? n : 1;
    const double furthest = 4 * s.bounds.R * s.bounds.R, B = s.bounds.B;
    pb_estimate(lab, &(pb_trial){
                         .run = replace_each,
                         .context = &s,
                         .cost = 300 + 15 * (double)n + (double)(s.positions + 2) * s.bounds.cost,
                         .outputs = {pb_mean_of("a_next", 0, furthest),
                                     pb_mean_of("a_t", 0, t > 1 ? furthest : 0),
                                     pb_mean_of("growth", t > 1 ? -furthest : 0, furthest),
                                     pb_mean_of("F_t", 0, B),
                                     pb_mean_of("sum_eta2_F", 0, s.bounds.sum_eta2 * B)},
                     });
}

const pb_measure pb_measure_stability = {
    .name = "stability",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 1, 3, 256),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 3, 64),
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 2, 128), PB_STEPS_FIELD},
    .quantities =
        {PB_RUN_QUANTITIES,
         {"eta_t", "the last step size"},
         {"a_t", "(1/n) sum_i E |w_t - w_t^(i)|^2, where w^(i) is the run with z_i drawn afresh"},
         {"a_next",
          "(1/n) sum_i E |w_{t+1} - w_{t+1}^(i)|^2, where w^(i) is the run with z_i drawn afresh"},
         {"growth", "how much step t adds to a_t, the mean squared distance of the runs"},
         {"F_t", "E F_S(w_t)"},
         {"sum_eta2_F", "the sum over j <= t of eta_j^2 E F_S(w_j)"}},
    .run = measure,
};
