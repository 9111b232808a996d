/* Populations on which the gradients of F and F_S are compared. */
#ifndef PB_POPULATIONS_H
#define PB_POPULATIONS_H

#include "theorems/claim.h"

/* For kernel learning, one x with the label 1 with probability `prob`, and -1 otherwise. At w = 0
 * every pair has a gradient of full length: one way if its labels agree, and the other if not. */
void pb_two_labels(pb_case *c);

/* For ranking: x = +-1/2 and y in {0, 1, 2, 3}, independent and uniform. */
void pb_rank8(pb_case *c);

/* For ranking in R^4: y = +-1 with equal odds, and x = 2 s u for a uniformly drawn basis vector u,
 * where s = y with probability 0.8 and -y otherwise. */
void pb_sig16(pb_case *c);

/* N equally likely atoms at 0, 1, 2, ..., of which only the first is negative. */
void pb_line_of_atoms(pb_case *c);

#endif
