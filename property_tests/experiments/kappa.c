#include "property_tests/experiments/kappa.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/model/loss.h"
#include "core/numeric/vector.h"

#define MOST_WORK 1e7

/* With a = x - c and b = x' - c: |x - x'| <= |a| + |b|, and |x - x'|^2 <= |a|^2 + |b|^2 if no entry
 * of a or b is negative. A row's absent entries are reached through |c|^2. */
static double bound_around(const double *c, const pb_sample *data, const pb_column_range *range)
{
    const double c2 = pb_dot(c, c, data->d);
    double farthest[2] = {0};
    for (const pb_point *z = data->z; z < data->z + data->n; z++) {
        double a2 = c2;
        for (size_t k = 0; k < z->count; k++)
            a2 += z->value[k] * (z->value[k] - 2 * c[pb_coordinate(z, k)]);
        farthest[z->y > 0] = fmax(farthest[z->y > 0], a2);
    }
    for (size_t k = 0; k < data->d; k++)
        if (range[k].least < c[k])
            return sqrt(farthest[0]) + sqrt(farthest[1]);
    return sqrt(farthest[0] + farthest[1]);
}

/* Around the columns' means and around their least values, which both move with a column. */
static double bound_from_columns(double *c, const pb_sample *data, const pb_column_range *range)
{
    for (size_t i = 0; i < data->n; i++)
        pb_point_add(c, 1 / (double)data->n, &data->z[i]);
    const double around_means = bound_around(c, data, range);
    for (size_t k = 0; k < data->d; k++)
        c[k] = range[k].least;
    return fmin(around_means, bound_around(c, data, range));
}

pb_status pb_describe_kappa(json_t *description, const pb_sample *data, bool unit, pb_error *error)
{
    double entries = 0;
    for (size_t i = 0; i < data->n; i++)
        entries += (double)data->z[i].count + 1;
    const bool exact = entries * (double)data->n / 4 <= MOST_WORK;
    pb_column_range *range = pb_column_ranges(data);
    double *centre = range ? calloc(data->d, sizeof *centre) : NULL;
    if (centre) {
        pb_json_put(description, "kappa",
                    pb_json_number(exact  ? pb_kappa(pb_task_named("auc"), data, data)
                                   : unit ? bound_around(centre, data, range)
                                          : bound_from_columns(centre, data, range)));
        pb_json_put(description, "kappa_exact", json_boolean(exact));
    }
    const pb_status status = centre ? PB_OK : pb_out_of_memory(error);
    free(centre);
    free(range);
    return status;
}
