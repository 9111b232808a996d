/* The hypothesis that OLP returns, on every run over one stream. */
#ifndef PB_ONLINE_AVERAGE_H
#define PB_ONLINE_AVERAGE_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_online_average;

#endif
