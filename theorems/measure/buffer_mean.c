#include "theorems/measure/buffer_mean.h"

#include <math.h>

#include "core/data/prepare.h"
#include "core/numeric/vector.h"
#include "theorems/quantities/constants.h"

static void draw_or_give_up(pb_lab *lab, pb_kept *kept, pb_source *source)
{
    if (!pb_draw_buffer(kept, source))
        pb_give_up(lab, "the buffer is empty, or holds an item that was never offered");
}

/* ---- one hypothesis ---- */

typedef struct {
    pb_lab *lab;
    pb_kept kept;
    const double *value;
    double A, size; /* the mean of the values, and the largest in magnitude */
    size_t *copies; /* of each item; all 0 between runs */
} moments;

static void draw_moments(void *context, pb_source *source, pb_interval *out)
{
    moments *m = context;
    const pb_buffer *buffer = &m->kept.buffer;
    draw_or_give_up(m->lab, &m->kept, source);
    const double s = (double)buffer->filled, operations = s + (double)m->kept.offered;
    double F = 0, v = 0;
    for (size_t j = 0; j < buffer->filled; j++) {
        F += m->value[buffer->slot[j]] / s;
        v += 2 * (double)m->copies[buffer->slot[j]]++ + 1; /* (c + 1)^2 - c^2 */
    }
    for (size_t j = 0; j < buffer->filled; j++)
        m->copies[buffer->slot[j]] = 0;
    out[0] = pb_about(F, pb_rounding(m->size, s));
    out[1] = pb_squared(pb_about(fabs(F - m->A), pb_rounding(m->size, operations)));
    out[2] = pb_about(v / (s * s), pb_rounding(1, 2));
}

static void measure_moments(pb_lab *lab)
{
    const size_t count = pb_length(lab, "values");
    const double n = (double)count;
    moments m = {lab, pb_sample_buffer_of(lab, count), pb_numbers(lab, "values"),
                 .copies = pb_allocate(lab, count, sizeof(size_t))};
    double low = INFINITY, high = -INFINITY, V = 0;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, m.value[i]);
        high = fmax(high, m.value[i]);
        m.A += m.value[i] / n;
    }
    for (size_t i = 0; i < count; i++)
        V += pow(m.value[i] - m.A, 2) / n;
    m.size = fmax(-low, high);
    pb_put_exact(lab, "m", n);
    pb_put_exact(lab, "B", m.size);
    pb_admit(lab);

    const double rounding = pb_rounding(m.size, n), reach = fmax(high - m.A, m.A - low) + rounding;
    pb_put_interval(lab, "A", pb_about(m.A, rounding));
    pb_put_interval(lab, "V", pb_about(V, 2 * reach * rounding + pb_rounding(V, n)));
    pb_estimate(lab, &(pb_trial){draw_moments, &m, m.kept.cost + 40,
                                 .outputs = {pb_mean_of("mean", low, high),
                                             pb_mean_of("variance", 0, reach * reach),
                                             pb_mean_of("mean_v", 0, 1)}});
}

const pb_measure pb_measure_buffer_moments = {
    .name = "buffer moments",
    .fields = {PB_BUFFER_POLICY_FIELD,
               PB_SIZED_FIELD(PB_COUNT, "s", "the number of slots", 1, 3, 0),
               {.name = "values",
                .meaning = "the losses l(h, z_t, z_i) of a fixed h, for i < t",
                .type = PB_VECTOR,
                .least = 1,
                .most = 6,
                .large = 9,
                .from = -1,
                .to = 5}},
    .quantities = {PB_BUFFER_QUANTITIES,
                   {"m", "the number of values, t - 1"},
                   {"B", "the largest value in magnitude"},
                   {"A", "the mean of the values: the all-pairs loss A_t(h)"},
                   {"V", "the variance of the values, with divisor m"},
                   {"mean", "E F_t(h), where F_t(h) is the mean of the values in the slots"},
                   {"variance",
                    "the mean square of the buffer's loss F_t(h) less the all-pairs loss A_t(h)"},
                   {"mean_v", "E v_t, where v_t sums the squared shares of the items in B_t"}},
    .run = measure_moments,
};

/* ---- the worst hypothesis ---- */

/* D(w) = A_t(w) - F_t(w) is a difference of two means of losses. If every loss stays within a band
 * of height `bend` about its tangent at 0, then D(w) <= D(0) + <grad D(0), w> + bend. */
typedef struct {
    pb_lab *lab;
    pb_kept kept;
    pb_model model;
    pb_sample past;
    const pb_point *head;
    double W, bend, rounding;
    double *zero, *past_gradient, *w; /* grad A_t(0) is the same in every run */
    double *at_zero, *at_w;           /* the loss against each point of the past */
} deviation;

/* The band, for margins within rho of their offsets +-c. A convex g is farthest from its tangent at
 * an end, so the hinge has no band where it is linear. */
static double bend_of(const pb_model *model, double rho)
{
    const pb_surrogate *g = model->g;
    if (!g->convex)
        return g->curvature_bound(model->task->c + rho) * rho * rho;
    double bend = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        const double offset = corner % 2 ? model->task->c : -model->task->c,
                     u = corner / 2 ? rho : -rho;
        bend = fmax(bend, g->value(offset + u) - g->value(offset) - g->slope(offset) * u);
    }
    return bend;
}

