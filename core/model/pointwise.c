#include "core/model/pointwise.h"

#include <math.h>

static size_t dimension(size_t d)
{
    return d;
}

static double score(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z2;
    return pb_point_dot(w, z);
}

static void add(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z2;
    pb_point_add(w, a, z);
}

static double norm(const pb_point *z, const pb_point *z2)
{
    (void)z2;
    return sqrt(pb_difference_squared(z, &(pb_point){0}));
}

static pb_pairing label(const pb_point *z, const pb_point *z2)
{
    (void)z2;
    return (pb_pairing){.active = true, .sign = z->y};
}

static const pb_feature_map features = {dimension, score, add, .norm = norm};

const pb_task pb_pointwise_task = {"pointwise", "g(y w.x)", &features, label, .binary = true};
