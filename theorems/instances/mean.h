/* MEAN, on which the bounds for strongly convex losses are tight. Its task is "mean":
 *
 *     f(w; z, z') = (w - (y + y')/2)^2/2,   for labels +1 and -1 and a number w.
 *
 * Its strong convexity and its smoothness are both 1, and F_S is least at the mean label. */
#ifndef PB_MEAN_H
#define PB_MEAN_H

#include "theorems/case.h"

/* A population at x = 0, whose label is +1 with the probability of the setting "p". */
void pb_mean(pb_case *c);

#endif
