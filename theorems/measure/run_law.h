/* The law of the pair sampler, and of a tiny run of SGD, against those of the definition. */
#ifndef PB_RUN_LAW_H
#define PB_RUN_LAW_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_run_law;

#endif
