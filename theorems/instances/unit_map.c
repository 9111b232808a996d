#include "theorems/instances/unit_map.h"

static size_t one_weight(size_t d)
{
    (void)d;
    return 1;
}

static double weight(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z, (void)z2;
    return *w;
}

static void add_to_weight(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z, (void)z2;
    *w += a;
}

static double unit_norm(const pb_point *z, const pb_point *z2)
{
    (void)z, (void)z2;
    return 1;
}

const pb_feature_map pb_unit_map = {one_weight, weight, add_to_weight, .norm = unit_norm};
