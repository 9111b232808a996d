#include "core/numeric/body.h"

#include <math.h>

#include "core/numeric/vector.h"

enum {
    HALVINGS = 60,
    NEWTON_STEPS = 50
};

/* The largest entry is factored out, so that no power overflows. */
double pb_p_norm(const double *x, size_t d, double p)
{
    double largest = 0, sum = 0;
    for (size_t k = 0; k < d; k++)
        largest = fabs(x[k]) > largest ? fabs(x[k]) : largest;
    if (largest == 0 || isinf(p))
        return largest;
    for (size_t k = 0; k < d; k++)
        sum += pow(fabs(x[k]) / largest, p);
    return largest * pow(sum, 1 / p);
}

double pb_conjugate(double q)
{
    return isinf(q) ? 1 : q / (q - 1);
}

static double largest_of(const double *v, size_t d)
{
    double largest = -INFINITY;
    for (size_t k = 0; k < d; k++)
        largest = v[k] > largest ? v[k] : largest;
    return largest;
}

/* ---- cones ---- */

static void project_whole(double *v, size_t d, pb_size size)
{
    (void)v, (void)d, (void)size;
}

static double support_whole(const double *v, size_t d, pb_size size)
{
    (void)size;
    return pb_p_norm(v, d, INFINITY) > 0 ? INFINITY : 0;
}

static void project_orthant(double *v, size_t d, pb_size size)
{
    (void)size;
    for (size_t k = 0; k < d; k++)
        v[k] = fmax(v[k], 0);
}

static double support_orthant(const double *v, size_t d, pb_size size)
{
    (void)size;
    return largest_of(v, d) > 0 ? INFINITY : 0;
}

static double unbounded(size_t d, pb_size size)
{
    (void)d, (void)size;
    return INFINITY;
}

const pb_body pb_whole_space = {project_whole, support_whole, unbounded};
const pb_body pb_orthant = {project_orthant, support_orthant, unbounded};

/* ---- the simplex and the 1-norm ball ---- */

/* The depth t with sum (t - gap_k)+ = W, where gap_k is how far v_k, or |v_k|, lies below `top`,
 * the largest of them. Working with gaps keeps a large v from hiding W. Each pass solves the
 * equation over the gaps below the last t (Michelot, 1986), and drops one or is the last. */
static double depth(const double *v, size_t d, double W, double top, bool absolute)
{
    double t = W, last;
    do {
        double sum = W, count = 0;
        for (size_t k = 0; k < d; k++) {
            const double gap = top - (absolute ? fabs(v[k]) : v[k]);
            sum += gap < t ? gap : 0;
            count += gap < t;
        }
        last = t;
        t = sum / count;
    } while (t < last);
    return last;
}

static void project_simplex(double *v, size_t d, pb_size size)
{
    const double top = largest_of(v, d), t = depth(v, d, size.W, top, false);
    for (size_t k = 0; k < d; k++)
        v[k] = fmax(t - (top - v[k]), 0);
}

static double support_simplex(const double *v, size_t d, pb_size size)
{
    return size.W * largest_of(v, d);
}

static double diameter_simplex(size_t d, pb_size size)
{
    return d > 1 ? sqrt(2) * size.W : 0;
}

static void project_l1(double *v, size_t d, pb_size size)
{
    const double top = pb_p_norm(v, d, INFINITY), t = depth(v, d, size.W, top, true);
    if (t >= top) /* v is in the ball */
        return;
    for (size_t k = 0; k < d; k++)
        v[k] = copysign(fmax(t - (top - fabs(v[k])), 0), v[k]);
}

static double support_l1(const double *v, size_t d, pb_size size)
{
    return size.W * pb_p_norm(v, d, INFINITY);
}

static double two_radii(size_t d, pb_size size)
{
    (void)d;
    return 2 * size.W;
}

const pb_body pb_simplex = {project_simplex, support_simplex, diameter_simplex};
const pb_body pb_l1_ball = {project_l1, support_l1, two_radii};

/* ---- the other balls ---- */

static void project_l2(double *v, size_t d, pb_size size)
{
    const double norm = pb_norm(v, d);
    if (norm > size.W)
        pb_scale(v, size.W / norm, d);
}

