/* SGD on a fixed sample with a ridge sigma, steps 2/(sigma (j + 1)) and the index-weighted average:
 * the mean of its optimization error, a quantile of it, and the rate at which the mean falls. */
#ifndef PB_STRONG_DESCENT_H
#define PB_STRONG_DESCENT_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_strong_mean, pb_measure_strong_tail, pb_measure_strong_rate;

#endif
