#include "theorems/measure/conformance.h"

#include <math.h>

#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "theorems/quantities/population.h"
#include "theorems/reference/solver_definition.h"

typedef struct {
    pb_lab *lab;
    pb_model model;
    pb_sample dense, S; /* the definition reads the first, the subject the second */
    size_t dimension;
    double kappa, R;
    const double *w, *w2;
    double *toward;                   /* w2 - w */
    double *gradient, *other, *moved; /* room */
    long double *w_exact, *defined_gradient;
    double f_rounding, g_rounding;
} conformance;

static double loss_at(const conformance *c, double *gradient, const double *w, pb_pair pair)
{
    return pb_subject_loss(c->lab->subject, gradient, &c->model, w, &c->S.z[pair.i],
                           &c->S.z[pair.j]);
}

static pb_defined definition_on(const conformance *c, pb_pair pair)
{
    return pb_define(c->defined_gradient, &c->model, c->w_exact, &c->dense.z[pair.i],
                     &c->dense.z[pair.j]);
}

static void put_definition(const conformance *c, pb_pair pair)
{
    const pb_defined f = definition_on(c, pair);
    long double error2 = 0;
    for (size_t k = 0; k < c->dimension; k++)
        error2 +=
            (c->gradient[k] - c->defined_gradient[k]) * (c->gradient[k] - c->defined_gradient[k]);
    pb_put(c->lab, "f_defined", (double)f.value);
    pb_put_interval(c->lab, "gradient_error", pb_about((double)sqrtl(error2), c->g_rounding));
    pb_put_exact(c->lab, "near_kink",
                 f.from_kink > 0 &&
                     f.from_kink <= pb_rounding(1 + c->R * c->kappa, (double)c->dimension));
}

/* The mean slope over [-h, h] along w2 - w lies between the one-sided slopes if f is convex, and
 * within L h |w2 - w|^2 of the slope at w if f is smooth. */
static void put_difference_quotient(const conformance *c, double f, pb_pair pair)
{
    const double r = pb_norm(c->toward, c->dimension), h = 1e-5 / (1 + r * c->kappa);
    double end[2];
    for (size_t side = 0; side < 2; side++) {
        pb_copy(c->moved, c->w, c->dimension);
        pb_axpy(c->moved, side ? h : -h, c->toward, c->dimension);
        end[side] = loss_at(c, c->other, c->moved, pair);
    }
    const double L = pb_constants_on(&c->model, c->kappa, c->R + h * r).L;
    const double truncation =
        c->model.g->convex ? fabs(end[0] - 2 * f + end[1]) / (2 * h) : L * h * r * r;
    pb_put_interval(c->lab, "quotient",
                    pb_about((end[1] - end[0]) / (2 * h), truncation + 4 * c->f_rounding / h));
    pb_put_interval(c->lab, "slope",
                    pb_about(pb_dot(c->gradient, c->toward, c->dimension), 2 * r * c->g_rounding));
}

static void judge_pair(const conformance *c, pb_pair pair)
{
    pb_lab *lab = c->lab;
    const double f = loss_at(c, c->gradient, c->w, pair);
    pb_put_exact(lab, "i", (double)pair.i);
    pb_put_exact(lab, "j", (double)pair.j);
    pb_put_interval(lab, "f", pb_about(f, c->f_rounding));
    pb_put_interval(lab, "grad", pb_about(pb_norm(c->gradient, c->dimension), c->g_rounding));
    pb_put_interval(lab, "f2", pb_about(loss_at(c, c->other, c->w2, pair), c->f_rounding));
    pb_put_interval(lab, "change",
                    pb_about(pb_distance(c->gradient, c->other, c->dimension), 2 * c->g_rounding));
    pb_zero(c->moved, c->dimension);
    pb_put(lab, "f0", loss_at(c, c->other, c->moved, pair));
    pb_put_interval(
        lab, "grad0",
        pb_about(pb_norm(c->other, c->dimension), pb_gradient_rounding(&c->model, c->kappa, 0)));
    put_difference_quotient(c, f, pair);
    if (pb_is_defined(&c->model))
        put_definition(c, pair);
    pb_judge(lab);
}

/* The core may take a pair's score from terms of its two rows, which follow |x|. It must not where
 * those are over 16 times 1 + |score|, so an offset buys no allowance. */
static void put_risk(const conformance *c)
{
    const size_t n = c->S.n;
    long double sum = 0;
    double size = c->kappa;
    for (size_t i = 0; i < n; i++) {
        size = fmax(size, 4 * c->model.task->phi->norm(&c->dense.z[i], &(pb_point){0}));
        for (size_t j = 0; j < n; j++)
            if (i != j)
                sum += pb_is_defined(&c->model) ? definition_on(c, (pb_pair){i, j}).value
                                                : loss_at(c, c->other, c->w, (pb_pair){i, j});
    }
    const double slope = c->model.g->slope_bound(c->model.task->c + c->R * c->kappa);
    const double rounding =
        (double)n * c->f_rounding +
        slope * pb_rounding(fmin(c->R * size, 16 * (1 + c->R * c->kappa)), (double)c->dimension);
    pb_put_interval(c->lab, "risk",
                    pb_about(pb_sample_risk(c->lab, &c->model, c->w, &c->S), rounding));
    pb_put(c->lab, "risk_defined", (double)(sum / (long double)(n * (n - 1))));
}

