#include "theorems/measure/localization_trace.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/stage.h"
#include "theorems/reference/definition.h"

/* Algorithm 2 written out again, in long double. It takes nothing from the core's solver. */
typedef struct {
    pb_lab *lab;
    const pb_localization *run;
    double kappa;
    long double *v, *u, *sum, *gradient;
    size_t rows, steps; /* used so far */
    double error;       /* bounds the rounding of the solver's v; infinite after a doubtful kink */
    size_t equal_rows;  /* the pairs so far with i = j */
} reference;

typedef struct {
    pb_localizer *A;
    reference defined;
    bool judged;
} trace;

static size_t defined_stages(size_t n)
{
    return (size_t)ceil(log2((double)n) / 2);
}

static size_t defined_size(size_t n, size_t i)
{
    return (size_t)ceil(ldexp((double)n, -(int)i));
}

static double norm_of(const long double *x, size_t dimension)
{
    long double sum = 0;
    for (size_t k = 0; k < dimension; k++)
        sum += x[k] * x[k];
    return (double)sqrtl(sum);
}

/* The bound on the error of u after a step of size eta, the pull of the centre aside. */
static double error_after(const reference *r, double error, double eta, pb_defined f)
{
    const pb_model *model = &r->run->model;
    const size_t dimension = pb_dimension(model);
    const double R = norm_of(r->u, dimension) + norm_of(r->v, dimension) + error;
    const double L = pb_constants_on(model, r->kappa, R).L;
    /* At w = 0 a margin is exact, even on the kink. */
    if (R > 0 && f.from_kink <= r->kappa * error + pb_loss_rounding(model, r->kappa, R))
        return INFINITY;
    return error * (1 + eta * (isfinite(model->g->curvature_bound(0)) ? L : model->sigma)) +
           4 * pb_step_rounding(model, r->kappa, R, eta);
}

static void define_stage(reference *r, size_t i, pb_source *source)
{
    const pb_localization *run = r->run;
    const size_t dimension = pb_dimension(&run->model), n = defined_size(run->S.n, i);
    const pb_sample S = {run->S.z + r->rows, n, run->S.d};
    const long double gamma = ldexpl(run->gamma, -(int)i);
    for (size_t k = 0; k < dimension; k++)
        r->sum[k] = r->u[k] = r->v[k];
    for (size_t t = 1; t < n; t++, r->steps++) {
        const pb_pair pair =
            run->pairs ? run->pairs[r->steps] : pb_subject_draw(r->lab->subject, source, &S);
        const pb_defined f = pb_define(r->gradient, &run->model, r->u, &S.z[pair.i], &S.z[pair.j]);
        const long double eta = gamma * n / (t + 1);
        r->equal_rows += pair.i == pair.j;
        r->error = error_after(r, r->error, (double)eta, f);
        for (size_t k = 0; k < dimension; k++) {
            r->u[k] -= eta * (r->gradient[k] + 2 * (r->u[k] - r->v[k]) / (gamma * n));
            r->sum[k] += (t + 1) * r->u[k];
        }
    }
    for (size_t k = 0; k < dimension; k++)
        r->v[k] = r->sum[k] / (n * (n + 1.0L) / 2);
    r->rows += n;
}

static void define_run(reference *r, pb_source *source)
{
    for (size_t k = 0; k < pb_dimension(&r->run->model); k++)
        r->v[k] = 0;
    r->rows = r->steps = r->equal_rows = 0;
    r->error = 0;
    for (size_t i = 1; i <= defined_stages(r->run->S.n); i++)
        define_stage(r, i, source);
}

static void compare(void *context, pb_source *source, pb_interval *out)
{
    (void)out;
    trace *t = context;
    pb_localizer *A = t->A;
    reference *r = &t->defined;
    const size_t dimension = pb_dimension(&A->run.model);
    const uint64_t mark = pb_mark(source);
    pb_localization counted = A->run;
    counted.gradient = pb_count_gradients;
    A->gradients = 0;
    pb_localization_run(A->v, &counted, source, A->work);
    pb_put_exact(r->lab, "gradients", (double)A->gradients);
    pb_rewind(source, mark);
    pb_localization_run(A->v, &A->run, source, A->work);
    pb_rewind(source, mark);
    define_run(r, source);
    if (!(r->error * r->kappa < 1e-6))
        return;

    for (size_t k = 0; k < dimension; k++)
        r->u[k] = A->v[k] - r->v[k];
    pb_put_interval(r->lab, "apart", pb_about(norm_of(r->u, dimension), r->error));
    pb_put_exact(r->lab, "equal_rows", (double)r->equal_rows);
    pb_put(r->lab, "v_first", A->v[0]);
    pb_put(r->lab, "v_last", A->v[dimension - 1]);
    pb_judge(r->lab);
    t->judged = true;
}

/* Any list of numbers names pairs: it is read in a cycle, i modulo n_i, and j moved off i. */
static const pb_pair *listed_pairs(pb_lab *lab, size_t n)
{
    const double *list = pb_numbers(lab, "stage_pairs");
    const size_t length = pb_length(lab, "stage_pairs");
    pb_pair *pairs = list ? pb_allocate(lab, n, sizeof *pairs) : NULL;
    for (size_t stage = 1, step = 0; list && stage <= defined_stages(n); stage++) {
        const size_t size = defined_size(n, stage);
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
    long double *v = pb_allocate(lab, 4 * dimension, sizeof *v);
    trace t = {.A = pb_localizer_for(lab, &model, &(pb_sample){z, n, rows.d})};
    t.defined = (reference){
        lab, &t.A->run, kappa, v, v + dimension, v + 2 * dimension, .gradient = v + 3 * dimension};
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
