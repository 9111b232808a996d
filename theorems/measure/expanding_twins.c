#include "theorems/measure/expanding_twins.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/twins.h"

/* ---- one step ---- */

typedef struct {
    pb_lab *lab;
    pb_twins twins;
    double *next[2];
    double r, rounding;
} single_step;

static void step_apart(void *context, pb_source *source, pb_interval *out)
{
    const single_step *s = context;
    pb_twins_run(s->lab, s->next, &s->twins, source);
    const double r_next = pb_distance(s->next[0], s->next[1], pb_dimension(&s->twins.sgd->model));
    out[0] = pb_about(r_next - s->r, s->rounding);
}

static void measure_step(pb_lab *lab)
{
    single_step s = {.lab = lab, .twins = pb_twins_of(lab)};
    const pb_model *model = &s.twins.sgd->model;
    const size_t dimension = pb_dimension(model);
    const double eta = pb_get(lab, "eta"),
                 G = pb_put_constants(lab, model, s.twins.kappa, INFINITY).G;
    double R = 0;
    for (size_t k = 0; k < 2; k++) {
        const double *w = pb_numbers(lab, k == 0 ? "w" : "w2");
        s.twins.sgd[k].start = w ? w : pb_vector(lab, dimension);
        s.next[k] = pb_vector(lab, dimension);
        R = fmax(R, pb_norm(s.twins.sgd[k].start, dimension));
    }
    s.r = pb_distance(s.twins.sgd[0].start, s.twins.sgd[1].start, dimension);
    pb_put_exact(lab, "n", (double)s.twins.sgd->S.n);
    pb_put_exact(lab, "R", R);
    pb_put_interval(lab, "r", pb_about(s.r, pb_rounding(s.r, (double)dimension)));
    pb_admit(lab);

    s.rounding = 6 * pb_step_rounding(model, s.twins.kappa, R, eta);
    pb_estimate(lab, &(pb_trial){step_apart,
                                 &s,
                                 60 + 3 * pb_step_cost(model),
                                 {pb_mean_of("growth", -fmin(s.r, 2 * G * eta), 2 * G * eta)}});
}

const pb_measure pb_measure_expansion_step = {
    .name = "expansion step",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_NEIGHBOUR_FIELDS, PB_CONSTANT_STEP_FIELD,
               PB_WEIGHTS_FIELD("w", "the iterate of the run on S (0 if left out)", true),
               PB_WEIGHTS_FIELD("w2", "the iterate of the run on S' (0 if left out)", true)},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"R", "the larger of |w| and |w'|"},
                   {"r", "|w - w'| before the step"},
                   {"growth", "the mean over the shared pair of the step's change in |w - w'|"}},
    .run = measure_step,
};

/* ---- a whole run ---- */

/* The bound a t0 + c (T/t0)^alpha is convex in t0, so the best t0 lies next to its minimiser. */
void pb_put_expansion(pb_lab *lab)
{
    const double n = pb_get(lab, "n"), T = pb_get(lab, "T"), L = pb_get(lab, "L");
    const double alpha = L / pb_get(lab, "beta") * (n - 2) / n, a = 2 * pb_get(lab, "B_run") / n,
                 c = 4 * pow(pb_get(lab, "G_run"), 2) / (L * (n - 2));
    const double minimiser = T * pow(c * alpha / (a * T), 1 / (alpha + 1));
    const double below = fmax(1, fmin(floor(minimiser), fmin(n, T) - 1));
    const double gain = c * (pow(T / below, alpha) - pow(T / (below + 1), alpha));
    pb_put(lab, "alpha", alpha);
    pb_put_exact(lab, "t_best", gain > a ? below + 1 : below);
}

typedef struct {
    pb_lab *lab;
    pb_twins twins;
    pb_run_bounds bounds;
    pb_sample test;
    size_t t0;
    double P_avoid;
    bool avoided; /* so far, in this run */
    double *last[2];
} expansion;

