/* The range of what a mean averages, inferred for one case by running the body on intervals. */
#ifndef PB_RANGES_H
#define PB_RANGES_H

#include "theorems/language/run/machine.h"

/* The machine, in doubles, has just run the body once. Writes a range for each register: of its
 * number, or of every number in its list. */
void pb_infer_ranges(pb_range *range, const pb_machine *m);

#endif
