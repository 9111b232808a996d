/* The norm and the chaos are both suprema of |sum c_k g_k|^2 - theta sum copies_k |g_k|^2: the
 * squared norm for theta = 0, and twice the chaos for theta = 1. */
#include "theorems/quantities/supremum.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/trust_region.h"

struct pb_supremum {
    pb_gradients G;
    double *length;      /* [groups] |p_k|, which is 0 if p_k is negligible beside the others */
    double *size, *bend; /* [groups] bounds on |g_k| and on its Lipschitz constant */
    double *w, *sum, *slope;
    size_t nodes;        /* of the grid */
    double *grid_slope;  /* [nodes x groups] */
    double reach;        /* no point of the ball is further from the grid */
    pb_quadratic square; /* for the squared loss */
    double *A;           /* [rank x rank] */
};

static const double *feature(const pb_supremum *sup, size_t k)
{
    return sup->G.p + k * sup->G.rank;
}

static void slopes_at(double *slope, const pb_supremum *sup, const double *w)
{
    for (size_t k = 0; k < sup->G.groups; k++)
        slope[k] = sup->G.g->slope(sup->G.offset[k] + pb_dot(w, feature(sup, k), sup->G.rank));
}

/* Bounds |offset_k + <w, p_k>| on the ball. */
static double largest_margin(const pb_supremum *sup, size_t k)
{
    return fabs(sup->G.offset[k]) + sup->G.R * sup->length[k];
}

/* A cubic grid, projected on the ball. Projection brings no point of the ball further from it. */
static void lay_grid(pb_lab *lab, pb_supremum *sup)
{
    static const size_t side_for_rank[] = {1, 65, 17, 7};
    const size_t rank = sup->G.rank,
                 side = rank < PB_LENGTH(side_for_rank) ? side_for_rank[rank] : 1;
    const double R = sup->G.R, spacing = side > 1 ? 2 * R / (double)(side - 1) : 0;
    sup->nodes = (size_t)pow((double)side, (double)rank);
    sup->reach = side > 1 ? spacing * sqrt((double)rank) / 2 : R;
    pb_spend(lab, 30 * (double)(sup->nodes * sup->G.groups));
    sup->grid_slope = pb_vector(lab, sup->nodes * sup->G.groups);
    for (size_t node = 0; node < sup->nodes; node++) {
        for (size_t a = 0, digits = node; a < rank; a++, digits /= side)
            sup->w[a] = spacing * ((double)(digits % side) - (double)(side - 1) / 2);
        const double norm = pb_norm(sup->w, rank);
        pb_scale(sup->w, norm > R ? R / norm : 1, rank);
        slopes_at(sup->grid_slope + node * sup->G.groups, sup, sup->w);
    }
}

pb_supremum *pb_supremum_of(pb_lab *lab, const pb_gradients *gradients)
{
    const size_t groups = gradients->groups, rank = gradients->rank;
    pb_supremum *sup = pb_allocate(lab, 1, sizeof *sup);
    *sup = (pb_supremum){.G = *gradients,
                         .length = pb_vector(lab, groups),
                         .size = pb_vector(lab, groups),
                         .bend = pb_vector(lab, groups),
                         .w = pb_vector(lab, rank),
                         .sum = pb_vector(lab, rank),
                         .slope = pb_vector(lab, groups),
                         .A = pb_vector(lab, rank * rank)};
    for (size_t k = 0; k < groups; k++) {
        const double length = sup->length[k] = pb_norm(feature(sup, k), rank);
        const double r = largest_margin(sup, k);
        sup->size[k] = gradients->g->slope_bound(r) * length;
        sup->bend[k] = gradients->g->curvature_bound(r) * length * length;
    }
    if (gradients->g->quadratic && rank > 0)
        sup->square = pb_quadratic_on(lab, rank);
    else
        lay_grid(lab, sup);
    return sup;
}

double pb_supremum_cost(const pb_supremum *sup)
{
    const double rank = (double)sup->G.rank, groups = (double)sup->G.groups;
    if (sup->square.d > 0)
        return 700 + 150 * rank * rank + 10 * rank * rank * rank + groups * rank * (10 + rank);
    return 100 + (double)sup->nodes * (5 + groups * (3 + rank)) + 4 * groups * (30 + 2 * rank);
}

