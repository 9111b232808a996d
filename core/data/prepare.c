#include "core/data/prepare.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/numeric/vector.h"

/* Divides by the largest entry, so that their squares are in range. */
static void divide_by_largest(double *x, size_t d)
{
    double largest = 0;
    for (size_t k = 0; k < d; k++)
        largest = fabs(x[k]) > largest ? fabs(x[k]) : largest;
    for (size_t k = 0; k < d && largest > 0; k++)
        x[k] /= largest;
}

void pb_normalize(double *x, size_t d)
{
    double norm = pb_norm(x, d);
    if (!(norm > 1e-140 && norm < 1e140)) {
        divide_by_largest(x, d);
        norm = pb_norm(x, d);
    }
    for (size_t k = 0; k < d && norm > 0; k++)
        x[k] /= norm;
}

static pb_status standardize(pb_dataset *data, pb_error *error)
{
    const pb_status status = pb_dataset_densify(data, error);
    if (status != PB_OK)
        return pb_fail_within(error, status, "cannot standardize");
    const pb_sample S = pb_dataset_sample(data);
    pb_standardizer *column = pb_standardizers(&S);
    if (!column)
        return pb_out_of_memory(error);
    for (size_t i = 0; i < data->n; i++)
        pb_standardize(pb_dataset_values(data, i), column, data->d);
    free(column);
    return PB_OK;
}

pb_status pb_dataset_scale(pb_dataset *data, pb_scaling scaling, pb_error *error)
{
    if (scaling == PB_SCALE_STANDARDIZE)
        return standardize(data, error);
    for (size_t i = 0; scaling == PB_SCALE_UNIT && i < data->n; i++)
        pb_normalize(pb_dataset_values(data, i), data->z[i].count);
    return PB_OK;
}

pb_status pb_find_classes(pb_classes *classes, const pb_sample *S, pb_error *error)
{
    if (S->n < 2)
        return pb_fail(error, PB_BAD_INPUT, "the data has only one row; a pair needs two rows");
    if (S->d == 0)
        return pb_fail(error, PB_BAD_INPUT, "the data has labels but no features");
    double *label = malloc(S->n * sizeof *label);
    if (!label)
        return pb_out_of_memory(error);
    size_t count = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++) { /* two labels leave nothing to sort */
        label[count] = z->y;
        count += (count < 1 || z->y != label[0]) & (count < 2 || z->y != label[1]);
    }
    const size_t labels = pb_sort_distinct(label, count);
    const double least = label[0];
    if (labels == 2)
        *classes = (pb_classes){labels, label[1], label[1]};
    else if (labels > 2)
        *classes = (pb_classes){labels, least, label[labels / 2 - 1]};
    free(label);
    if (labels < 2)
        return pb_fail(
            error, PB_BAD_INPUT,
            "the data has only one class (every label is %g); pairwise learning needs two", least);
    return PB_OK;
}

double pb_binary_label(const pb_classes *classes, double y)
{
    return classes->from <= y && y <= classes->to ? 1 : -1;
}

void pb_dataset_relabel(pb_dataset *data, const pb_classes *classes)
{
    for (size_t i = 0; i < data->n; i++)
        data->z[i].y = pb_binary_label(classes, data->z[i].y);
}
