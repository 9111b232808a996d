#include "theorems/measure/twins.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/run_bounds.h"

pb_twins pb_twins_of(pb_lab *lab)
{
    const pb_sgd sgd = {pb_model_of(lab), pb_points(lab, "dataset"), pb_schedule_of(lab),
                        .updates = pb_case_steps(lab->c)};
    if (pb_get(lab, "eta") > 1e60)
        pb_inapplicable(lab, "the steps are beyond double precision: eta must lie within 1e60");
    pb_twins twins = {.sgd = {sgd, sgd}};
    twins.sgd[1].S = pb_points(lab, "dataset2");
    twins.position =
        pb_entry_difference(pb_case_find(lab->c, "dataset"), pb_case_find(lab->c, "dataset2"), 0) %
        sgd.S.n;
    twins.kappa =
        fmax(pb_kappa_of(lab, &sgd.model, &sgd.S), pb_kappa_of(lab, &sgd.model, &twins.sgd[1].S));
    return twins;
}

void pb_twins_run(pb_lab *lab, double *const last[2], const pb_twins *twins, pb_source *source)
{
    const uint64_t mark = pb_mark(source);
    for (size_t k = 0; k < 2; k++) {
        pb_rewind(source, mark);
        pb_subject_train(lab->subject, &(pb_iterates){.last = last[k]}, &twins->sgd[k], source);
    }
}

/* Each step adds its own rounding to `drift`, that of the distance which it inherits. */
static double put_step(pb_lab *lab, const pb_model *model, double kappa, const pb_twin_step *step,
                       double *drift)
{
    const size_t dimension = pb_dimension(model);
    const double R = fmax(pb_norm(step->w, dimension), pb_norm(step->w2, dimension));
    const double rounding = 2 * pb_step_rounding(model, kappa, R, step->eta);
    double change2 = 0;
    for (size_t k = 0; k < dimension; k++) {
        const double moved = (step->next[k] - step->next2[k]) - (step->w[k] - step->w2[k]);
        change2 += moved * moved;
    }
    const double r = pb_distance(step->w, step->w2, dimension);
    pb_put_interval(lab, "r", pb_about(r, *drift + pb_rounding(r, (double)dimension)));
    *drift += rounding;
    pb_put_interval(lab, "r_next",
                    pb_about(pb_distance(step->next, step->next2, dimension), *drift));
    pb_put_interval(lab, "change", pb_about(sqrt(change2), rounding));
    return R;
}

double pb_put_step(pb_lab *lab, const pb_model *model, double kappa, const pb_twin_step *step)
{
    return put_step(lab, model, kappa, step, &(double){0});
}

/* ---- every step ---- */

typedef struct {
    double *w; /* w_1..w_{t+1}, one after another */
    pb_pair *pair;
    size_t dimension;
} trajectory;

typedef struct {
    pb_lab *lab;
    pb_twins twins;
    trajectory path[2];
} stepwise;

/* What the steps of a path so far add up to. */
typedef struct {
    size_t hits;  /* that drew the replaced position */
    double drift; /* bounds the rounding of the distance */
} history;

static void record(void *context, size_t t, const double *w, pb_pair pair)
{
    trajectory *path = context;
    pb_copy(path->w + (t - 1) * path->dimension, w, path->dimension);
    path->pair[t - 1] = pair;
}

static void judge_step(const stepwise *s, size_t t, history *so_far)
{
    const pb_sgd *sgd = s->twins.sgd;
    const size_t dimension = s->path[0].dimension;
    const double *w[2] = {s->path[0].w + (t - 1) * dimension, s->path[1].w + (t - 1) * dimension};
    const pb_twin_step step = {w[0], w[1], w[0] + dimension, w[1] + dimension,
                               pb_step_size(&sgd->schedule, t)};
    const double R = put_step(s->lab, &sgd->model, s->twins.kappa, &step, &so_far->drift);
    const double rounding = pb_loss_rounding(&sgd->model, s->twins.kappa, R);
    const pb_pair pair = s->path[0].pair[t - 1];
    for (size_t k = 0; k < 2; k++) {
        const double f = pb_loss(&sgd->model, w[k], &sgd[k].S.z[pair.i], &sgd[k].S.z[pair.j]);
        pb_put_interval(s->lab, k == 0 ? "f" : "f2", pb_about(f, rounding));
    }
    const bool hit = pair.i == s->twins.position || pair.j == s->twins.position;
    so_far->hits += hit;
    pb_put_exact(s->lab, "step", (double)t);
    pb_put_exact(s->lab, "i", (double)pair.i);
    pb_put_exact(s->lab, "j", (double)pair.j);
    pb_put_exact(s->lab, "hit", hit);
    pb_put_exact(s->lab, "K", (double)so_far->hits);
    pb_put_exact(s->lab, "eta_t", step.eta);
    pb_judge(s->lab);
}

static void every_step(void *context, pb_source *source, pb_interval *out)
{
    (void)out;
    const stepwise *s = context;
    const size_t t = s->twins.sgd->updates, end = t * s->path[0].dimension;
    pb_twins_run(s->lab, (double *[]){s->path[0].w + end, s->path[1].w + end}, &s->twins, source);
    history so_far = {0};
    for (size_t j = 1; j <= t; j++)
        judge_step(s, j, &so_far);
}

