/* The subject's gradients on the blocks of a sample (see chaos.h), at two vectors w and w2. */
#ifndef PB_TWO_WEIGHTS_H
#define PB_TWO_WEIGHTS_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_two_weights;

#endif
