/* Holds the projection, the support function and the diameter of every set in the core's table to
 * each other, and to the set's definition where there is one. */
#ifndef PB_PROJECTION_H
#define PB_PROJECTION_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_projection;

#endif
