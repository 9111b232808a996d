/* SGD with steps 2/(mu (t + 1)) when every F_S is mu-strongly convex. The learner returns the mean
 * of w_1..w_T, weighted by t. */
#ifndef PB_AVERAGED_SGD_H
#define PB_AVERAGED_SGD_H

#include "theorems/measure/strongly_convex.h"

extern const pb_measure pb_measure_averaged_sgd;
extern const pb_measure pb_measure_shrinking_ridge; /* a ladder on which sigma halves */

#endif