static void watch(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)w;
    expansion *p = context;
    if (t <= p->t0 && (pair.i == p->twins.position || pair.j == p->twins.position))
        p->avoided = false;
}

static void run_apart(void *context, pb_source *source, pb_interval *out)
{
    expansion *p = context;
    const pb_model *model = &p->twins.sgd->model;
    const pb_point *z = p->test.z;
    p->avoided = true;
    pb_twins_run(p->lab, p->last, &p->twins, source);
    out[0] =
        pb_about(fabs(pb_loss(model, p->last[0], z, z + 1) - pb_loss(model, p->last[1], z, z + 1)),
                 2 * p->bounds.loss_rounding);
    out[1] =
        pb_about(pb_distance(p->last[0], p->last[1], pb_dimension(model)), 2 * p->bounds.rounding);
    out[2] = pb_times(p->avoided && p->P_avoid > 0 ? 1 / p->P_avoid : 0, out[1]);
}

static void measure_run(pb_lab *lab)
{
    pb_put(lab, "eta", 1 / pb_get(lab, "beta"));
    expansion p = {lab, pb_twins_of(lab), .test = pb_pair_of(lab), .t0 = pb_count(lab, "t0")};
    pb_sgd *sgd = p.twins.sgd;
    for (size_t k = 0; k < 2; k++) {
        sgd[k].schedule.decay = PB_STEPS_PL;
        sgd[k].updates--;
        p.last[k] = pb_vector(lab, pb_dimension(&sgd->model));
    }
    sgd->observe = watch;
    sgd->context = &p;
    const double n = (double)sgd->S.n, draws = fmin((double)p.t0, (double)sgd->updates);
    p.P_avoid = n > 2 ? exp(draws * log1p(-2 / n)) : 0;
    p.bounds =
        pb_put_run_bounds(lab, sgd, fmax(p.twins.kappa, pb_kappa_of(lab, &sgd->model, &p.test)));
    pb_put_exact(lab, "n", n);
    pb_put(lab, "P_avoid", p.P_avoid);
    pb_put_expansion(lab);
    pb_admit(lab);

    const double r = 2 * p.bounds.R;
    pb_estimate(lab, &(pb_trial){run_apart,
                                 &p,
                                 2 * p.bounds.cost + 3 * pb_step_cost(&sgd->model),
                                 {pb_mean_of("mean_f", 0, fmin(p.bounds.B, p.bounds.G * r)),
                                  pb_mean_of("mean_r", 0, r),
                                  pb_mean_of("Delta", 0, p.P_avoid > 0 ? r / p.P_avoid : 0)}});
}

const pb_measure pb_measure_expansion = {
    .name = "expansion",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 4, 48),
               {.name = "dataset2",
                .meaning = "S', which differs from S in one position",
                .type = PB_NEIGHBOUR},
               {.name = "z", .meaning = "the first example of a test pair", .type = PB_POINT},
               {.name = "z2", .meaning = "the second example of the test pair", .type = PB_POINT},
               PB_HORIZON_FIELD,
               PB_SIZED_FIELD(PB_COUNT, "t0", "the number of early steps", 1, 2, 6),
               {.name = "beta",
                .meaning = "step t has the size (2t + 1)/(2 beta (t + 1)^2)",
                .type = PB_REAL,
                .domain = PB_POSITIVE,
                .from = 0.05,
                .to = 20,
                .kappa_power = 2}},
    .quantities = {PB_RUN_QUANTITIES,
                   PB_EXPANSION_QUANTITIES,
                   {"n", "the size of S"},
                   {"eta", "1/beta"},
                   {"P_avoid", "the chance that the first t0 steps avoid the replaced position"},
                   {"mean_f", "E |f(w_T; z, z2) - f(w'_T; z, z2)| over the shared pairs"},
                   {"mean_r", "E |w_T - w'_T|"},
                   {"Delta",
                    "E |w_T - w'_T|, given that the first t0 steps avoid the replaced position"}},
    .run = measure_run,
};
