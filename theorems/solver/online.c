#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/faulty_online.h"
#include "theorems/reference/buffer_law.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/rows.h"

enum {
    PAIRS_A_STEP = 16 /* that the definition takes on average: with more slots it skips steps */
};

/* Each step of the definition starts from the learner's own h. It keeps its own buffers, on the
 * same draws, and finds their rows by number. */
typedef struct {
    pb_lab *lab;
    pb_rows rows;
    pb_online defined;
    pb_learner *learner;
    pb_buffer buffer[2];
    size_t *row_of[2]; /* of each item that a buffer was offered */
    pb_point *B;
    long double *h, *sum, *g;
    double *room, *wide_room;
    uint32_t *index_room;
    double R; /* the largest |h| so far */
} replay;

static void close_learner(void *learner)
{
    pb_learner_close(learner);
}

static void expect_ok(pb_lab *lab, pb_status status, const pb_error *error)
{
    if (status != PB_OK)
        pb_give_up(lab, error->message);
}

/* From r->h = h_{t-1}, whose norm is R, after the learner has taken step t. */
static void compare_step(replay *r, const pb_online_step *step, double R)
{
    const pb_rows *rows = &r->rows;
    const bool oam = r->defined.algorithm == PB_OAM;
    const size_t wide = pb_dimension(&r->learner->online.model);
    double eta, allowed = 0;
    const double from_kink = pb_define_online_step(r->h, r->g, &eta, &r->defined, step);
    if (R > 0 && from_kink <= pb_rounding(1 + R * rows->kappa, (double)rows->length))
        return;
    const double weight = oam ? (double)step->count : 1,
                 G = weight * pb_constants_on(&r->defined.model, rows->kappa, R).G;
    const double of_g = weight * pb_gradient_rounding(&r->defined.model, rows->kappa, R) +
                        pb_rounding(G, (double)step->B.n);
    if (!oam) {
        pb_confine(r->h, &r->defined.H, r->room);
        allowed = pb_rounding(pb_get(r->lab, "W") / rows->kappa, 64 + 8 * (double)rows->length);
    }
    allowed += eta * of_g + pb_rounding(R + eta * G, 64 + 8 * (double)rows->length);
    pb_agree(r->lab, "gradient", pb_apart(rows, r->g, r->learner->g, wide), of_g, step->t);
    pb_agree(r->lab, "step", pb_apart(rows, r->h, r->learner->h, wide), allowed, step->t);
}

/* The learner gets a copy of the row, which is spoilt after the call. */
static void learn(replay *r, const pb_point *z, pb_source *source)
{
    pb_error error;
    const pb_point copy = {r->wide_room, z->index ? r->index_room : NULL, z->count, z->y};
    const size_t width = r->learner->online.model.d;
    for (size_t k = 0; k < z->count; k++) {
        r->wide_room[k] = z->value[k];
        r->index_room[k] = (uint32_t)pb_coordinate(z, k);
    }
    expect_ok(r->lab, pb_subject_learn(r->lab->subject, r->learner, &copy, source, &error), &error);
    for (size_t k = 0; k < z->count; k++)
        r->wide_room[k] = r->index_room[k] = 0;
    if (r->learner->online.model.d != width)
        pb_place_weights(&r->rows, r->learner->online.model.d);
}

/* Takes h_{t-1} from the learner. Returns its norm, or NaN if the stream has diverged. */
static double open_step(replay *r)
{
    const double R = pb_gather(r->h, &r->rows, r->learner->h);
    r->R = fmax(r->R, R);
    return R * r->rows.kappa <= (r->defined.algorithm == PB_OAM ? 1e20 : 100) ? R : NAN;
}

