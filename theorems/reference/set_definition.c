#include "theorems/reference/set_definition.h"

#include <math.h>
#include <string.h>

enum {
    SWEEPS = 30
};

/* The numbers x that a set looks at have |x|_q <= W. */
typedef struct {
    const char *name;
    double q; /* 0 for the set's own */
    enum {
        ENTRIES,
        COLUMNS,
        SPECTRUM
    } of;
    bool nonnegative;
    bool flat; /* |x|_q = W */
    bool cone; /* no bound on |x|_q */
} definition;

static const definition definitions[] = {
    {"l2", 2, .of = ENTRIES},
    {"l1", 1, .of = ENTRIES},
    {"lq", 0, .of = ENTRIES},
    {"linf", INFINITY, .of = ENTRIES},
    {"l2-nonneg", 2, ENTRIES, .nonnegative = true},
    {"simplex", 1, ENTRIES, .nonnegative = true, .flat = true},
    {"whole", 2, ENTRIES, .cone = true},
    {"frobenius", 2, .of = ENTRIES},
    {"mixed-11", 1, .of = ENTRIES},
    {"mixed-21", 1, .of = COLUMNS},
    {"trace", 1, .of = SPECTRUM},
    {"frobenius-psd", 2, SPECTRUM, .nonnegative = true},
    {"trace-psd", 1, SPECTRUM, .nonnegative = true},
    {"psd", 2, SPECTRUM, .nonnegative = true, .cone = true},
};

static const definition *definition_of(const pb_set *H)
{
    for (size_t k = 0; k < PB_LENGTH(definitions); k++)
        if (strcmp(definitions[k].name, H->shape->name) == 0)
            return &definitions[k];
    return NULL;
}

bool pb_set_is_defined(const pb_set *H)
{
    return definition_of(H) != NULL;
}

/* The rotation in the plane (a, b) that makes A_ab zero, on the rows and then on the columns. */
static void rotate(long double *A, size_t d, size_t a, size_t b)
{
    const long double angle = atanl(2 * A[a * d + b] / (A[a * d + a] - A[b * d + b])) / 2;
    const long double c = cosl(angle), s = sinl(angle);
    for (size_t side = 0; side < 2; side++)
        for (size_t k = 0; k < d; k++) {
            long double *x = &A[side ? k * d + a : a * d + k],
                        *y = &A[side ? k * d + b : b * d + k];
            const long double turned = c * *x + s * *y;
            *y = c * *y - s * *x;
            *x = turned;
        }
}

/* Jacobi's method on the symmetric part of M. Leaves the eigenvalues at the start of A, and returns
 * the largest entry of the other part. */
static long double spectrum(long double *A, const double *M, size_t d)
{
    long double skew = 0, largest = 0;
    for (size_t k = 0; k < d * d; k++) {
        A[k] = ((long double)M[k] + M[k % d * d + k / d]) / 2;
        skew = fmaxl(skew, fabsl(M[k] - A[k]));
        largest = fmaxl(largest, fabsl(A[k]));
    }
    for (size_t sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t a = 0; a < d; a++)
            for (size_t b = 0; b < a; b++)
                if (fabsl(A[a * d + b]) > 1e-18L * largest)
                    rotate(A, d, a, b);
    for (size_t a = 0; a < d; a++)
        A[a] = A[a * d + a];
    return skew;
}

static long double norm_of(const long double *x, size_t n, long double q)
{
    long double largest = 0, sum = 0;
    for (size_t k = 0; k < n; k++)
        largest = fabsl(x[k]) > largest ? fabsl(x[k]) : largest;
    for (size_t k = 0; k < n && largest > 0 && !isinf(q); k++) {
        const long double share = fabsl(x[k]) / largest;
        sum += q == 1 ? share : q == 2 ? share * share : powl(share, q);
    }
    return largest * powl(sum, 1 / q);
}

/* Hoelder's inequality, which is attained. It overwrites x. */
static long double support_of(const definition *set, long double *x, size_t n, long double W,
                              long double q)
{
    long double top = -INFINITY;
    for (size_t k = 0; k < n && set->nonnegative; k++) {
        top = x[k] > top ? x[k] : top;
        x[k] = x[k] < 0 ? 0 : x[k];
    }
    return W * (set->flat ? top : norm_of(x, n, 1 + 1 / (q - 1)));
}

