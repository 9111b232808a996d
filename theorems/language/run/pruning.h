/* A claim may name more means than its lines need, for the sake of conjectures. */
#ifndef PB_PRUNING_H
#define PB_PRUNING_H

#include "theorems/language/program.h"

/* The program without the means and tails whose symbols are not among the bits of `uses`, and
 * without the part of its body that serves only those. The instructions keep their places. */
pb_program pb_pruned(pb_lab *lab, const pb_program *program, uint64_t uses);

#endif