static bool replay_stream(replay *r, size_t n)
{
    const pb_rows *rows = &r->rows;
    const bool oam = r->defined.algorithm == PB_OAM;
    pb_source source = pb_variant_source(r->lab), twin = source;
    for (size_t t = 1; t <= n; t++) {
        const pb_point *z = &rows->dense.z[t - 1];
        const size_t own = oam && z->y > 0, other = oam && !own;
        const pb_buffer *partners = &r->buffer[other];
        const double R = open_step(r);
        if (isnan(R))
            return false;
        for (size_t k = 0; t > 1 && k < rows->length; k++)
            r->sum[k] += r->h[k];
        learn(r, &rows->S.z[t - 1], &source);
        if (t == 1) {
            for (size_t k = 0; k < rows->length; k++)
                r->h[k] = r->sum[k] = 0;
            const double size = pb_confine(r->h, oam ? NULL : &r->defined.H, r->room);
            pb_agree(r->lab, "step", pb_apart(rows, r->h, r->learner->h, 0),
                     pb_rounding(size + R, 64), t);
        } else if (t == n || t % (1 + partners->filled / PAIRS_A_STEP) == 0) {
            for (size_t j = 0; j < partners->filled; j++)
                r->B[j] = rows->dense.z[r->row_of[other][partners->slot[j] % rows->S.n]];
            const pb_sample B = {r->B, partners->filled, rows->dense.d};
            compare_step(r, &(pb_online_step){t, partners->offered, z, B}, R);
        }
        r->row_of[own][r->buffer[own].offered % rows->S.n] = t - 1;
        pb_subject_offer(r->lab->subject, &r->buffer[own], &twin);
    }
    for (size_t k = 0; k < rows->length; k++)
        r->sum[k] /= n - 1;
    pb_learner_average(r->wide_room, r->learner);
    pb_agree(r->lab, "average",
             pb_apart(rows, r->sum, r->wide_room, pb_dimension(&r->learner->online.model)),
             pb_rounding(r->R, (double)n), n);
    return true;
}

/* One more step, against all the rows at once: no stream could fill so large a buffer in time. */
static void step_against_all(replay *r)
{
    const pb_rows *rows = &r->rows;
    const size_t n = rows->S.n;
    const double R = open_step(r);
    pb_error error;
    if (isnan(R))
        return;
    expect_ok(r->lab, pb_learner_step(r->learner, rows->S.z, &rows->S, 3 * n, &error), &error);
    compare_step(r, &(pb_online_step){n + 1, 3 * n, rows->dense.z, rows->dense}, R);
}

static void open_learner(replay *r, size_t s)
{
    pb_lab *lab = r->lab;
    const pb_rows *rows = &r->rows;
    const size_t n = rows->S.n, length = rows->length;
    const pb_policy *policy = pb_policy_named(pb_lawful_policies[pb_choice(lab, "policy")]);
    r->defined = (pb_online){
        (pb_algorithm)pb_choice(lab, "algorithm"), rows->model, pb_set_for(lab, rows, length),
        pb_get(lab, "eta") / pow(rows->kappa, 2),  policy,      .s = s < n ? s : PB_UNBOUNDED};
    pb_online online = r->defined;
    online.model.d =
        online.H.shape->body == &pb_simplex || pb_choice(lab, "width") == 0 ? rows->wide.d : 0;
    if (online.algorithm == PB_OAM) /* it is given them, and must not read them */
        r->defined.model =
            (pb_model){rows->model.task, pb_surrogate_named("hinge"), 0, rows->model.d};
    pb_error error;
    r->learner = pb_allocate(lab, 1, sizeof *r->learner);
    pb_defer(lab, close_learner, r->learner);
    expect_ok(lab, pb_learner_open(r->learner, &online, &error), &error);
    if (r->learner->online.model.d < online.model.d)
        pb_give_up(lab, "the learner has fewer features than it was opened with");
    pb_place_weights(&r->rows, r->learner->online.model.d);
    for (size_t k = 0; k < 2; k++) {
        r->buffer[k] = (pb_buffer){policy, pb_allocate(lab, s, sizeof(size_t)), s};
        r->row_of[k] = pb_allocate(lab, n, sizeof(size_t));
    }
    r->B = pb_allocate(lab, s, sizeof *r->B);
    r->h = pb_allocate(lab, 4 * length, sizeof *r->h);
    r->sum = r->h + length, r->g = r->sum + length;
    r->room = pb_vector(lab, length);
    r->wide_room = pb_vector(lab, pb_dimension(&rows->wide) + rows->model.d);
    r->index_room = pb_allocate(lab, rows->model.d, sizeof *r->index_room);
}

