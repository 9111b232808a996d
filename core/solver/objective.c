#include "core/solver/objective.h"

#include <math.h>

#include "core/model/pointwise.h"
#include "core/numeric/vector.h"

pb_tangent pb_tangent_at(const pb_surrogate *g, double u, double width)
{
    const double left = g->slope(u), end = u + width;
    const double right = end == u ? left : g->slope(end);
    if (left == right)
        return (pb_tangent){left, 0};
    /* The chord lies above g only inside the interval, and by no more than it lies above the point
     * where the tangents at its two ends meet. */
    const double chord = fmin(fmax((g->value(end) - g->value(u)) / (end - u), left), right);
    return (pb_tangent){chord, (end - u) * (chord - left) * (right - chord) / (right - left)};
}

double pb_row_mass(const pb_objective *H, size_t i)
{
    return H->mass ? H->mass[i] : 1;
}

double pb_pair_mass(const pb_objective *H, size_t i, size_t j)
{
    return pb_row_mass(H, i) * (pb_row_mass(H, j) - (i == j && !H->independent));
}

static double total_row_mass(const pb_objective *H)
{
    double total = 0;
    for (size_t i = 0; i < H->S.n; i++)
        total += pb_row_mass(H, i);
    return total;
}

double pb_total_pair_mass(const pb_objective *H)
{
    const double total = total_row_mass(H);
    return total * (total - !H->independent);
}

size_t pb_objective_room(const pb_objective *H)
{
    return 2 * H->S.n + 2 * H->S.d;
}

/* Two feature maps split over the rows, which saves a factor d. With a = x - x_1 and b = x' - x_1,
 *
 *     x - x' = a - b,     (x - x')(x - x')^T = a a^T + b b^T - (a b^T + b a^T).
 *
 * So each row has its own score and its own share of the gradient. They are taken against the first
 * row, so that errors scale with the spread of x and not with its size. */
typedef struct {
    const pb_objective *H;
    const double *w;
    double width, *gradient;
    bool difference, outer, pointwise;
    double *own, *share; /* [S.n] */
    double *Wa, *sum_b;  /* [d] for the cross terms of one row: (W + W^T) a, and the weighted b */
} pass;

static double score_of(const pass *p, size_t i, size_t j)
{
    const pb_point *z = p->H->S.z;
    if (p->difference)
        return p->own[i] - p->own[j];
    if (p->outer)
        return p->own[i] + p->own[j] - pb_difference_dot(p->Wa, &z[j], z);
    return p->H->model.task->phi->score(p->w, p->H->S.d, &z[i], &z[j]);
}

static void add_feature(const pass *p, double weight, size_t i, size_t j)
{
    const pb_point *z = p->H->S.z;
    p->share[i] += weight;
    p->share[j] += p->outer ? weight : -weight;
    if (p->outer)
        pb_difference_add(p->sum_b, weight, &z[j], z);
    else if (!p->difference)
        p->H->model.task->phi->add(p->gradient, p->H->S.d, weight, &z[i], &z[j]);
}

static void open_cross_terms(const pass *p, size_t i)
{
    const pb_point *z = p->H->S.z;
    const size_t d = p->H->S.d;
    pb_zero(p->sum_b, d);
    for (size_t k = 0; k < d; k++)
        p->Wa[k] = pb_difference_dot(p->w + k * d, &z[i], z);
    for (pb_difference a = {.z = &z[i], .z2 = z}; pb_difference_next(&a);)
        pb_axpy(p->Wa, a.value, p->w + a.coordinate * d, d);
}

static void close_cross_terms(const pass *p, size_t i)
{
    const pb_point *z = p->H->S.z;
    const size_t d = p->H->S.d;
    for (size_t k = 0; k < d; k++)
        pb_difference_add(p->gradient + k * d, -p->sum_b[k], &z[i], z);
    for (pb_difference a = {.z = &z[i], .z2 = z}; pb_difference_next(&a);)
        pb_axpy(p->gradient + a.coordinate * d, -a.value, p->sum_b, d);
}

/* Adds the pairs (z_i, z_j) for every j, by mass and without the ridge. A pointwise loss is the
 * same on them all, so one stands for them. */
static void add_row(pb_minorant *sum, const pass *p, size_t i)
{
    const pb_model *model = &p->H->model;
    const pb_point *z = p->H->S.z;
    pb_minorant row = {0};
    if (p->outer)
        open_cross_terms(p, i);
    for (size_t j = 0; j < (p->pointwise ? 1 : p->H->S.n); j++) {
        const double mass = p->pointwise ? pb_row_mass(p->H, i) : pb_pair_mass(p->H, i, j);
        const pb_pairing pairing = model->task->pairing(&z[i], &z[j]);
        if (!pairing.active || mass == 0)
            continue;
        const double u = pairing.offset + pairing.sign * score_of(p, i, j);
        const pb_tangent tangent = pb_tangent_at(model->g, u, p->width);
        row.value += mass * model->g->value(u);
        row.slack += mass * tangent.slack;
        add_feature(p, mass * tangent.slope * pairing.sign, i, j);
    }
    if (p->outer)
        close_cross_terms(p, i);
    sum->value += row.value;
    sum->slack += row.slack;
}

pb_minorant pb_objective_at(double *gradient, const pb_objective *H, const double *w, double width,
                            double *work)
{
    const size_t n = H->S.n, d = H->S.d, dimension = pb_dimension(&H->model);
    const pb_feature_map *phi = H->model.task->phi;
    const pass p = {H,
                    w,
                    width,
                    gradient,
                    phi == &pb_difference_map,
                    phi == &pb_outer_map,
                    H->model.task == &pb_pointwise_task,
                    work,
                    work + n,
                    work + 2 * n,
                    work + 2 * n + d};
    const size_t split_rows = p.difference || p.outer ? n : 0;
    pb_minorant sum = {0};
    pb_zero(gradient, dimension);
    pb_zero(p.share, n);
    for (size_t i = 0; i < split_rows; i++)
        p.own[i] = phi->score(w, d, &H->S.z[i], H->S.z);
    for (size_t i = 0; i < n; i++)
        add_row(&sum, &p, i);
    for (size_t i = 0; i < split_rows; i++)
        phi->add(gradient, d, p.share[i], &H->S.z[i], H->S.z);

    const double total = p.pointwise ? total_row_mass(H) : pb_total_pair_mass(H);
    double value = sum.value / total + pb_ridge(&H->model, w);
    for (size_t k = 0; k < dimension; k++) {
        const double away = w[k] - (H->centre ? H->centre[k] : 0);
        value += H->lambda / 2 * away * away;
        gradient[k] = gradient[k] / total + H->model.sigma * w[k] + H->lambda * away;
    }
    return (pb_minorant){value, sum.slack / total};
}
