/* Scaling and relabelling. */
#ifndef PB_PREPARE_H
#define PB_PREPARE_H

#include "core/data/dataset.h"

typedef enum {
    PB_SCALE_NONE,
    PB_SCALE_UNIT,       /* rows of norm 1; a zero row stays zero */
    PB_SCALE_STANDARDIZE /* columns of mean 0 and variance 1 (divisor n); rows become dense */
} pb_scaling;

pb_status pb_dataset_scale(pb_dataset *data, pb_scaling scaling, pb_error *error);

/* Scales x to norm 1, without overflow or underflow on the way. */
void pb_normalize(double *x, size_t d);

/* Which labels are positive on a binary task: the larger of two, or else the first half (rounded
 * down) of the sorted labels. */
typedef struct {
    size_t labels;   /* distinct ones */
    double from, to; /* the positive range */
} pb_classes;

/* Fails, saying why, unless S has a feature, two rows and two labels. */
pb_status pb_find_classes(pb_classes *classes, const pb_sample *S, pb_error *error);

double pb_binary_label(const pb_classes *classes, double y); /* +1 or -1 */
void pb_dataset_relabel(pb_dataset *data, const pb_classes *classes);

#endif
