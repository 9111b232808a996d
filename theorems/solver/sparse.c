/* The core runs twice on one problem: on sparse rows among many unused coordinates, where it keeps
 * w in its lazy form, and on the features in use alone, where it takes the plain steps. */
#include <math.h>

#include "core/numeric/vector.h"
#include "core/solver/lazy_learner.h"
#include "core/solver/localized.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/solver/rows.h"

typedef enum {
    SGD,
    LOCALIZED,
    OLP,
    OAM
} solver;

enum {
    RESULTS = 3 /* w, and up to two averages */
};

typedef struct {
    pb_lab *lab;
    pb_model model;
    pb_sample S;
    pb_set H;
    double eta;
    bool sparse;
    double *w;    /* [RESULTS x its dimension] */
    size_t width; /* the features that w is laid out for */
} run;

static size_t steps_of(pb_lab *lab)
{
    return pb_count(lab, pb_choice(lab, "solver") == SGD && pb_get(lab, "t") >= 1 ? "t" : "n");
}

static double slots_of(pb_lab *lab)
{
    return fmin(fmax(pb_get(lab, "s"), 1), pb_get(lab, "n"));
}

static size_t dimension_of(const run *r)
{
    return r->model.task->phi->dimension(r->width);
}

static void make_room(run *r, size_t width)
{
    r->width = width;
    r->w = pb_vector(r->lab, RESULTS * dimension_of(r));
}

static void run_sgd(run *r, pb_source *source)
{
    make_room(r, r->model.d);
    const size_t length = dimension_of(r);
    const pb_sgd sgd = {r->model, r->S, {.eta = r->eta}, steps_of(r->lab), .within = &r->H};
    pb_subject_train(r->sparse ? r->lab->subject : &pb_core_subject,
                     &(pb_iterates){r->w, r->w + length, r->w + 2 * length}, &sgd, source);
}

static void run_localized(run *r, pb_source *source)
{
    make_room(r, r->model.d);
    pb_localization_run(r->w, &(pb_localization){r->model, r->S, r->eta / (double)r->S.n}, source,
                        pb_vector(r->lab, 3 * dimension_of(r)));
}

static void close_learner(void *context)
{
    pb_lazy_learner *l = context;
    pb_lazy_close(&l->lazy);
    pb_learner_close(&l->learner);
}

/* The sparse learner finds its width as it goes. */
static void run_online(run *r, pb_source *source)
{
    pb_online online = {pb_choice(r->lab, "solver") == OAM ? PB_OAM : PB_OLP,
                        r->model,
                        r->H,
                        r->eta,
                        pb_policy_named("rs"),
                        (size_t)slots_of(r->lab)};
    online.model.d = r->sparse ? 0 : r->model.d;
    pb_lazy_learner *l = pb_allocate(r->lab, 1, sizeof *l);
    pb_error error;
    pb_defer(r->lab, close_learner, l);
    pb_status status = pb_learner_open(&l->learner, &online, &error);
    for (const pb_point *z = r->S.z; status == PB_OK && z < r->S.z + r->S.n; z++)
        status = r->sparse ? pb_learn_lazily(l, z, source, &error)
                           : pb_learn(&l->learner, z, source, &error);
    if (status != PB_OK)
        pb_give_up(r->lab, error.message);
    if (r->sparse)
        pb_put_exact(r->lab, "lazy", l->lazy.v != NULL);
    pb_lazy_close(&l->lazy);
    make_room(r, l->learner.online.model.d);
    pb_copy(r->w, l->learner.h, dimension_of(r));
    pb_learner_average(r->w + dimension_of(r), &l->learner);
}

/* Under the hypotheses no step expands, so the roundings of the steps at most add up. OAM's hinge
 * could expand them, but with no ridge and no set both forms round each h alike. */
static double drift(pb_lab *lab, const pb_rows *rows, const run *plain, double steps)
{
    const solver kind = (solver)pb_choice(lab, "solver");
    const double kappa = rows->kappa, eta = plain->eta * (kind == OAM ? steps : 1);
    double R = steps * eta * kappa; /* since |g'| <= 1 */
    if (kind != OAM && rows->model.sigma > 0)
        R = fmin(R, 2 * kappa / rows->model.sigma * (kind == LOCALIZED ? log2(steps) : 1));
    if (kind != OAM && kind != LOCALIZED && pb_get(lab, "W") > 0)
        R = fmin(R, plain->H.size.W);
    return 2 * steps *
           (pb_step_rounding(&rows->model, kappa, R, eta) +
            pb_rounding(R + eta * kappa, 16 + slots_of(lab)));
}

