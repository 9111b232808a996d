#include <math.h>

#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/rows.h"

/* A solver that defers the scaling of w or the sums of its averages may err by this share of |w|.
 */
#define DEFERRED 1e-10

/* Each step of the definition starts from the core's own iterate, so errors do not compound. */
typedef struct {
    pb_lab *lab;
    pb_rows rows;
    pb_sgd sgd;
    pb_set H; /* among the definition's weights */
    long double *w, *gradient, *average[2], weight[2];
    double *room;
    size_t t;       /* the steps so far */
    double R;       /* the largest |w| so far */
    double allowed; /* the rounding of w; infinite after a margin that is too near the kink */
    double drift;   /* how far apart rounding can have taken two runs on these pairs */
    bool diverged;
} replay;

static double confine(replay *r, double size)
{
    if (!r->sgd.within)
        return 0;
    pb_confine(r->w, &r->H, r->room);
    return pb_rounding(size + r->H.size.W, 64 + 8 * (double)r->rows.length);
}

/* A step is nonexpansive if the loss is convex and eta L <= 2, and expands by at most 1 + eta L if
 * not. Away from its kink the hinge has no curvature. */
static void bound_rounding(replay *r, double R, double eta, pb_defined f)
{
    const pb_model *model = &r->rows.model;
    const double kappa = r->rows.kappa;
    const pb_constants k = pb_constants_on(model, kappa, R + fmin(r->drift, 1 / kappa));
    const double L = isfinite(k.L) ? k.L : model->sigma;
    const double doubt = R > 0 ? pb_rounding(1 + R * kappa, (double)r->rows.length) : -1;
    r->allowed = pb_step_rounding(model, kappa, R, eta) + confine(r, R + eta * k.G);
    if (f.from_kink <= doubt)
        r->allowed = INFINITY;
    if (R > 0 && f.from_kink <= doubt + kappa * (r->drift + DEFERRED * r->R))
        r->drift = INFINITY;
    r->drift = r->drift * (model->g->convex && eta * L <= 2 ? 1 : 1 + eta * L) + 2 * r->allowed;
}

static void step(void *context, size_t t, const double *w, pb_pair pair)
{
    replay *r = context;
    const pb_rows *rows = &r->rows;
    if (r->diverged)
        return;
    const pb_pair due = r->sgd.pairs[r->t++];
    pb_agree(r->lab, "steps", t != r->t || pair.i != due.i || pair.j != due.j, 0, r->t);
    pb_agree(r->lab, "step", pb_apart(rows, r->w, w, 0), r->allowed, r->t);
    const double R = pb_gather(r->w, rows, w);
    r->R = fmax(r->R, R);
    r->diverged = !(R * rows->kappa <= 100);
    const long double eta = pb_define_step_size(&r->sgd.schedule, r->t), index = r->t;
    const pb_defined f =
        pb_define(r->gradient, &rows->model, r->w, &rows->dense.z[due.i], &rows->dense.z[due.j]);
    r->weight[0] += eta;
    r->weight[1] += index;
    for (size_t k = 0; k < rows->length; k++) {
        r->average[0][k] += eta * r->w[k];
        r->average[1][k] += index * r->w[k];
        r->w[k] -= eta * r->gradient[k];
    }
    bound_rounding(r, R, (double)eta, f);
}

static void compare(const replay *r, const char *name, const long double *defined,
                    const double *result, double allowed)
{
    if (result)
        pb_agree(r->lab, name, pb_apart(&r->rows, defined, result, pb_dimension(&r->rows.wide)),
                 allowed, r->t);
}

/* The observed run takes its pairs from a list. The others draw them, and nothing watches them, so
 * they may take any shortcut that a user's run would. */
static void run_and_compare(replay *r)
{
    const size_t dimension = pb_dimension(&r->rows.wide);
    double *w = pb_vector(r->lab, 3 * dimension);
    const pb_iterates all = {w, w + dimension, w + 2 * dimension};
    pb_source source = pb_variant_source(r->lab);
    pb_subject_train(r->lab->subject, &all, &r->sgd, &source);
    if (r->diverged)
        return;
    for (size_t k = 0; k < r->rows.length; k++) {
        r->average[0][k] /= r->weight[0];
        r->average[1][k] /= r->weight[1];
    }
    const double summing = pb_rounding(r->R, (double)r->t);
    pb_agree(r->lab, "steps", (double)r->sgd.updates - (double)r->t, 0, r->t);
    compare(r, "step", r->w, all.last, r->allowed);
    compare(r, "averages", r->average[0], all.step_average, summing);
    compare(r, "averages", r->average[1], all.index_average, summing);
    pb_sgd unobserved = r->sgd;
    unobserved.observe = NULL;
    unobserved.pairs = NULL;
    pb_put_exact(r->lab, "stable", r->drift * r->rows.kappa < 1e-4);
    for (size_t wanted = 0; wanted < 4 && pb_get(r->lab, "stable") != 0; wanted++) {
        const pb_iterates out = {w, wanted % 2 ? all.step_average : NULL,
                                 wanted / 2 ? all.index_average : NULL};
        const double allowed = r->drift + summing + DEFERRED * r->R;
        source = pb_variant_source(r->lab);
        pb_subject_train(r->lab->subject, &out, &unobserved, &source);
        compare(r, "run", r->w, out.last, allowed);
        compare(r, "run", r->average[0], out.step_average, allowed);
        compare(r, "run", r->average[1], out.index_average, allowed);
    }
}

