/* How small the gradients of F_S are along a run of SGD, and how far the run strays. */
#ifndef PB_SMOOTH_DESCENT_H
#define PB_SMOOTH_DESCENT_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_smooth_descent;

#endif