static void measure_twin_steps(pb_lab *lab)
{
    stepwise s = {.lab = lab, .twins = pb_twins_of(lab)};
    const pb_model *model = &s.twins.sgd->model;
    pb_put_constants(lab, model, s.twins.kappa, INFINITY);
    pb_admit(lab);

    const size_t t = s.twins.sgd->updates, dimension = pb_dimension(model);
    for (size_t k = 0; k < 2; k++) {
        s.path[k] = (trajectory){pb_vector(lab, (t + 1) * dimension),
                                 pb_allocate(lab, t, sizeof(pb_pair)), dimension};
        s.twins.sgd[k].start = pb_weights(lab, k == 0 ? "w" : "w2");
        s.twins.sgd[k].observe = record;
        s.twins.sgd[k].context = &s.path[k];
    }
    pb_estimate(lab,
                &(pb_trial){every_step, &s, .cost = (double)t * (900 + 5 * pb_step_cost(model))});
}

/* clang-format off */
#define DRAW_QUANTITIES \
    {"step", "the number of the step"}, \
    {"i", "the first position that the step draws, from 0"}, \
    {"j", "the second position that the step draws"}, \
    {"hit", "1 if the step draws the position where S and S' differ, else 0"}, \
    {"K", "how many steps, this one included, have drawn the position where S and S' differ"}, \
    {"eta_t", "the size of the step"}, \
    {"f", "the loss of the run on S on the drawn pair"}, \
    {"f2", "the loss of the run on S' on the drawn pair"}
/* clang-format on */

const pb_measure pb_measure_twin_steps = {
    .name = "twin steps",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD, PB_NEIGHBOUR_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 2, 64), PB_STEPS_FIELD,
               PB_WEIGHTS_FIELD("w", "the start of the run on S (0 if left out)", true),
               PB_WEIGHTS_FIELD("w2", "the start of the run on S' (0 if left out)", true)},
    .quantities = {PB_CONSTANTS, PB_STEP_QUANTITIES, DRAW_QUANTITIES},
    .run = measure_twin_steps,
};

const pb_measure pb_measure_twin_paths = {
    .name = "twin paths",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_NEIGHBOUR_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 3, 32),
               PB_CONSTANT_STEP_FIELD},
    .quantities = {PB_CONSTANTS, PB_STEP_QUANTITIES, DRAW_QUANTITIES},
    .run = measure_twin_steps,
};

/* ---- the distance at the end ---- */

typedef struct {
    pb_lab *lab;
    pb_twins twins;
    pb_run_bounds run;
    double *last[2];
} endpoint;

static void final_distance(void *context, pb_source *source, pb_interval *out)
{
    const endpoint *e = context;
    pb_twins_run(e->lab, e->last, &e->twins, source);
    const double r = pb_distance(e->last[0], e->last[1], pb_dimension(&e->twins.sgd->model));
    out[0] = pb_squared(pb_about(r, 2 * e->run.rounding));
}

static endpoint admit_endpoint(pb_lab *lab)
{
    endpoint e = {.lab = lab, .twins = pb_twins_of(lab)};
    const pb_sgd *sgd = e.twins.sgd;
    pb_put_constants(lab, &sgd->model, e.twins.kappa, INFINITY);
    pb_put_exact(lab, "n", (double)sgd->S.n);
    pb_admit(lab);

    e.run = pb_run_bounds_of(lab, sgd, e.twins.kappa);
    for (size_t k = 0; k < 2; k++)
        e.last[k] = pb_vector(lab, pb_dimension(&sgd->model));
    return e;
}

static void measure_twin_runs(pb_lab *lab)
{
    endpoint e = admit_endpoint(lab);
    const pb_output mean = pb_mean_of("mean_r2", 0, 4 * e.run.R * e.run.R);
    pb_estimate(lab, &(pb_trial){final_distance, &e, 2 * e.run.cost, {mean}});
}

const pb_measure pb_measure_twin_runs = {
    .name = "twin runs",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_NEIGHBOUR_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 4, 256),
               PB_CONSTANT_STEP_FIELD},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"mean_r2", "E |w_{t+1} - w'_{t+1}|^2 over the shared pairs"}},
    .run = measure_twin_runs,
};

static void measure_twin_tails(pb_lab *lab)
{
    endpoint e = admit_endpoint(lab);
    const pb_output quantile = pb_quantile_of("r2", pb_get(lab, "delta"));
    pb_estimate(lab, &(pb_trial){final_distance, &e, 2 * e.run.cost, {quantile}});
}

const pb_measure pb_measure_twin_tails = {
    .name = "twin tails",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_NEIGHBOUR_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 4, 64),
               PB_CONSTANT_STEP_FIELD, PB_DELTA_FIELD},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"r2", "the (1 - delta)-quantile of |w_{t+1} - w'_{t+1}|^2"}},
    .run = measure_twin_tails,
};
