/* OLP's regret on all pairs, although it sees only a buffer, over the coins of that buffer. */
#ifndef PB_ALL_PAIRS_H
#define PB_ALL_PAIRS_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_all_pairs;

#endif
