/* The expected generalization gap of SGD, E[F - F_S], and the stabilities that account for it.
 *
 * These relations hold for any algorithm, and so for SGD as it is rounded: the iterates are taken
 * as exact, and only the losses carry an allowance. */
#ifndef PB_GAP_H
#define PB_GAP_H

#include "theorems/measure/sgd_on_draws.h"
#include "theorems/quantities/run_bounds.h"

extern const pb_measure pb_measure_loss_stability;
extern const pb_measure pb_measure_argument_stability;
extern const pb_measure pb_measure_iterate_gaps; /* at the average, and at each iterate */

#endif
