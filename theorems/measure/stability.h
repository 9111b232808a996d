/* On-average argument stability of SGD: S is drawn from a population, S_i has z_i replaced by a
 * fresh point, and all runs share their pairs. */
#ifndef PB_STABILITY_H
#define PB_STABILITY_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_stability;

#endif