static void list_steps(replay *r)
{
    pb_sgd *sgd = &r->sgd;
    pb_pair *pairs = pb_allocate(r->lab, sgd->updates, sizeof *pairs);
    double *list = pb_vector(r->lab, sgd->updates);
    pb_source source = pb_variant_source(r->lab);
    for (size_t t = 0; t < sgd->updates; t++) {
        pairs[t] = pb_subject_draw(r->lab->subject, &source, &sgd->S);
        list[t] = (3 + pb_noise(0, 0, t)) / 4;
        if (pairs[t].i >= sgd->S.n || pairs[t].j >= sgd->S.n)
            pb_give_up(r->lab, "the sampler drew a row that is not in the sample");
    }
    sgd->pairs = pairs;
    sgd->schedule = (pb_schedule){(pb_decay)pb_choice(r->lab, "schedule"),
                                  pb_get(r->lab, "eta") / pow(r->rows.kappa, 2), list};
}

/* A plain run skips the pairs that this leaves out, a block at a time. */
static void compare_active(const replay *r)
{
    const pb_sgd *sgd = &r->sgd;
    size_t *place = pb_allocate(r->lab, sgd->updates, sizeof *place), next = 0;
    const size_t found = pb_list_active(place, sgd->model.task, &sgd->S, sgd->pairs, sgd->updates);
    for (size_t t = 0; t < sgd->updates; t++)
        if (sgd->model.task->pairing(&sgd->S.z[sgd->pairs[t].i], &sgd->S.z[sgd->pairs[t].j]).active)
            pb_agree(r->lab, "steps", next >= found || place[next++] != t, 0, t + 1);
}

static const pb_measure replayed;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &replayed);
    const pb_model model = pb_defined_model_of(lab);
    replay r = {lab, pb_rows_of(lab, &model)};
    const size_t length = r.rows.length, t = pb_count(lab, "t");
    pb_make_rows(lab, &r.rows, pb_count(lab, "n"), 5, false);
    const pb_set wide = pb_set_for(lab, &r.rows, pb_dimension(&r.rows.wide));
    const pb_set *within = pb_get(lab, "W") > 0 ? &wide : NULL;
    pb_spend(lab, ((double)t + 4) *
                      (2 * pb_definition_cost(&r.rows) + 4 * pb_core_step_cost(&r.rows, within)));
    r.sgd = (pb_sgd){r.rows.wide,     r.rows.S,      .updates = t,
                     .observe = step, .context = &r, .within = within};
    list_steps(&r);
    compare_active(&r);
    r.H = pb_set_for(lab, &r.rows, length);
    r.room = pb_vector(lab, length);
    r.w = pb_allocate(lab, 4 * length, sizeof *r.w);
    r.gradient = r.w + length, r.average[0] = r.w + 2 * length, r.average[1] = r.w + 3 * length;
    const double start = pb_get(lab, "start") / r.rows.kappa;
    r.sgd.start = start > 0 ? pb_some_weights(lab, r.w, &r.rows, start) : NULL;
    r.drift = r.allowed = confine(&r, start);
    run_and_compare(&r);
}

static const char *const schedules[] = {"constant", "sqrt",   "strongly-convex",
                                        "pl",       "listed", NULL};

static const pb_measure replayed = {
    .name = "replay of SGD",
    .fields = {PB_PROBLEM_FIELDS(2, 300),
               PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 12, 200),
               {"eta", "the scale of the steps, in units of 1/kappa^2", PB_REAL, PB_POSITIVE,
                .from = 0.01, .to = 2},
               {"schedule", "how the steps decay", PB_WORD, .words = schedules},
               PB_OPTIONAL_FIELD("start", "about |w_1|, in units of 1/kappa", 0.1, 3),
               PB_WITHIN_FIELDS},
    .quantities = {{"step", "how far an iterate is from the definition's step from the one before"},
                   {"steps", "how many steps the observer missed, or 1 for a wrong pair"},
                   {"averages", "how far an average is from that of the iterates"},
                   {"stable", "1 if rounding cannot take two runs on the same pairs far apart"},
                   {"run", "how far the results of a run without an observer are from those"},
                   {"at", "the step of the first error"}},
    .run = measure,
};

PB_WORDS(root, "schedule", "sqrt")
PB_WORDS(listed, "schedule", "listed")
PB_WORDS(inverse, "schedule", "strongly-convex")
PB_WORDS(pl_in_l1, "schedule", "pl", "set", "l1")
PB_WORDS(listed_in_psd, "schedule", "listed", "set", "psd")
PB_WORDS(root_in_simplex, "schedule", "sqrt", "set", "simplex")