static const pb_measure replayed;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &replayed);
    pb_model model = pb_defined_model_of(lab);
    if (pb_choice(lab, "algorithm") == PB_OAM)
        model.task = pb_task_named("auc");
    if (pb_choice(lab, "algorithm") == PB_OLP_SC && model.sigma < 1e-8)
        pb_inapplicable(lab, "the steps 1/(sigma (t - 1)) need a ridge");
    replay r = {lab, pb_rows_of(lab, &model)};
    const size_t n = pb_count(lab, "n"), s = pb_count(lab, "s");
    pb_make_rows(lab, &r.rows, n, 5, pb_choice(lab, "width") == 1);
    const pb_set H = pb_set_for(lab, &r.rows, pb_dimension(&r.rows.wide));
    const double pairs = (double)s * (1 - (double)s / (double)n / 2);
    pb_spend(lab,
             1.25 * (double)n *
                 ((2 + fmin(pairs, PAIRS_A_STEP)) * pb_definition_cost(&r.rows) +
                  pairs * (10 + pb_step_cost(&r.rows.model)) + 3 * pb_core_step_cost(&r.rows, &H)));
    open_learner(&r, s);
    if (!replay_stream(&r, n))
        return;
    step_against_all(&r);
    pb_error error;
    expect_ok(lab, pb_learner_restart(r.learner, &error), &error);
    r.buffer[0].filled = r.buffer[0].offered = r.buffer[1].filled = r.buffer[1].offered = 0;
    replay_stream(&r, 2 + (n - 2) / 4);
}

static const char *const algorithms[] = {"olp", "olp-strongly-convex", "oam", NULL};
static const char *const widths[] = {"fixed", "growing", NULL};

static const pb_measure replayed = {
    .name = "replay of a stream",
    .fields = {PB_PROBLEM_FIELDS(2, 100),
               {"algorithm", "the learner. OAM has its own task and loss, and no set", PB_WORD,
                .words = algorithms},
               {"policy", "the buffer's policy", PB_WORD, .words = pb_lawful_policies},
               PB_SIZED_FIELD(PB_COUNT, "s", "the slots; n of them keep the whole past", 1, 4, 20),
               {"width", "whether new features keep arriving", PB_WORD, .words = widths},
               {"eta", "the scale of the steps, in units of 1/kappa^2", PB_REAL, PB_POSITIVE,
                .from = 0.01, .to = 2},
               PB_WITHIN_FIELDS},
    .quantities = {{"gradient", "how far g_t is from the definition's at the learner's h_{t-1}"},
                   {"step", "how far h_t is from the definition's step from there"},
                   {"average", "how far the average is from that of the learner's hypotheses"},
                   {"at", "the step of the first error"}},
    .run = measure,
};

PB_WORDS(rsx_growing, "policy", "rsx", "width", "growing")
PB_WORDS(rsx2, "policy", "rsx2")
PB_WORDS(rs, "policy", "rs")
PB_WORDS(fifo, "policy", "fifo")
PB_WORDS(strong, "algorithm", "olp-strongly-convex", "policy", "rs")
PB_WORDS(oam, "algorithm", "oam", "policy", "rs")
PB_WORDS(oam_growing, "algorithm", "oam", "policy", "rsx2", "width", "growing")
PB_WORDS(psd_growing, "set", "trace-psd", "width", "growing")

