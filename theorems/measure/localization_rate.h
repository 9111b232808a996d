/* The excess risk of iterative localization, on a ladder of sizes. */
#ifndef PB_LOCALIZATION_RATE_H
#define PB_LOCALIZATION_RATE_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_localization_rate;

#endif
