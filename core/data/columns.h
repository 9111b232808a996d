/* The columns of a sample: their ranges, their offsets, and their standardization. */
#ifndef PB_COLUMNS_H
#define PB_COLUMNS_H

#include "core/data/point.h"

/* Of one column. A row that has no entry there counts as 0. */
typedef struct {
    double least, most;
    size_t entries;
} pb_column_range;

/* [S->d], for free(); NULL when out of memory. */
pb_column_range *pb_column_ranges(const pb_sample *S);

/* Writes the entries of z less their columns' offsets; `value` may be z's own. A column that lies
 * between m and 2m, as dates and Unix times do, has the offset m, and any other has none. Such a
 * subtraction is exact (Sterbenz), so every x - x' stays as it was. Afterwards no entry is above
 * twice the width of its column, and a sum of per-row terms has no offset to cancel. */
void pb_subtract_offsets(double *value, const pb_point *z, const pb_column_range *range);

/* x -> ((x - least)/width - mean)/deviation. The first two steps keep the squares in range, and
 * make the result the same for a shifted column. */
typedef struct {
    double least, width, mean, deviation;
    double rounding; /* a column no wider than this is constant: it becomes 0, and is not scaled */
} pb_standardizer;

/* For each column of S, whose rows hold all d coordinates, the map that gives it mean 0 and
 * variance 1. For free(); NULL when out of memory. */
pb_standardizer *pb_standardizers(const pb_sample *S);

void pb_standardize(double *x, const pb_standardizer *column, size_t d);

#endif
