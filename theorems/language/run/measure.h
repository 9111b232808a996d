/* A claim in text is one more measure: this one runs its program. */
#ifndef PB_TEXT_MEASURE_H
#define PB_TEXT_MEASURE_H

#include "theorems/language/program.h"

void pb_run_text(pb_lab *lab);

const pb_text_claim *pb_text_of(const pb_measure *measure); /* NULL for one in C */

/* The `build` of an instance in text only marks it as one. The second builds an instance of either
 * kind.
 */
void pb_build_from_text(pb_case *c);
void pb_build_instance(pb_case *c, const pb_instance *instance);

#endif
