/* SGD on a fixed sample against a fixed w, which need not be a minimiser. */
#ifndef PB_COMPARISON_H
#define PB_COMPARISON_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_comparison;

#endif
