/* A weighted count of heads, the function on which McDiarmid's inequality is nearest to sharp. */
#ifndef PB_WEIGHTED_HEADS_H
#define PB_WEIGHTED_HEADS_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_weighted_heads;

#endif
