#include "theorems/measure/excess.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/sgd_risk.h"
#include "theorems/quantities/sample_order.h"

enum {
    RUNG_RATIO = 4
};

typedef struct {
    pb_learning run;
    pb_interval baseline; /* the comparator's risk */
    double *average;
    double furthest; /* the largest |w_j|^2 of the run so far */
} excess;

static excess excess_of(pb_lab *lab, size_t n, size_t T)
{
    excess e = {.run = pb_learning_of(lab, n, T)};
    e.average = pb_vector(lab, pb_dimension(&e.run.sgd.model));
    return e;
}

static void observe(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)pair;
    excess *e = context;
    const double squared = pb_dot(w, w, pb_dimension(&e->run.sgd.model));
    if (t == 1 || squared > e->furthest)
        e->furthest = squared;
}

/* What the rounding of the steps does to F. It is taken on the ball that the run did stay in: on
 * the ball known in advance it grows as T^3, and would hide a small excess. */
static double drift(const excess *e)
{
    const pb_sgd *sgd = &e->run.sgd;
    const double R = sqrt(e->furthest), kappa = e->run.kappa;
    return pb_problem_constants(&sgd->model, kappa, R).G * 2 * (double)sgd->updates *
           pb_step_rounding(&sgd->model, kappa, R, sgd->schedule.eta);
}

static void draw_excess(void *context, pb_source *source, pb_interval *out)
{
    excess *e = context;
    pb_draw_sample(e->run.lab->subject, &e->run.sampler, source);
    pb_learning_run(&e->run, e->average, source);
    out[0] = pb_minus(pb_true_risk(&e->run, e->average), e->baseline);
    out[0].rounding += drift(e);
}

static void estimate_excess(excess *e, pb_output output)
{
    e->run.sgd.observe = observe;
    e->run.sgd.context = e;
    const double watching =
        (double)e->run.sgd.updates * (15 + (double)pb_dimension(&e->run.sgd.model));
    const double cost = 150 + pb_learning_cost(&e->run) + watching + pb_true_risk_cost(&e->run);
    pb_estimate(e->run.lab, &(pb_trial){draw_excess, e, cost, {output}});
}

/* ---- against a fixed point ---- */

static void put_squared_norm(pb_lab *lab, const double *w, size_t dimension)
{
    const double W = w ? pb_dot(w, w, dimension) : 0;
    pb_put_interval(lab, "W", pb_about(W, pb_rounding(W, (double)dimension)));
}

/* On the ball that holds the average, a convex F lies above its tangent at 0, and below what
 * smoothness or the gradients allow. */
static pb_output bounded_excess(const excess *e)
{
    const pb_model *model = &e->run.sgd.model;
    const size_t dimension = pb_dimension(model);
    double *gradient = pb_vector(e->run.lab, dimension);
    const double F_0 = pb_population_risk(gradient, model, pb_vector(e->run.lab, dimension),
                                          &e->run.sampler.population);
    const double R = pb_run_bounds_of(e->run.lab, &e->run.sgd, e->run.kappa).R_average;
    const double linear = pb_norm(gradient, dimension) * R;
    const pb_constants k = pb_problem_constants(model, e->run.kappa, R);
    const double low = model->g->convex ? fmax(0, F_0 - linear) : 0,
                 high = fmin(k.B, F_0 + fmin(k.G * R, linear + k.L * R * R / 2));
    return pb_mean_of("excess", low - e->baseline.value, high - e->baseline.value);
}

static void measure_excess(pb_lab *lab)
{
    excess e = excess_of(lab, pb_count(lab, "n"), pb_count(lab, "T"));
    const size_t dimension = pb_dimension(&e.run.sgd.model);
    const double *w = pb_numbers(lab, "w");
    put_squared_norm(lab, w, dimension);
    pb_admit(lab);

    if (!w) {
        const pb_sgd *sgd = &e.run.sgd;
        const pb_objective F = pb_population_objective(&sgd->model, &e.run.sampler.population);
        w = pb_hardest_comparator(lab, &F, e.run.kappa, (double)sgd->updates * sgd->schedule.eta);
        put_squared_norm(lab, w, dimension);
    }
    e.baseline = pb_true_risk(&e.run, w);
    const pb_output output = bounded_excess(&e);
    pb_put_interval(lab, "F_w", e.baseline);
    pb_put(lab, "largest", output.high);
    estimate_excess(&e, output);
}