double pb_largest_gradient(const pb_supremum *sup)
{
    double largest = 0;
    for (size_t k = 0; k < sup->G.groups; k++)
        largest = fmax(largest, sup->size[k]);
    return largest;
}

/* ---- the squared loss: g_k(w) = (alpha_k + beta <w, p_k>) p_k ---- */

static double exact_maximum(pb_supremum *sup, const double *c, double theta)
{
    const size_t rank = sup->G.rank;
    const double beta = sup->G.g->slope(1) - sup->G.g->slope(0);
    pb_quadratic *f = &sup->square;
    double *A = sup->A, *a = sup->sum; /* sum c_k g_k(w) = A w + a */
    pb_zero(A, rank * rank), pb_zero(a, rank), pb_zero(f->Q, rank * rank), pb_zero(f->q, rank);
    f->c = 0;
    for (size_t k = 0; k < sup->G.groups; k++) {
        const double *p = feature(sup, k), alpha = sup->G.g->slope(sup->G.offset[k]);
        const double own = theta * (double)sup->G.copies[k] * sup->length[k] * sup->length[k];
        pb_axpy(a, c[k] * alpha, p, rank);
        pb_axpy(f->q, -own * alpha * beta, p, rank);
        f->c -= own * alpha * alpha;
        for (size_t row = 0; row < rank; row++) {
            pb_axpy(A + row * rank, c[k] * beta * p[row], p, rank);
            pb_axpy(f->Q + row * rank, -own * beta * beta * p[row], p, rank);
        }
    }
    for (size_t row = 0; row < rank; row++) {
        f->q[row] += pb_dot(A + row * rank, a, rank);
        for (size_t column = 0; column < rank; column++)
            f->Q[row * rank + column] += pb_dot(A + row * rank, A + column * rank, rank);
    }
    f->c += pb_dot(a, a, rank);
    return pb_quadratic_maximum(f, sup->G.R);
}

/* ---- other losses ---- */

static double value_at(pb_supremum *sup, const double *slope, const double *c, double theta)
{
    const size_t rank = sup->G.rank;
    double value = 0;
    for (size_t a = 0; a < rank; a++) {
        double sum = 0;
        for (size_t k = 0; k < sup->G.groups; k++)
            sum += c[k] * slope[k] * sup->G.p[k * rank + a];
        value += sum * sum;
    }
    for (size_t k = 0; k < sup->G.groups; k++)
        value -= theta * (double)sup->G.copies[k] * slope[k] * slope[k] * sup->length[k] *
                 sup->length[k];
    return value;
}

static double grid_maximum(pb_supremum *sup, const double *c, double theta)
{
    double best = -INFINITY;
    for (size_t node = 0; node < sup->nodes; node++) {
        const double value = value_at(sup, sup->grid_slope + node * sup->G.groups, c, theta);
        best = value > best ? value : best;
    }
    return best;
}

static void sum_features(pb_supremum *sup, const double *c)
{
    pb_zero(sup->w, sup->G.rank);
    for (size_t k = 0; k < sup->G.groups; k++)
        pb_axpy(sup->w, c[k], feature(sup, k), sup->G.rank);
}

/* The better end of the diameter along sup->w. */
static double along_diameter(pb_supremum *sup, const double *c, double theta)
{
    const double norm = pb_norm(sup->w, sup->G.rank);
    double best = -INFINITY;
    for (size_t end = 0; end < 2 && norm > 0; end++) {
        pb_scale(sup->w, end == 0 ? sup->G.R / norm : -1, sup->G.rank);
        slopes_at(sup->slope, sup, sup->w);
        best = fmax(best, value_at(sup, sup->slope, c, theta));
    }
    return best;
}

/* Along sum c_k p_k, and along the w with <w, p_k> = c_k, which switches off one sign's terms. */
static double promising_maximum(pb_supremum *sup, const double *c, double theta)
{
    const size_t rank = sup->G.rank;
    sum_features(sup, c);
    const double best = along_diameter(sup, c, theta);
    for (size_t a = 0; a < rank; a++) {
        const double *p = feature(sup, sup->G.pivot[a]);
        sup->w[a] = (c[sup->G.pivot[a]] - pb_dot(sup->w, p, a)) / p[a];
    }
    return fmax(best, along_diameter(sup, c, theta));
}

