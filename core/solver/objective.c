#include "core/solver/objective.h"

#include <math.h>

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

double pb_total_pair_mass(const pb_objective *H)
{
    double total = 0;
    for (size_t i = 0; i < H->S.n; i++)
        total += pb_row_mass(H, i);
    return total * (total - !H->independent);
}

/* If phi = x - x', a pass needs each row only twice: for its score, and to add its share of the
 * gradient. Both are taken against the first row, so that errors scale with the spread of x. */
typedef struct {
    const pb_objective *H;
    const double *w;
    double width, *gradient;
    double *score, *share; /* [S.n]; NULL for any other phi */
} pass;

/* The pairs (z_i, z_j) for every j, by mass and without the ridge. */
static pb_minorant add_row(const pass *p, size_t i)
{
    const pb_model *model = &p->H->model;
    const pb_feature_map *phi = model->task->phi;
    const pb_point *z = p->H->S.z;
    pb_minorant row = {0};
    for (size_t j = 0; j < p->H->S.n; j++) {
        const double mass = pb_pair_mass(p->H, i, j);
        const pb_pairing pairing = mass > 0 ? model->task->pairing(&z[i], &z[j]) : (pb_pairing){0};
        if (!pairing.active)
            continue;
        const double score =
            p->score ? p->score[i] - p->score[j] : phi->score(p->w, model->d, &z[i], &z[j]);
        const double u = pairing.offset + pairing.sign * score;
        const pb_tangent tangent = pb_tangent_at(model->g, u, p->width);
        const double a = mass * tangent.slope * pairing.sign;
        row.value += mass * model->g->value(u);
        row.slack += mass * tangent.slack;
        if (p->share) {
            p->share[i] += a;
            p->share[j] -= a;
        } else if (a != 0)
            phi->add(p->gradient, model->d, a, &z[i], &z[j]);
    }
    return row;
}

pb_minorant pb_objective_at(double *gradient, const pb_objective *H, const double *w, double width,
                            double *work)
{
    const size_t n = H->S.n, dimension = pb_dimension(&H->model);
    const pb_point *z = H->S.z;
    pass p = {H, w, width, .gradient = gradient};
    pb_zero(gradient, dimension);
    if (H->model.task->phi == &pb_difference_map) {
        p.score = work;
        p.share = work + n;
        pb_zero(p.share, n);
        for (size_t i = 0; i < n; i++)
            p.score[i] = pb_row_mass(H, i) > 0 ? pb_difference_dot(w, &z[i], z) : 0;
    }
    double value = 0, slack = 0;
    for (size_t i = 0; i < n; i++) {
        const pb_minorant row = pb_row_mass(H, i) > 0 ? add_row(&p, i) : (pb_minorant){0};
        value += row.value;
        slack += row.slack;
    }
    for (size_t i = 0; p.share && i < n; i++)
        if (p.share[i] != 0)
            pb_difference_add(gradient, p.share[i], &z[i], z);

    const double total = pb_total_pair_mass(H);
    value = value / total + pb_ridge(&H->model, w);
    for (size_t k = 0; k < dimension; k++) {
        const double away = w[k] - (H->centre ? H->centre[k] : 0);
        value += H->lambda / 2 * away * away;
        gradient[k] = gradient[k] / total + H->model.sigma * w[k] + H->lambda * away;
    }
    return (pb_minorant){value, slack / total};
}
