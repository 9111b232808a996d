/* The regularised minimisers of two neighbouring samples. */
#ifndef PB_MINIMISER_STABILITY_H
#define PB_MINIMISER_STABILITY_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_minimiser_stability;

#endif