static void put_auc(const conformance *c)
{
    double pairs = 0, auc = NAN;
    const pb_interval defined = c->model.task->phi == &pb_difference_map
                                    ? pb_define_auc(&pairs, c->w, &c->dense, NULL)
                                    : pb_about(NAN, NAN);
    pb_error error;
    if (pairs > 0 && pb_auc(&auc, c->w, &c->S, &error) != PB_OK)
        pb_give_up(c->lab, error.message);
    pb_put_exact(c->lab, "ranked_pairs", pairs);
    pb_put(c->lab, "auc", auc);
    pb_put_interval(c->lab, "auc_defined", defined);
}

static conformance set_up(pb_lab *lab)
{
    conformance c = {lab, pb_model_of(lab), pb_points(lab, "dataset"), .w = pb_numbers(lab, "w"),
                     .w2 = pb_numbers(lab, "w2")};
    const size_t dimension = c.dimension = pb_dimension(&c.model);
    c.S = pb_sparse_copy(lab, &c.dense);
    c.kappa = pb_kappa_of(lab, &c.model, &c.dense);
    c.R = fmax(pb_norm(c.w, dimension), pb_norm(c.w2, dimension));
    c.f_rounding = pb_loss_rounding(&c.model, c.kappa, c.R);
    c.g_rounding = pb_gradient_rounding(&c.model, c.kappa, c.R);
    c.toward = pb_vector(lab, dimension), c.gradient = pb_vector(lab, dimension);
    c.other = pb_vector(lab, dimension), c.moved = pb_vector(lab, dimension);
    c.w_exact = pb_allocate(lab, dimension, sizeof(long double));
    c.defined_gradient = pb_allocate(lab, dimension, sizeof(long double));
    for (size_t k = 0; k < dimension; k++) {
        c.toward[k] = c.w2[k] - c.w[k];
        c.w_exact[k] = c.w[k];
    }
    return c;
}

static void measure(pb_lab *lab)
{
    const conformance c = set_up(lab);
    const double r = pb_norm(c.toward, c.dimension);
    pb_put_constants(lab, &c.model, c.kappa, c.R);
    pb_put(lab, "R", c.R);
    pb_put_interval(lab, "r", pb_about(r, pb_rounding(r, (double)c.dimension)));
    pb_put_exact(lab, "defined", pb_is_defined(&c.model));
    pb_put_exact(lab, "near_kink", false);
    pb_admit(lab);

    pb_spend(lab, (double)(c.S.n * c.S.n) * (4000 + 20 * pb_step_cost(&c.model)));
    put_risk(&c);
    put_auc(&c);
    for (size_t i = 0; i < c.S.n; i++)
        for (size_t j = 0; j < c.S.n; j++)
            if (i != j)
                judge_pair(&c, (pb_pair){i, j});
}

const pb_measure pb_measure_conformance = {
    .name = "conformance",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample whose pairs are tried", 2, 3, 8),
               PB_WEIGHTS_FIELD("w", "where the loss is taken", false),
               PB_WEIGHTS_FIELD("w2", "a second point", false)},
    .quantities = {PB_CONSTANTS,
                   {"R", "the larger of |w| and |w2|; G, L and B are taken on this ball"},
                   {"r", "|w - w2|"},
                   {"i", "the first position of the pair, from 0"},
                   {"j", "the second position of the pair"},
                   {"f", "the loss at w"},
                   {"f2", "the loss at w2"},
                   {"f0", "the loss at 0"},
                   {"grad", "the norm of the gradient at w"},
                   {"grad0", "the norm of the gradient at 0"},
                   {"change", "the distance between the gradients at w and w2"},
                   {"slope", "the gradient at w, times w2 - w"},
                   {"quotient", "the central difference quotient at w along w2 - w"},
                   {"defined", "1 if the task and the surrogate have a reference definition"},
                   {"near_kink", "1 if rounding could put the margin on either side of a kink"},
                   {"f_defined", "the loss at w by the definition"},
                   {"gradient_error", "the distance from the gradient at w to the definition's"},
                   {"risk", "F_S(w) as the core reports it"},
                   {"risk_defined", "F_S(w) summed pair by pair"},
                   {"ranked_pairs", "the pairs with y > y', if w scores single rows"},
                   {"auc", "the AUC of w as the core reports it"},
                   {"auc_defined", "the AUC counted pair by pair"}},
    .run = measure,
};