/* clang-format off */
static const pb_instance
    small = {"300 steps on 100 features, in a ball", root, "auc", "logistic",
             .with = {{"n", 40}, {"d", 100}, {"t", 300}, {"eta", 2}, {"W", 0.5}}},
    long_run = {"70000 steps on 70000 rows, listed, in a ball", listed, "auc-signed", "huber",
                .with = {{"n", 70001}, {"d", 2}, {"t", 70001}, {"eta", 0.5}, {"W", 0.25}}},
    plain = {"70000 plain steps, most of them idle", root, "auc", "logistic",
             .with = {{"n", 300}, {"d", 2}, {"t", 70001}, {"eta", 2}}},
    long_sparse = {"70000 steps on tiny sparse rows, with a ridge", inverse, "ranking", "hinge",
                   .with = {{"n", 300}, {"d", 3}, {"gap", 2}, {"zeros", 0.3}, {"magnitude", -6},
                            {"t", 70001}, {"eta", 10}, {"ridge", 0.1}}},
    dense = {"70000 dense features, from a start, in a ball", NULL, "auc-signed", "squared-hinge",
             .with = {{"n", 5}, {"d", 70001}, {"t", 9}, {"eta", 0.5}, {"ridge", 0.1},
                      {"start", 1}, {"W", 0.1}}},
    wide = {"4200 nonzeros among 68000 features, with idle steps", root, "auc", "sigmoid",
            .with = {{"n", 17}, {"d", 8500}, {"gap", 7}, {"zeros", 0.5}, {"t", 33}, {"eta", 1}}},
    wide_ball = {"wide sparse rows, in a ball", root, "auc", "exponential",
                 .with = {{"n", 33}, {"d", 513}, {"gap", 7}, {"zeros", 0.4}, {"t", 300},
                          {"eta", 0.5}, {"W", 0.1}, {"magnitude", 6}}},
    shrinking = {"wide sparse rows, a strong ridge and a ball", NULL, "auc-signed", "logistic",
                 .with = {{"n", 129}, {"d", 65}, {"gap", 15}, {"zeros", 0.9}, {"t", 4200},
                          {"eta", 0.5}, {"ridge", 0.5}, {"W", 0.05}, {"start", 1}}},
    sparse_l1 = {"4200 steps in the 1-norm ball", pl_in_l1, "ranking", "squared",
                 .with = {{"n", 1025}, {"d", 17}, {"zeros", 0.5}, {"t", 4200}, {"eta", 2},
                          {"W", 0.2}}},
    wide_l1 = {"wide sparse rows, in the 1-norm ball", pl_in_l1, "auc", "logistic",
               .with = {{"n", 17}, {"d", 17}, {"gap", 16}, {"t", 65}, {"eta", 2}, {"W", 0.2}}},
    cone = {"a semidefinite metric on 17 features", listed_in_psd, "metric", "logistic",
            .with = {{"n", 65}, {"d", 17}, {"t", 70}, {"eta", 4}, {"W", 1}}},
    matrix = {"a metric on 260 features, with a ridge", NULL, "metric", "huber",
              .with = {{"n", 9}, {"d", 260}, {"zeros", 0.02}, {"t", 12}, {"eta", 1},
                       {"ridge", 0.1}}},
    kernels = {"kernels of 300 features, on the simplex", root_in_simplex, "mkl", "logistic",
               .with = {{"n", 257}, {"d", 300}, {"t", 1100}, {"eta", 1}, {"W", 2}}};
/* clang-format on */

PB_CLAIM(solver_sgd) = {
    .id = "solver.sgd",
    .title = "SGD is its definition, step by step",
    .source = "Lei, Liu and Ying (2021), Algorithm 1, at the sizes that users run",
    .statement = "On the sampler's pairs, each iterate is the definition's step from the one "
                 "before, and both averages are those of the iterates. A run that nothing observes "
                 "gives the same results, whichever averages it is asked for.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &replayed,
    .hypotheses = {PB_ORDINARY_ROWS,
                   PB_ORDINARY_RIDGE,
                   {"steps within double precision", "eta >= 1e-8 && eta <= 1e4"},
                   {"a start within double precision", "start <= 100 && W <= 1e8"}},
    .lines = {PB_AGREES("step"),
              PB_AGREES("steps"),
              PB_AGREES("averages"),
              {"run", "run", "0", .when = "stable"}},
    .instances = {&plain, &long_run, &long_sparse, &dense, &wide, &wide_ball, &shrinking,
                  &sparse_l1, &wide_l1, &cone, &matrix, &kernels},
    .controls = {{"updates that touch 64 features", &small, "step", .subject = &pb_64_features},
                 {"a run that ends at step 256", &small, "steps", .subject = &pb_256_steps},
                 {"wrong averaging weights", &small, "averages", .subject = &pb_swapped_averages},
                 {"no projection when nothing observes", &small, "run",
                  .subject = &pb_unobserved_shortcut}},
};
