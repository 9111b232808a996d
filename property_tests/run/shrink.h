/* Makes a violated case small enough to check by hand. */
#ifndef PB_SHRINK_H
#define PB_SHRINK_H

#include "property_tests/run/attempt.h"

/* Takes fewer steps, points and features, and rounder numbers, for as long as the attempt stays
 * violated on its own draws and the work lasts. */
void pb_shrink(pb_attempt *attempt, const pb_question *q, double work);

#endif
