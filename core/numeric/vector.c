#include "core/numeric/vector.h"

#include <math.h>
#include <stdlib.h>

enum {
    LANES = 4
};

double pb_dot(const double *x, const double *y, size_t d)
{
    double lane[LANES] = {0};
    size_t k = 0;
    for (; k + LANES <= d; k += LANES)
        for (size_t l = 0; l < LANES; l++)
            lane[l] += x[k + l] * y[k + l];
    for (; k < d; k++)
        lane[0] += x[k] * y[k];
    return (lane[0] + lane[2]) + (lane[1] + lane[3]);
}

double pb_norm(const double *x, size_t d)
{
    return sqrt(pb_dot(x, x, d));
}

double pb_distance(const double *x, const double *y, size_t d)
{
    double sum = 0;
    for (size_t k = 0; k < d; k++)
        sum += (x[k] - y[k]) * (x[k] - y[k]);
    return sqrt(sum);
}

void pb_axpy(double *y, double a, const double *x, size_t d)
{
#pragma omp simd
    for (size_t k = 0; k < d; k++)
        y[k] += a * x[k];
}

void pb_scale(double *x, double a, size_t d)
{
#pragma omp simd
    for (size_t k = 0; k < d; k++)
        x[k] *= a;
}

void pb_zero(double *x, size_t d)
{
    for (size_t k = 0; k < d; k++)
        x[k] = 0;
}

void pb_copy(double *to, const double *from, size_t d)
{
    for (size_t k = 0; k < d; k++)
        to[k] = from[k];
}

int pb_ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

size_t pb_sort_distinct(double *x, size_t n)
{
    qsort(x, n, sizeof *x, pb_ascending);
    size_t distinct = 0;
    for (size_t k = 0; k < n; k++)
        if (distinct == 0 || x[k] != x[distinct - 1])
            x[distinct++] = x[k];
    return distinct;
}

void pb_sum_add(pb_sum *sum, double term)
{
    const double next = sum->sum + term;
    if (isfinite(next))
        sum->lost +=
            fabs(sum->sum) >= fabs(term) ? (sum->sum - next) + term : (term - next) + sum->sum;
    sum->sum = next;
}

double pb_sum_total(const pb_sum *sum)
{
    return isinf(sum->sum) ? sum->sum : sum->sum + sum->lost;
}