/* How many numbers the set looks at. */
static size_t side_of(const definition *set, const pb_set *H)
{
    return set->of == ENTRIES ? H->dimension : (size_t)lround(sqrt((double)H->dimension));
}

pb_set_facts pb_define_set(pb_lab *lab, const pb_set *H, const double *v)
{
    const definition *set = definition_of(H);
    const size_t n = side_of(set, H);
    const long double W = H->size.W, q = set->q > 0 ? set->q : H->size.q;
    long double *x = pb_allocate(lab, H->dimension, sizeof *x), outside = 0;
    if (set->of == SPECTRUM)
        outside = spectrum(x, v, n);
    else
        for (size_t k = 0; k < H->dimension; k++)
            x[k % n] = set->of == COLUMNS ? hypotl(x[k % n], v[k]) : v[k];
    const long double norm = norm_of(x, n, q);
    if (!set->cone)
        outside = fmaxl(outside, set->flat ? fabsl(norm - W) : norm - W);
    for (size_t k = 0; k < n && set->nonnegative; k++)
        outside = fmaxl(outside, -x[k]);
    return (pb_set_facts){(double)outside, (double)norm, (double)support_of(set, x, n, W, q)};
}

/* ---- projections with a known answer ---- */

/* h is the projection of v if it is on the boundary and v - h is normal there: for some lambda > 0,
 * v - h is lambda times a subgradient of |h|_q, and may fall below that where h = 0 is a bound. */
static void choose_numbers(long double *v, long double *h, const definition *set, double q,
                           const pb_known_projection *known, size_t n)
{
    const double lambda = known->lambda, *x = known->x;
    for (size_t k = 0; k < n; k++) {
        const double size = fabs(x[k]);
        v[k] = h[k] = x[k];
        if (set->nonnegative && x[k] < 0)
            h[k] = 0;
        else if (set->cone)
            continue;
        else if (q == 1)
            h[k] = copysignl(fmaxl(size - (long double)lambda, 0), x[k]);
        else if (isinf(q))
            h[k] = copysign(fmin(size, lambda), x[k]);
        else
            v[k] += lambda * copysign(q == 2 ? size : pow(size, q - 1), x[k]);
    }
}

/* M = Q diag(x) Q, for the reflection Q = I - 2 u u^T along a unit vector u with no zeros. Or
 * column k of M is x_k u. */
static void lift(double *M, const long double *x, size_t n, const definition *set)
{
    const long double unit = 1 / sqrtl(n * (n + 1) / 2.0L);
    long double along = 0; /* u^T diag(x) u */
    for (size_t k = 0; k < n; k++)
        along += (k + 1) * unit * unit * x[k];
    for (size_t a = 0; a < (set->of == ENTRIES ? 1 : n); a++)
        for (size_t b = 0; b < n; b++) {
            const long double u = sqrtl(a + 1) * unit;
            M[a * n + b] = (double)(set->of == ENTRIES ? x[b]
                                    : set->of == COLUMNS
                                        ? u * x[b]
                                        : (a == b) * x[a] + u * sqrtl(b + 1) * unit *
                                                                (4 * along - 2 * x[a] - 2 * x[b]));
        }
}

/* A ball is widest along an axis or the diagonal, and its nonnegative part between two axes. */
static double diameter_of(const definition *set, double q, size_t n)
{
    if (set->cone)
        return INFINITY;
    if (set->nonnegative)
        return n > 1 ? sqrt(2) : !set->flat;
    return 2 * fmax(1, sqrt((double)n) / pow((double)n, 1 / q));
}

void pb_define_projection(pb_lab *lab, pb_known_projection *known, const pb_set *H)
{
    definition seen = *definition_of(H), *set = &seen;
    seen.of = H->shape->view == PB_OF_VECTOR ? ENTRIES : seen.of;
    const size_t n = side_of(set, H);
    const double q = set->q > 0 ? set->q : H->size.q;
    long double *v = pb_allocate(lab, 2 * n, sizeof *v), *h = v + n;
    choose_numbers(v, h, set, q, known, n);
    lift(known->v, v, n, set);
    lift(known->h, h, n, set);
    for (size_t k = 0; set->of == SPECTRUM && k < n * n; k++) /* no symmetric matrix sees this */
        known->v[k] += (known->x[k / n] - known->x[k % n]) / (double)n;
    known->W = (double)norm_of(h, n, q);
    known->support = set->cone ? INFINITY : (double)support_of(set, v, n, known->W, q);
    known->diameter = known->W * diameter_of(set, q, n);
}
