#include "theorems/measure/run_law.h"

#include <math.h>

#include "theorems/quantities/rademacher.h"
#include "theorems/reference/definition.h"
#include "theorems/reference/run_support.h"

typedef struct {
    pb_lab *lab;
    pb_sgd sgd;
    pb_run_support support;
    double *result;
    pb_set H;
} tiny_run;

/* Two pairs in a row, as the four digits of a number in base n. */
static size_t two_pairs(void *context, pb_source *source)
{
    const tiny_run *run = context;
    const size_t n = run->sgd.S.n;
    size_t digits = 0;
    for (size_t k = 0; k < 2; k++) {
        const pb_pair pair = pb_subject_draw(run->lab->subject, source, &run->sgd.S);
        if (pair.i >= n || pair.j >= n)
            return SIZE_MAX;
        digits = (digits * n + pair.i) * n + pair.j;
    }
    return digits;
}

static void compare_pairs(pb_lab *lab, tiny_run *run)
{
    const size_t n = run->sgd.S.n, outcomes = n * n * n * n;
    double *uniform = pb_vector(lab, outcomes);
    for (size_t k = 0; k < outcomes; k++)
        if (k % n != k / n % n && k / n / n % n != k / n / n / n)
            uniform[k] = 1 / pow((double)(n * (n - 1)), 2);
    pb_compare_law(lab, &(pb_law){"tv_pairs", two_pairs, run, 60, uniform, outcomes});
}

static size_t whole_run(void *context, pb_source *source)
{
    const tiny_run *run = context;
    const size_t dimension = pb_dimension(&run->sgd.model);
    double *w = run->result;
    pb_subject_train(run->lab->subject, &(pb_iterates){w, w + dimension, w + 2 * dimension},
                     &run->sgd, source);
    return pb_run_support_find(&run->support, w);
}

static const char *const set_names[] = {"l2", "simplex", "psd", "trace-psd", NULL};

/* Returns the cost of a projection. */
static double confine_if_asked(pb_lab *lab, tiny_run *run)
{
    if (!pb_numbers(lab, "W"))
        return 0;
    run->H = pb_set_in(lab, pb_shape_named(set_names[pb_choice(lab, "set")]),
                       pb_dimension(&run->sgd.model), (pb_size){pb_get(lab, "W")});
    run->sgd.within = &run->H;
    return 2 * pb_support_cost(&run->H);
}

static void measure(pb_lab *lab)
{
    tiny_run run = {lab, .sgd = {pb_model_of(lab), pb_points(lab, "dataset"), pb_schedule_of(lab),
                                 .updates = pb_count(lab, "t")}};
    const pb_model *model = &run.sgd.model;
    const double n = (double)run.sgd.S.n, t = (double)run.sgd.updates;
    pb_put_constants(lab, model, pb_kappa_of(lab, model, &run.sgd.S), INFINITY);
    pb_put_exact(lab, "n", n);
    pb_admit(lab);
    if (!pb_is_defined(model))
        pb_inapplicable(lab, "the task or the surrogate has no reference definition");
    if (pow(n * (n - 1), fmax(t, 2)) > PB_MAX_SEQUENCES)
        pb_inapplicable(lab, "the run has more sequences of pairs than the limit of 2000");

    const double projections = (t + 1) * confine_if_asked(lab, &run);
    pb_spend(lab, pow(n * (n - 1), t) * projections);
    compare_pairs(lab, &run);
    run.support = pb_run_support_of(lab, &run.sgd);
    run.result = pb_vector(lab, run.support.length);
    run.sgd.S = pb_sparse_copy(lab, &run.sgd.S);
    const double cost = 3 * t * pb_step_cost(model) + projections + 2 * (double)run.support.atoms;
    pb_compare_law(lab, &(pb_law){"tv_run", whole_run, &run, cost, run.support.probability,
                                  run.support.atoms});
}

const pb_measure pb_measure_run_law = {
    .name = "run law",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 5),
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 3, 0),
               PB_STEPS_FIELD,
               {.name = "schedule",
                .meaning = "how a single eta decays",
                .type = PB_WORD,
                .words = pb_decay_names},
               {.name = "set",
                .meaning = "what every iterate is projected on, if W is given",
                .type = PB_WORD,
                .words = set_names},
               {.name = "W",
                .meaning = "the radius of the set",
                .type = PB_REAL,
                .domain = PB_POSITIVE,
                .optional = true,
                .from = 0.02,
                .to = 2,
                .kappa_power = -1}},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"tv_pairs",
                    "the total variation of two successive pairs from independent uniform ones"},
                   {"tv_run", "the total variation between the solver's law of the last iterate "
                              "and both averages and the definition's"}},
    .run = measure,
};
