#include "property_tests/experiments/kappa.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/model/loss.h"
#include "core/numeric/vector.h"

#define MOST_WORK 1e7

/* With a = x - c and b = x' - c: |x - x'| <= |a| + |b|, and |x - x'|^2 <= |a|^2 + |b|^2 if no entry
 * of a or b is negative. A NULL c is the origin. */
static double bound_around(const double *c, bool negative, const pb_sample *data)
{
    const double c2 = c ? pb_dot(c, c, data->d) : 0;
    double far[2] = {0};
    for (const pb_point *z = data->z; z < data->z + data->n; z++) {
        const double a2 =
            pb_dot(z->value, z->value, z->count) + (c ? c2 - 2 * pb_point_dot(c, z) : 0);
        far[z->y > 0] = fmax(far[z->y > 0], sqrt(a2));
    }
    return negative ? far[0] + far[1] : hypot(far[0], far[1]);
}

static bool has_negative_entry(const pb_sample *data)
{
    for (const pb_point *z = data->z; z < data->z + data->n; z++)
        for (size_t k = 0; k < z->count; k++)
            if (z->value[k] < 0)
                return true;
    return false;
}

/* Around the columns' means and around their least values, which both move with a column. */
static pb_status bound_from_columns(double *bound, const pb_sample *data, pb_error *error)
{
    pb_column_range *range = pb_column_ranges(data);
    double *mean = range ? calloc(2 * data->d, sizeof *mean) : NULL;
    if (!mean) {
        free(range);
        return pb_out_of_memory(error);
    }
    double *least = mean + data->d;
    for (size_t i = 0; i < data->n; i++)
        pb_point_add(mean, 1 / (double)data->n, &data->z[i]);
    for (size_t k = 0; k < data->d; k++)
        least[k] = range[k].least;
    *bound = fmin(bound_around(mean, true, data), bound_around(least, false, data));
    free(mean);
    free(range);
    return PB_OK;
}

pb_status pb_describe_kappa(json_t *description, const pb_sample *data, bool unit, pb_error *error)
{
    double entries = 0, kappa = NAN;
    pb_status status = PB_OK;
    for (size_t i = 0; i < data->n; i++)
        entries += (double)data->z[i].count + 1;
    const bool exact = entries * (double)data->n / 4 <= MOST_WORK;
    if (exact)
        kappa = pb_kappa(pb_task_named("auc"), data, data);
    else if (unit)
        kappa = bound_around(NULL, has_negative_entry(data), data);
    else
        status = bound_from_columns(&kappa, data, error);
    pb_json_put(description, "kappa", pb_json_number(kappa));
    pb_json_put(description, "kappa_exact", json_boolean(exact));
    return status;
}
