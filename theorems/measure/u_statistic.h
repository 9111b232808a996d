/* The deviation of a U-statistic of order 2, for a kernel on two atoms. All depends on how many of
 * the n draws are the first atom, so the tail is exact for n in the thousands. */
#ifndef PB_U_STATISTIC_H
#define PB_U_STATISTIC_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_u_statistic;

#endif
