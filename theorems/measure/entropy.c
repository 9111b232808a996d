#include "theorems/measure/entropy.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/inputs.h"

enum {
    MAX_KERNELS = 12,
    ZERO = MAX_KERNELS /* the zero kernel, which need not be in the class */
};

typedef struct {
    pb_sample S;
    double distance[MAX_KERNELS][MAX_KERNELS];
    double D;
    double own[MAX_KERNELS]; /* sum_i h_k(z_i, z_i) */
    double largest_own;
} kernel_class;

static double kernel(const pb_sample *S, size_t k, size_t i, size_t j)
{
    return k == ZERO ? 0 : S->z[i].value[k] * S->z[j].value[k];
}

/* (1/m) sqrt(sum_{i<j} (h_k - h_l)^2) */
static double distance(const pb_sample *S, size_t k, size_t l)
{
    double sum = 0;
    for (size_t j = 0; j < S->n; j++)
        for (size_t i = 0; i < j; i++)
            sum += pow(kernel(S, k, i, j) - kernel(S, l, i, j), 2);
    return sqrt(sum) / (double)S->n;
}

static kernel_class class_on(pb_sample S)
{
    kernel_class H = {.S = S};
    for (size_t k = 0; k < S.d; k++) {
        for (size_t l = 0; l < k; l++)
            H.distance[k][l] = H.distance[l][k] = distance(&S, k, l);
        for (size_t i = 0; i < S.n; i++)
            H.own[k] += kernel(&S, k, i, i);
        H.D = fmax(H.D, distance(&S, k, ZERO));
        H.largest_own = fmax(H.largest_own, H.own[k]);
    }
    return H;
}

/* The least r at which a set of kernels, given by its bits, covers the class. */
static double covering_radius(const kernel_class *H, unsigned centres)
{
    double radius = 0;
    for (size_t k = 0; k < H->S.d; k++) {
        double nearest = INFINITY;
        for (size_t l = 0; l < H->S.d; l++)
            if (centres >> l & 1U)
                nearest = fmin(nearest, H->distance[k][l]);
        radius = fmax(radius, nearest);
    }
    return radius;
}

/* N(r) is a step function: it is N from the best radius of N centres up to that of N - 1. Every set
 * of centres is tried, since a greedy cover would overstate it. */
static double entropy_integral(const kernel_class *H)
{
    double best[MAX_KERNELS + 1], integral = 0;
    for (size_t N = 0; N <= MAX_KERNELS; N++)
        best[N] = H->D;
    for (unsigned centres = 1; centres < 1U << H->S.d; centres++) {
        const int N = __builtin_popcount(centres);
        best[N] = fmin(best[N], covering_radius(H, centres));
    }
    for (size_t N = 1; N <= H->S.d; N++)
        integral += (best[N - 1] - best[N]) * log((double)N + 1);
    return integral;
}

/* 2 sum_{i<j} e_i e_j x_i x_j = (sum e_i x_i)^2 - sum x_i^2. It is even, so one sign is fixed. */
static void chaos(void *context, pb_source *source, pb_interval *out)
{
    const kernel_class *H = context;
    const double m = (double)H->S.n;
    double sum[MAX_KERNELS] = {0}, supremum = -INFINITY;
    for (size_t i = 0; i < H->S.n; i++)
        pb_axpy(sum, i == 0 ? 1 : pb_sign(source), H->S.z[i].value, H->S.d);
    for (size_t k = 0; k < H->S.d; k++)
        supremum = fmax(supremum, sum[k] * sum[k] - H->own[k]);
    out[0] = pb_about(supremum / (2 * m), pb_rounding(H->largest_own, 2 * m));
}

static void measure(pb_lab *lab)
{
    const pb_sample S = pb_points(lab, "dataset");
    const double m = (double)S.n, kernels = (double)S.d;
    if (S.d > MAX_KERNELS)
        pb_inapplicable(lab, "covering numbers are found for at most 12 kernels, one a feature");
    pb_spend(lab, kernels * kernels * (m * m + 2 * exp2(kernels)));
    kernel_class H = class_on(S);
    if (H.largest_own > 1e50 || (H.largest_own > 0 && H.largest_own < 1e-50))
        pb_inapplicable(lab, "the scale of the features is beyond double precision");
    const double rounding = pb_rounding(H.D, m * m); /* of any distance */
    pb_put_exact(lab, "m", m);
    pb_put_interval(lab, "D", pb_about(H.D, rounding));
    pb_put_interval(lab, "entropy", pb_about(entropy_integral(&H), 8 * rounding));
    pb_admit(lab);

    /* By Cauchy-Schwarz over the pairs, |U| <= D sqrt(m (m - 1)/2). */
    const double high = H.D * sqrt(m * (m - 1) / 2), low = fmax(-high, -H.largest_own / (2 * m));
    pb_estimate(lab, &(pb_trial){chaos, &H, 40 + m * (12 + kernels), {pb_mean_of("U", low, high)}});
}

const pb_measure pb_measure_entropy = {
    .name = "entropy",
    .fields = {PB_SIZED_FIELD(PB_POINTS, "dataset",
                              "the m points; feature k gives the kernel h_k(z, z') = x_k x'_k", 2,
                              6, 24)},
    .quantities = {{"m", "the number of points"},
                   {"D",
                    "the largest distance (1/m) sqrt(sum_{i<j} h(z_i, z_j)^2) of a kernel from 0"},
                   {"entropy", "the integral of ln(N(r) + 1) for covering numbers N, up to the "
                               "largest distance of a kernel from 0"},
                   {"U", "the chaos (1/m) E sup_h sum_{i<j} e_i e_j h(z_i, z_j), for signs e_i"}},
    .run = measure,
    .takes_no_data = true,
};
