/* What the experiments share: shuffles, synthetic data, and statistics over repetitions. */
#ifndef PB_EXPERIMENT_COMMON_H
#define PB_EXPERIMENT_COMMON_H

#include "core/data/point.h"
#include "core/numeric/source.h"

/* The rows in a uniformly random order, for free(); NULL when out of memory. */
pb_point *pb_shuffled_rows(const pb_sample *data, pb_source *source);

/* A copy of the rows that is quicker to visit at random, as one block for free(); or NULL. */
pb_point *pb_packed_rows(const pb_sample *data);

/* Rows of norm 1 with labels +1 and -1 in turn. A row has `nonzeros` entries, one in each of as
 * many equal ranges of coordinates. Before scaling each is uniform on (-1, 1), plus
 * y/sqrt(nonzeros) times a fixed sign of its coordinate. The rows and their entries are one block
 * for free(). */
pb_point *pb_synthetic_rows(size_t rows, size_t features, size_t nonzeros);

typedef struct {
    double mean, sd, error; /* the last two are NaN for a single value */
} pb_spread;

pb_spread pb_spread_of(const double *x, size_t count);

#endif