static void losses_at(double *loss, const deviation *d, const double *w)
{
    for (size_t i = 0; i < d->past.n; i++)
        loss[i] = pb_loss(&d->model, w, d->head, &d->past.z[i]);
}

static double past_less_buffer(const deviation *d, const double *loss)
{
    const pb_buffer *buffer = &d->kept.buffer;
    double A = 0, F = 0;
    for (size_t i = 0; i < d->past.n; i++)
        A += loss[i];
    for (size_t j = 0; j < buffer->filled; j++)
        F += loss[buffer->slot[j]];
    return A / (double)d->past.n - F / (double)buffer->filled;
}

/* From below by the better of 0 and the tangent's maximiser; from above by the tangent's maximum.
 */
static void draw_deviation(void *context, pb_source *source, pb_interval *out)
{
    deviation *d = context;
    const pb_buffer *buffer = &d->kept.buffer;
    const size_t dimension = pb_dimension(&d->model);
    draw_or_give_up(d->lab, &d->kept, source);
    pb_copy(d->w, d->past_gradient, dimension);
    for (size_t j = 0; j < buffer->filled; j++)
        pb_add_gradient(d->w, -1 / (double)buffer->filled, &d->model, d->zero, d->head,
                        &d->past.z[buffer->slot[j]]);
    const double centre = past_less_buffer(d, d->at_zero),
                 tangent = centre + d->W * pb_norm(d->w, dimension);
    pb_normalize(d->w, dimension);
    pb_scale(d->w, d->W, dimension);
    losses_at(d->at_w, d, d->w);
    const double best = fmax(centre, past_less_buffer(d, d->at_w));
    out[0] = pb_between(best, best, fmax(best, tangent + d->bend), d->rounding);
}

/* Fills in what does not depend on the coins, and returns the range of the losses at 0. */
static double prepare(deviation *d)
{
    const size_t dimension = pb_dimension(&d->model), m = d->past.n;
    double low = INFINITY, high = 0;
    d->zero = pb_vector(d->lab, dimension);
    d->past_gradient = pb_vector(d->lab, dimension);
    d->w = pb_vector(d->lab, dimension);
    d->at_zero = pb_vector(d->lab, m);
    d->at_w = pb_vector(d->lab, m);
    losses_at(d->at_zero, d, d->zero);
    for (size_t i = 0; i < m; i++) {
        pb_add_gradient(d->past_gradient, 1 / (double)m, &d->model, d->zero, d->head,
                        &d->past.z[i]);
        low = fmin(low, d->at_zero[i]);
        high = fmax(high, d->at_zero[i]);
    }
    return high - low;
}

static void measure_deviation(pb_lab *lab)
{
    const pb_sample stream = pb_points(lab, "stream");
    const size_t m = stream.n - 1;
    deviation d = {lab,
                   pb_sample_buffer_of(lab, m),
                   pb_model_of(lab),
                   {stream.z, m, stream.d},
                   stream.z + m,
                   pb_get(lab, "W")};
    pb_kappa_of(lab, &d.model, &stream); /* refuses a scale that is beyond double precision */
    const double kappa = pb_kappa(d.model.task, &(pb_sample){d.head, 1, stream.d}, &d.past);
    const pb_constants k = pb_put_constants(lab, &d.model, kappa, d.W);
    pb_admit(lab);

    const double terms = (double)(m + d.kept.buffer.size), step = pb_step_cost(&d.model);
    pb_spend(lab, 2 * terms * step);
    d.bend = bend_of(&d.model, d.W * kappa);
    d.rounding = 4 * pb_loss_rounding(&d.model, kappa, d.W) + pb_rounding(k.B + k.G * d.W, terms);
    /* D(0) lies within the range of the losses at 0, and D is 2G-Lipschitz. */
    const double range = prepare(&d);
    pb_estimate(lab, &(pb_trial){draw_deviation, &d, d.kept.cost + (terms + 3) * step,
                                 .outputs = {pb_mean_of("deviation", -range,
                                                        fmin(range + 2 * k.G * d.W, k.B))}});
}

const pb_measure pb_measure_buffer_deviation = {
    .name = "buffer deviation",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_BUFFER_POLICY_FIELD,
               PB_SIZED_FIELD(PB_COUNT, "s", "the number of slots", 1, 2, 6),
               PB_SIZED_FIELD(PB_POINTS, "stream", "z_1..z_t; the last is the head", 3, 6, 32),
               {.name = "W",
                .meaning = "the radius of the ball of w",
                .type = PB_REAL,
                .domain = PB_POSITIVE,
                .from = 0.1,
                .to = 1.5,
                .kappa_power = -1}},
    .quantities = {PB_CONSTANTS,
                   PB_BUFFER_QUANTITIES,
                   {"deviation",
                    "E sup_w [A_t(w) - F_t(w)]: the all-pairs loss less the buffer's"}},
    .run = measure_deviation,
};