/* clang-format off */
#define EXCESS_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, PB_POPULATION_FIELD(3, 16), \
    PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 3, 200), \
    PB_SIZED_FIELD(PB_COUNT, "T", "the number of iterates that are averaged", 1, 3, 100), \
    PB_CONSTANT_STEP_FIELD, \
    PB_WEIGHTS_FIELD("w", "the comparator (near argmin F + |w|^2/(2 T eta) if left out)", true)
#define EXCESS_QUANTITIES \
    PB_CONSTANTS, \
    {"W", "|w|^2"}, \
    {"F_w", "F(w), which is E F_S(w)"}, \
    {"excess", "E F(wbar) - F(w), where wbar is the mean of w_1..w_T"}, \
    {"largest", "a bound on the excess from the length of the steps alone"}
/* clang-format on */

const pb_measure pb_measure_excess = {
    .name = "excess risk",
    .fields = {EXCESS_FIELDS},
    .quantities = {EXCESS_QUANTITIES},
    .run = measure_excess,
};

const pb_measure pb_measure_smooth_excess = {
    .name = "smooth excess risk",
    .fields = {EXCESS_FIELDS, PB_RIDGE_FIELD, PB_GAMMA_FIELD},
    .quantities = {EXCESS_QUANTITIES},
    .run = measure_excess,
};

/* ---- on a ladder ---- */

static void measure_excess_rate(pb_lab *lab)
{
    const size_t first = pb_count(lab, "n"), rungs = pb_count(lab, "rungs");
    const double top = (double)first * pow(RUNG_RATIO, (double)rungs - 1);
    if (top > PB_MAX_COUNT)
        pb_inapplicable(lab, "the top of the ladder is past the limit of 100000000 examples");
    excess e = excess_of(lab, (size_t)top, (size_t)top);
    pb_sgd *sgd = &e.run.sgd;
    const pb_objective F = pb_population_objective(&sgd->model, &e.run.sampler.population);
    e.baseline = pb_minimum_of(lab, &F, e.run.kappa).value;
    pb_put_interval(lab, "F_star", e.baseline);
    pb_put_exact(lab, "top", top);
    pb_admit(lab);

    for (size_t n = first; n <= (size_t)top; n *= RUNG_RATIO) {
        sgd->updates = sgd->S.n = e.run.sampler.S.n = n;
        sgd->schedule.eta = pb_get(lab, "eta") / pow((double)n, pb_get(lab, "decay"));
        estimate_excess(&e, pb_normal_mean_of("excess"));
        pb_rung(lab, "slope", (double)n, "excess");
    }
}

const pb_measure pb_measure_excess_rate = {
    .name = "rate of the excess risk",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_POPULATION_FIELD(3, 16),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S on the first rung", 2, 16, 64),
               PB_SIZED_FIELD(PB_COUNT, "rungs", "how many sizes, each 4 times the last", 2, 3, 4),
               PB_STEP_FIELD(PB_REAL, "a run on n examples takes n steps of size eta/n^decay"),
               {.name = "decay",
                .meaning = "the power of n by which eta is divided",
                .type = PB_REAL,
                .domain = PB_NONNEGATIVE,
                .to = 1}},
    .quantities = {PB_CONSTANTS,
                   {"top", "the size of S on the last rung"},
                   {"F_star", "inf F"},
                   {"excess", "E F(wbar) - inf F on the last rung"},
                   {"slope", "the slope of ln(E F(wbar) - inf F) against ln n, where wbar is the "
                             "mean of the iterates"}},
    .run = measure_excess_rate,
};