/* ---- the norm and the chaos ---- */

static double allowance(const pb_supremum *sup, double size)
{
    return pb_rounding(size, 256 + 16 * (double)(sup->G.groups + sup->G.rank * sup->G.rank));
}

pb_interval pb_sup_norm(pb_supremum *sup, const double *c)
{
    double size = 0, bend = 0;
    for (size_t k = 0; k < sup->G.groups; k++) {
        size += fabs(c[k]) * sup->size[k];
        bend += fabs(c[k]) * sup->bend[k];
    }
    const double rounding = allowance(sup, size + bend * sup->G.R);
    if (sup->square.d > 0)
        return pb_about(sqrt(fabs(exact_maximum(sup, c, 0))), rounding);
    const double grid = grid_maximum(sup, c, 0),
                 best = sqrt(fmax(grid, promising_maximum(sup, c, 0)));
    return pb_between(best, best, fmax(best, fmin(sqrt(grid) + bend * sup->reach, size)), rounding);
}

pb_interval pb_sup_chaos(pb_supremum *sup, const double *c)
{
    double size = 0, bend = 0, own = 0;
    for (size_t k = 0; k < sup->G.groups; k++) {
        const double copies = (double)sup->G.copies[k];
        size += copies * sup->size[k];
        bend += copies * sup->bend[k];
        own += copies * sup->size[k] * sup->bend[k];
    }
    const double rounding = allowance(sup, size * (size + bend * sup->G.R));
    if (sup->square.d > 0)
        return pb_about(exact_maximum(sup, c, 1) / 2, rounding);
    /* <g_i, g_j> is Lipschitz with constant size_i bend_j + size_j bend_i. */
    const double grid = grid_maximum(sup, c, 1) / 2,
                 best = fmax(grid, promising_maximum(sup, c, 1) / 2);
    return pb_between(best, best, fmax(best, grid + (size * bend - own) * sup->reach), rounding);
}

/* ---- the two factors of a gradient ---- */

pb_interval pb_norm_of_features(pb_supremum *sup, const double *c)
{
    double size = 0;
    for (size_t k = 0; k < sup->G.groups; k++)
        size += fabs(c[k]) * sup->length[k];
    sum_features(sup, c);
    return pb_about(pb_norm(sup->w, sup->G.rank), allowance(sup, size));
}

/* Between the ends of the diameter along sum c_k p_k: the whole swing, if the slopes are affine. */
static double swing_along_features(pb_supremum *sup, const double *c)
{
    const double norm = pb_norm_of_features(sup, c).value;
    double swing = 0;
    for (size_t end = 0; end < 2 && norm > 0; end++) {
        pb_scale(sup->w, end == 0 ? sup->G.R / norm : -1, sup->G.rank);
        slopes_at(sup->slope, sup, sup->w);
        swing = pb_dot(c, sup->slope, sup->G.groups) - swing;
    }
    return fabs(swing);
}

pb_interval pb_swing_of_slopes(pb_supremum *sup, const double *c)
{
    double size = 0, bend = 0, low = INFINITY, high = -INFINITY;
    for (size_t k = 0; k < sup->G.groups; k++) {
        const double r = largest_margin(sup, k);
        size += fabs(c[k]) * sup->G.g->slope_bound(r);
        bend += fabs(c[k]) * sup->G.g->curvature_bound(r) * sup->length[k];
    }
    const double rounding = allowance(sup, size + bend * sup->G.R),
                 along = swing_along_features(sup, c);
    if (sup->square.d > 0)
        return pb_about(along, rounding);
    for (size_t node = 0; node < sup->nodes; node++) {
        const double value = pb_dot(c, sup->grid_slope + node * sup->G.groups, sup->G.groups);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    const double best = fmax(along, high - low);
    return pb_between(best, best, fmax(best, high - low + 2 * bend * sup->reach), rounding);
}

void pb_estimate_if_needed(pb_lab *lab, const pb_trial *trial)
{
    const pb_output *output = trial->outputs;
    while (output->name && !pb_needs(lab, output->name))
        output++;
    if (output->name)
        pb_estimate(lab, trial);
}
