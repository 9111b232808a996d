/* How near the iterates w_1..w_T of SGD come to stationary points of F and of F_S. Each run draws
 * its sample from a finite population, so both gradients are exact. */
#ifndef PB_STATIONARITY_H
#define PB_STATIONARITY_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_stationarity;      /* judges every run */
extern const pb_measure pb_measure_stationarity_tail; /* quantiles over the runs */

/* Means over the runs on a ladder. From rung to rung, n and T grow fourfold and the step halves. */
extern const pb_measure pb_measure_stationarity_rate;

#endif