/* clang-format off */
static const pb_instance
    small = {"100 slots, and a width that grows", rsx_growing, "auc-signed", "hinge",
             .with = {{"n", 200}, {"d", 5}, {"s", 100}, {"eta", 1}, {"W", 0.5}}},
    long_run = {"70000 rows, in a ball", rsx2, "ranking", "huber",
                .with = {{"n", 70001}, {"d", 2}, {"s", 1}, {"eta", 2}, {"W", 0.25}}},
    long_strong = {"70000 tiny sparse rows, strongly convex", strong, "auc", "squared-hinge",
                   .with = {{"n", 70001}, {"d", 2}, {"gap", 2}, {"zeros", 0.2}, {"s", 1},
                            {"magnitude", -6}, {"eta", 1}, {"ridge", 0.5}}},
    long_oam = {"OAM on 110000 rows, given a ball and a ridge", oam, "auc", "logistic",
                .with = {{"n", 110001}, {"d", 2}, {"s", 1}, {"eta", 1e-4}, {"W", 0.01},
                         {"ridge", 1}}},
    slots = {"1100 slots", rs, "auc-signed", "hinge",
             .with = {{"n", 1700}, {"d", 2}, {"s", 1100}, {"eta", 1}}},
    past = {"the whole past of 4200 rows", fifo, "auc", "hinge",
            .with = {{"n", 4200}, {"d", 1}, {"s", 4200}, {"eta", 1}}},
    oam_slots = {"OAM with 300 slots, and a width that grows", oam_growing, "auc", "hinge",
                 .with = {{"n", 1100}, {"d", 9}, {"zeros", 0.3}, {"s", 300}, {"eta", 0.1}}},
    dense = {"70000 features, dense and sparse", fifo, "ranking", "logistic",
             .with = {{"n", 5}, {"d", 70001}, {"zeros", 0.01}, {"s", 2}, {"eta", 1},
                      {"ridge", 0.1}}},
    wide = {"500 nonzeros, a ridge, a ball, and a width that grows to 70000", rsx_growing,
            "auc-signed", "squared",
            .with = {{"n", 65}, {"d", 1025}, {"gap", 68}, {"zeros", 0.5}, {"s", 5}, {"eta", 0.5},
                     {"ridge", 0.2}, {"W", 0.05}, {"magnitude", 6}}},
    wide_oam = {"OAM on 300 nonzeros among 4200 features", oam, "auc", "hinge",
                .with = {{"n", 129}, {"d", 600}, {"gap", 6}, {"zeros", 0.5}, {"s", 4},
                         {"eta", 1}}},
    cone = {"a semidefinite metric that grows to 17 features", psd_growing, "metric", "logistic",
            .with = {{"n", 65}, {"d", 17}, {"s", 8}, {"eta", 4}, {"W", 0.3}}},
    matrix = {"a metric that grows to 300 features", rsx_growing, "metric", "sigmoid",
              .with = {{"n", 17}, {"d", 30}, {"gap", 9}, {"s", 4}, {"eta", 1}}};
/* clang-format on */

PB_CLAIM(solver_online) = {
    .id = "solver.online",
    .title = "OLP and OAM are their definitions, step by step",
    .source = "OLP of Kar et al. (2013), and OAM_gra as we reconstruct it, at the sizes that users "
              "run",
    .statement = "Each gradient is the definition's on the rows that the buffer's policy keeps, "
                 "each hypothesis is the definition's step from the one before, and the average is "
                 "theirs. That holds while the width grows, and after a restart. With s slots, one "
                 "step in 1 + s/16 is compared.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &replayed,
    .hypotheses = {PB_ORDINARY_ROWS,
                   PB_ORDINARY_RIDGE,
                   {"no more slots than rows", "s <= n"},
                   {"steps within double precision", "eta >= 1e-8 && eta <= 1e4 && W <= 1e8"}},
    .lines = {PB_AGREES("gradient"), PB_AGREES("step"), PB_AGREES("average")},
    .instances = {&small, &long_run, &long_strong, &long_oam, &slots, &past, &oam_slots, &dense,
                  &wide, &wide_oam, &cone, &matrix},
    .controls = {{"only 64 slots are read", &small, "gradient", .subject = &pb_64_slots},
                 {"halved steps", &small, "step", .subject = &pb_online_half_steps},
                 {"a sum that is never updated", &small, "average",
                  .subject = &pb_online_stale_sum}},
};
