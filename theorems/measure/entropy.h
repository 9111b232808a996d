/* The chaos and the covering numbers of a small class of kernels.
 *
 * The class has one kernel for each feature k of the points: h_k(z, z') = x_k x'_k. */
#ifndef PB_ENTROPY_H
#define PB_ENTROPY_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_entropy;

#endif
