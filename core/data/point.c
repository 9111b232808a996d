#include "core/data/point.h"

#include "core/numeric/vector.h"

double pb_point_dot(const double *w, const pb_point *z)
{
    if (!z->index)
        return pb_dot(w, z->value, z->count);
    double sum = 0;
    for (size_t k = 0; k < z->count; k++)
        sum += w[z->index[k]] * z->value[k];
    return sum;
}

void pb_point_add(double *w, double a, const pb_point *z)
{
    for (size_t k = 0; k < z->count; k++)
        w[pb_coordinate(z, k)] += a * z->value[k];
}

/* Which row has the next entry cannot be foreseen, so no branch depends on it. */
static inline bool next_entry(pb_difference *dx)
{
    const pb_point *z = dx->z, *z2 = dx->z2;
    const bool more = dx->next < z->count, more2 = dx->next2 < z2->count;
    if (!more && !more2)
        return false;
    const size_t at = more ? pb_coordinate(z, dx->next) : SIZE_MAX;
    const size_t at2 = more2 ? pb_coordinate(z2, dx->next2) : SIZE_MAX;
    const double x[] = {0, more ? z->value[dx->next] : 0},
                 x2[] = {0, more2 ? z2->value[dx->next2] : 0};
    dx->coordinate = at < at2 ? at : at2;
    dx->value = x[at <= at2] - x2[at2 <= at];
    dx->next += at <= at2;
    dx->next2 += at2 <= at;
    return true;
}

bool pb_difference_next(pb_difference *dx)
{
    return next_entry(dx);
}

static bool aligned(const pb_point *z, const pb_point *z2)
{
    return !z->index && !z2->index && z->count == z2->count;
}

/* In four sums, so that no addition waits for the one before. */
static double dense_difference_dot(const double *w, const double *x, const double *x2, size_t d)
{
    double lane[4] = {0};
    size_t k = 0;
    for (; k + 4 <= d; k += 4)
        for (size_t l = 0; l < 4; l++)
            lane[l] += w[k + l] * (x[k + l] - x2[k + l]);
    double sum = (lane[0] + lane[2]) + (lane[1] + lane[3]);
    for (; k < d; k++)
        sum += w[k] * (x[k] - x2[k]);
    return sum;
}

double pb_difference_dot(const double *w, const pb_point *z, const pb_point *z2)
{
    if (aligned(z, z2))
        return dense_difference_dot(w, z->value, z2->value, z->count);
    double sum = 0;
    for (pb_difference dx = {.z = z, .z2 = z2}; next_entry(&dx);)
        sum += w[dx.coordinate] * dx.value;
    return sum;
}

void pb_difference_add(double *w, double a, const pb_point *z, const pb_point *z2)
{
    if (aligned(z, z2)) {
        const double *x = z->value, *x2 = z2->value;
#pragma omp simd
        for (size_t k = 0; k < z->count; k++)
            w[k] += a * (x[k] - x2[k]);
    } else {
        for (pb_difference dx = {.z = z, .z2 = z2}; next_entry(&dx);)
            w[dx.coordinate] += a * dx.value;
    }
}

double pb_difference_squared(const pb_point *z, const pb_point *z2)
{
    double sum = 0;
    if (aligned(z, z2))
        for (size_t k = 0; k < z->count; k++)
            sum += (z->value[k] - z2->value[k]) * (z->value[k] - z2->value[k]);
    else
        for (pb_difference dx = {.z = z, .z2 = z2}; next_entry(&dx);)
            sum += dx.value * dx.value;
    return sum;
}
