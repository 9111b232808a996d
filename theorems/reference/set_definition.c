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
        largest = fmaxl(largest, fabsl(x[k]));
    for (size_t k = 0; k < n && largest > 0; k++)
        sum += powl(fabsl(x[k]) / largest, q);
    return largest * powl(sum, 1 / q);
}

pb_set_facts pb_define_set(pb_lab *lab, const pb_set *H, const double *v)
{
    const definition *set = definition_of(H);
    const size_t n = set->of == ENTRIES ? H->dimension : (size_t)lround(sqrt((double)H->dimension));
    const long double W = H->size.W, q = set->q > 0 ? set->q : H->size.q;
    long double *x = pb_allocate(lab, H->dimension, sizeof *x), outside = 0, top = -INFINITY;
    if (set->of == SPECTRUM)
        outside = spectrum(x, v, n);
    else
        for (size_t k = 0; k < H->dimension; k++)
            x[k % n] = set->of == COLUMNS ? hypotl(x[k % n], v[k]) : v[k];
    const long double norm = norm_of(x, n, q);
    if (!set->cone)
        outside = fmaxl(outside, set->flat ? fabsl(norm - W) : norm - W);
    for (size_t k = 0; k < n && set->nonnegative; k++) {
        outside = fmaxl(outside, -x[k]);
        top = fmaxl(top, x[k]);
        x[k] = fmaxl(x[k], 0);
    }
    /* Hoelder's inequality, which is attained. */
    const long double support = W * (set->flat ? top : norm_of(x, n, 1 + 1 / (q - 1)));
    return (pb_set_facts){(double)outside, (double)norm, (double)support};
}
