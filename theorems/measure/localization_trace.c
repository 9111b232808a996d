#include "theorems/measure/localization_trace.h"

#include <math.h>

#include "theorems/quantities/localizer.h"
#include "theorems/reference/localization_definition.h"

typedef struct {
    pb_lab *lab;
    pb_localizer *A;
    double kappa;
    long double *v;
    bool judged;
} trace;

static void compare(void *context, pb_source *source, pb_interval *out)
{
    (void)out;
    trace *t = context;
    pb_localizer *A = t->A;
    const size_t dimension = pb_dimension(&A->run.model);
    const uint64_t mark = pb_mark(source);
    pb_localization counted = A->run;
    counted.gradient = pb_count_gradients;
    A->gradients = 0;
    pb_localization_run(A->v, &counted, source, A->work);
    pb_put_exact(t->lab, "gradients", (double)A->gradients);
    pb_rewind(source, mark);
    pb_localization_run(A->v, &A->run, source, A->work);
    pb_rewind(source, mark);
    const pb_defined_run r = pb_define_localization(t->v, &A->run, t->kappa, source);
    if (!(r.error * t->kappa < 1e-6))
        return;

    long double apart2 = 0;
    for (size_t k = 0; k < dimension; k++)
        apart2 += (A->v[k] - t->v[k]) * (A->v[k] - t->v[k]);
    pb_put_interval(t->lab, "apart", pb_about((double)sqrtl(apart2), r.error));
    pb_put_exact(t->lab, "equal_rows", (double)r.equal_rows);
    pb_put(t->lab, "v_first", A->v[0]);
    pb_put(t->lab, "v_last", A->v[dimension - 1]);
    pb_judge(t->lab);
    t->judged = true;
}

/* Any list of numbers names pairs: it is read in a cycle, i modulo n_i, and j moved off i. */
static const pb_pair *listed_pairs(pb_lab *lab, size_t n)
{
    const double *list = pb_numbers(lab, "stage_pairs");
    const size_t length = pb_length(lab, "stage_pairs");
    pb_pair *pairs = list ? pb_allocate(lab, n, sizeof *pairs) : NULL;
    for (size_t stage = 1, step = 0; list && stage <= pb_define_stages(n); stage++) {
        const size_t size = pb_define_stage_size(n, stage);
        for (size_t t = 1; t < size; t++, step++) {
            const size_t i = (size_t)fmod(list[2 * step % length], (double)size),
                         j = (size_t)fmod(list[(2 * step + 1) % length], (double)size);
            pairs[step] = (pb_pair){i, j == i ? (j + 1) % size : j};
        }
    }
    return pairs;
}

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample rows = pb_points(lab, "stage_samples");
    const size_t n = pb_count(lab, "n"), dimension = pb_dimension(&model);
    const double kappa = pb_kappa_of(lab, &model, &rows);
    pb_put_constants(lab, &model, kappa, INFINITY);
    pb_admit(lab);
    if (!pb_is_defined(&model))
        pb_inapplicable(lab, "the task or the surrogate has no reference definition");

    pb_point *z = pb_allocate(lab, n, sizeof *z);
    for (size_t i = 0; i < n; i++)
        z[i] = rows.z[i % rows.n];
    trace t = {lab, pb_localizer_for(lab, &model, &(pb_sample){z, n, rows.d}), kappa,
               pb_allocate(lab, 4 * dimension, sizeof *t.v)};
    t.A->run.gamma = pb_get(lab, "gamma");
    t.A->run.pairs = listed_pairs(lab, n);
    pb_estimate(lab, &(pb_trial){.run = compare,
                                 .context = &t,
                                 .cost = 1000 + 10 * pb_localizer_cost(&model, n)});
    if (!t.judged)
        pb_inapplicable(lab, "on every path, rounding could change the result");
}

const pb_measure pb_measure_localization_trace = {
    .name = "trace of localization",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "stage_samples", "the rows of S, repeated up to n", 2, 6,
                              64),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 3, 6, 80),
               PB_STAGE_GAMMA_FIELD("the scale of the steps", 2),
               {.name = "stage_pairs",
                .meaning =
                    "i, j for each step, as positions in its stage from 0; drawn if left out",
                .type = PB_VECTOR,
                .domain = PB_NONNEGATIVE,
                .optional = true,
                .least = 2,
                .most = 8,
                .large = 64,
                .to = 40}},
    .quantities = {PB_CONSTANTS,
                   {"apart", "the distance of the solver's v_k from the definition's"},
                   {"equal_rows", "the number of pairs drawn with i = j"},
                   {"gradients", "the number of gradients that the solver took"},
                   {"v_first", "the first coordinate of v_k"},
                   {"v_last", "the last coordinate of v_k"}},
    .run = measure,
};
