/* Rademacher averages of a loss class with a few listed hypotheses. Over a convex set their suprema
 * would not be concave problems; over a list they are exact. */
#ifndef PB_FINITE_CLASS_H
#define PB_FINITE_CLASS_H

#include "theorems/claim.h"

/* The losses against the scores. */
extern const pb_measure pb_measure_contraction;

/* The losses against their deviation from the risk. */
extern const pb_measure pb_measure_symmetrization;

#endif
