/* The upper tail of a sum of independent coins. With equal odds it is one binomial count, and exact
 * for t in the millions. */
#ifndef PB_COIN_SUM_H
#define PB_COIN_SUM_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_coins;

#endif