static run run_on(pb_lab *lab, const pb_rows *rows, bool sparse)
{
    static void (*const solvers[])(run *, pb_source *) = {run_sgd, run_localized, run_online,
                                                          run_online};
    const pb_model *model = sparse ? &rows->wide : &rows->model;
    const double W = pb_get(lab, "W") / rows->kappa;
    run r = {lab,
             *model,
             sparse ? rows->S : rows->dense,
             {pb_shape_named(W > 0 ? "l2" : "whole"), pb_dimension(model), {W > 0 ? W : 1}},
             pb_get(lab, "eta") / pow(rows->kappa, 2),
             sparse};
    pb_source source = pb_variant_source(lab);
    solvers[pb_choice(lab, "solver")](&r, &source);
    return r;
}

static const pb_measure both_forms;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &both_forms);
    const solver kind = (solver)pb_choice(lab, "solver");
    pb_model model = pb_defined_model_of(lab);
    model.task = kind == OAM ? pb_task_named("auc") : model.task;
    pb_rows rows = pb_rows_of(lab, &model);
    const size_t n = pb_count(lab, "n"), steps = steps_of(lab);
    const double pairs = (double)steps * (kind >= OLP ? slots_of(lab) : 1);
    pb_spend(lab,
             pairs * (100 + 20 * (double)rows.length) + 100 * (double)pb_dimension(&rows.wide));
    pb_make_rows(lab, &rows, n, 5, kind >= OLP);
    pb_put_exact(lab, "lazy", pb_lazy_suits_sample(&rows.wide, NULL, &rows.S));
    const run plain = run_on(lab, &rows, false), lazy = run_on(lab, &rows, true);
    long double *w = pb_allocate(lab, rows.length, sizeof *w);
    pb_place_weights(&rows, lazy.width);
    for (size_t result = 0; result < RESULTS; result++) {
        for (size_t k = 0; k < rows.length; k++)
            w[k] = plain.w[result * rows.length + k];
        pb_agree(lab, result ? "average" : "result",
                 pb_apart(&rows, w, lazy.w + result * dimension_of(&lazy), dimension_of(&lazy)),
                 drift(lab, &rows, &plain, (double)steps), steps);
    }
}

static const pb_measure both_forms = {
    .name = "lazy and plain runs",
    .fields = {{"solver", "OAM has its own task and loss; it and localization have no set", PB_WORD,
                .words = (const char *const[]){"sgd", "localized", "olp", "oam", NULL}},
               {"task", "a task whose phi is as sparse as the rows", PB_TASK,
                .words = (const char *const[]){"auc", "ranking", "auc-signed", "metric", NULL}},
               {"loss", "a convex surrogate with |g'| and g'' at most 1", PB_LOSS,
                .words = (const char *const[]){"logistic", "huber", NULL}},
               PB_OPTIONAL_FIELD("ridge", "sigma, in units of kappa^2", 1e-3, 1),
               PB_OPTIONAL_FIELD("W", "the radius of a ball, in units of 1/kappa", 0.01, 4),
               {"eta", "the step, or gamma n, in units of 1/kappa^2", PB_REAL, PB_POSITIVE,
                .from = 0.01, .to = 1},
               PB_OPTIONAL_FIELD("t", "the updates of SGD (n if left out)", 2, 400),
               PB_OPTIONAL_FIELD("s", "the slots of a buffer (1 if left out)", 2, 20),
               PB_SIZED_FIELD(PB_COUNT, "n", "the number of rows", 8, 20, 100),
               PB_SIZED_FIELD(PB_COUNT, "d", "the number of features in use", 2, 6, 8),
               {"gap", "the unused coordinates before each feature", PB_REAL, PB_POSITIVE,
                .from = 16, .to = 128},
               PB_OPTIONAL_FIELD("zeros", "the share of the entries that are 0", 0.05, 0.9),
               PB_OPTIONAL_FIELD("magnitude", "a row's norm is about 10 to this power", -3, 3),
               PB_VARIANT_FIELD},
    .quantities = {{"lazy", "1 if the rows are sparse enough for the lazy form"},
                   {"result", "how far the last w of the lazy form is from the plain one's"},
                   {"average", "how far an average is"},
                   {"at", "the number of steps, if there is an error"}},
    .run = measure,
};

