/* On a quadratic with one weight, a step of SGD is w <- w - eta (a w + b) with random a and b. The
 * first two moments of the run then follow a recursion, and no rare run is missed. */
#ifndef PB_AFFINE_SGD_H
#define PB_AFFINE_SGD_H

#include "theorems/quantities/minimiser.h"

typedef struct {
    double mean, variance;
} pb_spread;

bool pb_is_affine(const pb_model *model);

/* Of sum t w_t / sum t over w_1 = 0, ..., w_T, for pairs drawn as F_S weighs them. */
pb_spread pb_affine_average(const pb_subject *subject, const pb_objective *F_S,
                            const pb_schedule *schedule, size_t T);

#endif
