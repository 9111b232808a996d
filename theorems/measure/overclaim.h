/* The minimiser's certificate against the definition of H, which shares no code with the core. */
#ifndef PB_OVERCLAIM_H
#define PB_OVERCLAIM_H

#include "theorems/measure/minimiser.h"

/* Solves to the end, and again cut short at several points. Returns the most by which a value
 * differs from the definition's, or a certified lower bound exceeds a value of H. For dense rows
 * and a centre that is given; 0 for a test problem, which has no definition. */
pb_interval pb_overclaim(pb_lab *lab, pb_minimiser *minimiser);

#endif