PB_WORDS(localized, "solver", "localized")
PB_WORDS(olp, "solver", "olp")
PB_WORDS(oam, "solver", "oam")

/* clang-format off */
static const pb_instance
    small = {"SGD in a ball", NULL, "auc", "logistic",
             .with = {{"n", 40}, {"d", 20}, {"gap", 20}, {"t", 300}, {"eta", 1}, {"W", 0.5}}},
    long_run = {"70000 steps of SGD, with a ridge", NULL, "ranking", "huber",
                .with = {{"n", 300}, {"d", 3}, {"gap", 99}, {"zeros", 0.3}, {"t", 70001},
                         {"eta", 0.5}, {"ridge", 0.1}}},
    vanishing = {"SGD with steps of 1/sigma", NULL, "auc-signed", "logistic",
                 .with = {{"n", 9}, {"d", 3}, {"gap", 99}, {"t", 300}, {"eta", 1}, {"ridge", 1}}},
    tiny_ball = {"SGD with steps far longer than the radius", NULL, "auc-signed", "huber",
                 .with = {{"n", 300}, {"d", 300}, {"gap", 1}, {"zeros", 0.98}, {"t", 1100},
                          {"eta", 1}, {"W", 1e-4}}},
    matrix = {"SGD for a metric on 260 nonzeros", NULL, "metric", "logistic",
              .with = {{"n", 8}, {"d", 260}, {"gap", 4}, {"t", 3}, {"eta", 1}, {"W", 0.01}}},
    stages = {"localization on 140000 rows, with a ridge", localized, "auc-signed", "logistic",
              .with = {{"n", 140001}, {"d", 2}, {"gap", 140}, {"eta", 1}, {"ridge", 0.5}}},
    stream = {"OLP on 70000 rows, in a ball", olp, "ranking", "huber",
              .with = {{"n", 70001}, {"d", 2}, {"gap", 300}, {"eta", 1}, {"W", 0.25}}},
    slots = {"OLP with 300 slots and a ridge", olp, "auc", "logistic",
             .with = {{"n", 500}, {"d", 9}, {"gap", 99}, {"zeros", 0.7}, {"s", 300}, {"eta", 1},
                      {"ridge", 0.3}}},
    wide = {"OLP on 500 nonzeros, as its width grows to 70000", olp, "auc-signed", "huber",
            .with = {{"n", 33}, {"d", 1025}, {"gap", 68}, {"zeros", 0.5}, {"s", 5}, {"eta", 1},
                     {"ridge", 0.2}, {"W", 0.05}, {"magnitude", 6}}},
    metric = {"OLP for a metric that grows to 260 nonzeros", olp, "metric", "logistic",
              .with = {{"n", 8}, {"d", 260}, {"gap", 2}, {"eta", 1}}},
    classes = {"OAM on 4200 rows", oam, "auc", "logistic",
               .with = {{"n", 4200}, {"d", 17}, {"gap", 99}, {"zeros", 0.7}, {"s", 4},
                        {"eta", 0.01}}};
/* clang-format on */

PB_CLAIM(solver_sparse) = {
    .id = "solver.sparse",
    .title = "The shortcuts on sparse rows change no result",
    .source = "Ours. solver.sgd, solver.localized and solver.online hold the plain steps to their "
              "definitions",
    .statement = "On sparse rows the solvers keep w as a scale times a vector, and defer its "
                 "averages. They end where their plain steps do on the same draws, up to rounding.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &both_forms,
    .hypotheses = {PB_ORDINARY_ROWS,
                   {"steps that do not expand", "eta >= 1e-8 && eta <= 1 && ridge <= 1"},
                   {"a run that ends", "t <= 1e8"},
                   {"a radius within double precision", "W == 0 || (W >= 1e-8 && W <= 1e8)"}},
    .lines = {{"result", "result", "0", .when = "lazy"},
              {"average", "average", "0", .when = "lazy"}},
    .instances = {&small, &long_run, &vanishing, &tiny_ball, &matrix, &stages, &stream, &slots,
                  &wide, &metric, &classes},
    .controls = {{"no projection", &small, "result", .subject = &pb_unobserved_shortcut},
                 {"a run that ends at step 256", &small, "average", .subject = &pb_256_steps}},
};
