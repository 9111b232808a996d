/* Rademacher, chaos and Gaussian averages of the gradients on the blocks of a sample.
 *
 * Block i is the ordered pair (z_i, z_{i+m}), for m = floor(n/2), and g_i(w) is its gradient. */
#ifndef PB_CHAOS_H
#define PB_CHAOS_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_chaos;

#endif
