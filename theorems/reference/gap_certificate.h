/* The minimiser's certificate against the definition of H, which shares no code with the core. */
#ifndef PB_GAP_CERTIFICATE_H
#define PB_GAP_CERTIFICATE_H

#include "theorems/quantities/minimiser.h"

/* Solves to the end, and again cut short at several points. Returns the most by which a value
 * differs from the definition's, or a certified lower bound exceeds a value of H. For dense rows
 * and a centre that is given; 0 for a test problem, which has no definition. */
pb_interval pb_certificate_shortfall(pb_lab *lab, pb_minimiser *minimiser);

#endif
