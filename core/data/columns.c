#include "core/data/columns.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"

/* How far apart, for their size, different ways of computing one number may leave it. */
#define ROUNDING (8 * DBL_EPSILON)

static void include(pb_column_range *range, double x)
{
    range->least = range->entries == 0 || x < range->least ? x : range->least;
    range->most = range->entries == 0 || x > range->most ? x : range->most;
}

pb_column_range *pb_column_ranges(const pb_sample *S)
{
    pb_column_range *range = calloc(S->d + 1, sizeof *range);
    for (const pb_point *z = S->z; range && z < S->z + S->n; z++)
        for (size_t k = 0; k < z->count; k++) {
            include(&range[pb_coordinate(z, k)], z->value[k]);
            range[pb_coordinate(z, k)].entries++;
        }
    for (size_t k = 0; range && k < S->d; k++)
        if (range[k].entries > 0 && range[k].entries < S->n)
            include(&range[k], 0);
    return range;
}

static double offset_of(pb_column_range range)
{
    if (range.least > 0)
        return range.most <= 2 * range.least ? range.least : 0;
    return range.least >= 2 * range.most ? range.most : 0;
}

void pb_subtract_offsets(double *value, const pb_point *z, const pb_column_range *range)
{
    for (size_t k = 0; k < z->count; k++)
        value[k] = z->value[k] - offset_of(range[pb_coordinate(z, k)]);
}

/* ---- standardization ---- */

/* From 0 to 1 over the column, or to 2 if its true width overflows. */
static double position(const pb_standardizer *column, double x)
{
    const double above = x - column->least;
    return isfinite(above) ? above / column->width
                           : x / column->width - column->least / column->width;
}

static pb_standardizer standardizer_for(const pb_sample *S, size_t k, pb_column_range range)
{
    const double n = (double)S->n;
    pb_standardizer column = {range.least, fmin(range.most - range.least, DBL_MAX),
                              .rounding = ROUNDING * fmax(-range.least, range.most)};
    if (column.width <= column.rounding)
        return column;
    pb_sum sum = {0}, squares = {0};
    for (size_t i = 0; i < S->n; i++)
        pb_sum_add(&sum, position(&column, S->z[i].value[k]));
    column.mean = pb_sum_total(&sum) / n;
    for (size_t i = 0; i < S->n; i++) {
        const double away = position(&column, S->z[i].value[k]) - column.mean;
        pb_sum_add(&squares, away * away);
    }
    column.deviation = sqrt(pb_sum_total(&squares) / n);
    return column;
}

pb_standardizer *pb_standardizers(const pb_sample *S)
{
    pb_column_range *range = pb_column_ranges(S);
    pb_standardizer *column = range ? calloc(S->d + 1, sizeof *column) : NULL;
    for (size_t k = 0; column && k < S->d; k++)
        column[k] = standardizer_for(S, k, range[k]);
    free(range);
    return column;
}

static double standardized(const pb_standardizer *column, double x)
{
    if (column->width > column->rounding)
        return (position(column, x) - column->mean) / column->deviation;
    return fabs(x - column->least) <= column->rounding ? 0 : x - column->least;
}

void pb_standardize(double *x, const pb_standardizer *column, size_t d)
{
    for (size_t k = 0; k < d; k++)
        x[k] = standardized(&column[k], x[k]);
}
