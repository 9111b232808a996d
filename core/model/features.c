/* The feature maps phi(x, x') of task.h. */
#include <math.h>

#include "core/model/task.h"
#include "core/numeric/vector.h"

static size_t difference_dimension(size_t d)
{
    return d;
}

static double difference_score(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    (void)d;
    return pb_difference_dot(w, z, z2);
}

static void difference_add(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    (void)d;
    pb_difference_add(w, a, z, z2);
}

static double difference_norm(const pb_point *z, const pb_point *z2)
{
    return sqrt(pb_difference_squared(z, z2));
}

static void difference_scores(double *score, const double *w, const pb_sample *S, size_t i,
                              const double *own, double *work)
{
    (void)w, (void)work;
    for (size_t j = 0; j < S->n; j++)
        score[j] = own[i] - own[j];
}

const pb_feature_map pb_difference_map = {difference_dimension, difference_score, difference_add,
                                          difference_norm, difference_scores};

static size_t outer_dimension(size_t d)
{
    return d * d;
}

static double outer_score(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    double sum = 0;
    for (pb_difference dx = {.z = z, .z2 = z2}; pb_difference_next(&dx);)
        sum += dx.value * pb_difference_dot(w + dx.coordinate * d, z, z2);
    return sum;
}

static void outer_add(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    for (pb_difference dx = {.z = z, .z2 = z2}; pb_difference_next(&dx);)
        pb_difference_add(w + dx.coordinate * d, a * dx.value, z, z2);
}

/* (x - x')^T W (x - x') = x^T W x + x'^T W x' - x'^T (W + W^T) x */
static void outer_scores(double *score, const double *w, const pb_sample *S, size_t i,
                         const double *own, double *work)
{
    const pb_point *z = &S->z[i];
    for (size_t row = 0; row < S->d; row++)
        work[row] = pb_point_dot(w + row * S->d, z);
    for (size_t k = 0; k < z->count; k++)
        pb_axpy(work, z->value[k], w + pb_coordinate(z, k) * S->d, S->d);
    for (size_t j = 0; j < S->n; j++)
        score[j] = own[i] + own[j] - pb_point_dot(work, &S->z[j]);
}

const pb_feature_map pb_outer_map = {outer_dimension, outer_score, outer_add, pb_difference_squared,
                                     outer_scores};

enum {
    KERNELS = 3
};

static size_t kernel_dimension(size_t d)
{
    (void)d;
    return KERNELS;
}

static void kernels(double k[KERNELS], const pb_point *z, const pb_point *z2)
{
    static const double rate[KERNELS] = {0.25, 1, 4};
    const double distance2 = pb_difference_squared(z, z2);
    for (size_t j = 0; j < KERNELS; j++)
        k[j] = exp(-rate[j] * distance2);
}

static double kernel_score(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    double k[KERNELS];
    kernels(k, z, z2);
    return pb_dot(w, k, kernel_dimension(d));
}

static void kernel_add(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    double k[KERNELS];
    kernels(k, z, z2);
    pb_axpy(w, a, k, kernel_dimension(d));
}

static double kernel_norm(const pb_point *z, const pb_point *z2)
{
    double k[KERNELS];
    kernels(k, z, z2);
    return pb_norm(k, KERNELS);
}

const pb_feature_map pb_kernel_map = {kernel_dimension, kernel_score, kernel_add, kernel_norm};