static double support_l2(const double *v, size_t d, pb_size size)
{
    return size.W * pb_norm(v, d);
}

static void project_cube(double *v, size_t d, pb_size size)
{
    for (size_t k = 0; k < d; k++)
        v[k] = fmax(-size.W, fmin(v[k], size.W));
}

static double support_cube(const double *v, size_t d, pb_size size)
{
    double sum = 0;
    for (size_t k = 0; k < d; k++)
        sum += fabs(v[k]);
    return size.W * sum;
}

static double diameter_cube(size_t d, pb_size size)
{
    return 2 * size.W * sqrt((double)d);
}

/* ln r, where r + lambda r^(q-1) = a. The logarithm of the left side is convex and increasing in
 * ln r, so Newton's method falls to the root from any point above it. */
static double log_root(double a, double lambda, double q)
{
    double s = fmin(log(a), log(a / lambda) / (q - 1));
    for (size_t step = 0; step < NEWTON_STEPS; step++) {
        const double r = exp(s), pull = lambda * exp((q - 1) * s);
        const double next = s - log((r + pull) / a) * (r + pull) / (r + (q - 1) * pull);
        if (!(next < s))
            break;
        s = next;
    }
    return s;
}

/* On the unit ball the nearest point has |h_k| + lambda |h_k|^(q-1) = |v_k|, with the multiplier
 * lambda in [0, |v|_p] at which |h|_q = 1. The upper end of the bracket stays inside the ball. */
static void project_round(double *v, size_t d, pb_size size)
{
    const double W = size.W, q = size.q;
    double low = 0, high = pb_p_norm(v, d, pb_conjugate(q)) / W;
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        const double lambda = (low + high) / 2;
        double sum = 0;
        for (size_t k = 0; k < d; k++)
            sum += exp(q * log_root(fabs(v[k]) / W, lambda, q));
        *(sum > 1 ? &low : &high) = lambda;
    }
    for (size_t k = 0; k < d; k++)
        v[k] = copysign(W * exp(log_root(fabs(v[k]) / W, high, q)), v[k]);
    /* Near q = 1 an ulp of lambda moves h by up to an ulp of |v|: put it back on the boundary. */
    const double norm = pb_p_norm(v, d, q);
    pb_scale(v, norm > 0 ? W / norm : 1, d);
}

static void project_lq(double *v, size_t d, pb_size size)
{
    if (size.q == 1)
        project_l1(v, d, size);
    else if (isinf(size.q))
        project_cube(v, d, size);
    else if (pb_p_norm(v, d, size.q) > size.W)
        project_round(v, d, size);
}

static double support_lq(const double *v, size_t d, pb_size size)
{
    return size.W * pb_p_norm(v, d, pb_conjugate(size.q));
}

static double diameter_lq(size_t d, pb_size size)
{
    return 2 * size.W * fmax(1, pow((double)d, 0.5 - 1 / size.q));
}

const pb_body pb_l2_ball = {project_l2, support_l2, two_radii};
const pb_body pb_cube = {project_cube, support_cube, diameter_cube};
const pb_body pb_lq_ball = {project_lq, support_lq, diameter_lq, .reads_q = true};

/* ---- corners: a ball's projection keeps signs, so it may follow the orthant's ---- */

static void project_l1_corner(double *v, size_t d, pb_size size)
{
    project_orthant(v, d, size);
    project_l1(v, d, size);
}

static double support_l1_corner(const double *v, size_t d, pb_size size)
{
    return fmax(support_simplex(v, d, size), 0);
}

static void project_l2_corner(double *v, size_t d, pb_size size)
{
    project_orthant(v, d, size);
    project_l2(v, d, size);
}

static double support_l2_corner(const double *v, size_t d, pb_size size)
{
    double sum = 0;
    for (size_t k = 0; k < d; k++)
        sum += v[k] > 0 ? v[k] * v[k] : 0;
    return size.W * sqrt(sum);
}

static double diameter_corner(size_t d, pb_size size)
{
    return fmax(diameter_simplex(d, size), size.W);
}

const pb_body pb_l1_corner = {project_l1_corner, support_l1_corner, diameter_corner};
const pb_body pb_l2_corner = {project_l2_corner, support_l2_corner, diameter_corner};
