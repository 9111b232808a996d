/* The risk of the averaged iterate of SGD with a constant step, above that of a comparator. */
#ifndef PB_EXCESS_H
#define PB_EXCESS_H

#include "theorems/measure/sgd_on_draws.h"

extern const pb_measure pb_measure_excess;        /* against a fixed w */
extern const pb_measure pb_measure_smooth_excess; /* the same, with a ridge and a gamma */
extern const pb_measure pb_measure_excess_rate;   /* against inf F, on a ladder of sizes */

/* clang-format off */
#define PB_MODERATE_EXCESS {"no overflow", "eta > 1e-60 && eta < 1e60 && W < 1e100"}
/* clang-format on */

#endif
