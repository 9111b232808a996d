/* Measures on a single pair (z, z'). */
#ifndef PB_ONE_PAIR_H
#define PB_ONE_PAIR_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_loss; /* the loss and its gradient at w */
extern const pb_measure pb_measure_step; /* one step of the solver from w and from w' */

#endif
