/* A head and its tails, on which the bounds on Rademacher averages are tight. */
#ifndef PB_FANS_H
#define PB_FANS_H

#include "theorems/case.h"

/* The head 1 and m tails at -1, on the line. */
void pb_antipodes(pb_case *c);

/* A head of ones and m tails in {-1, 1}^(2^m), whose features show every pattern of signs. Whatever
 * the signs eps are, one feature agrees with them all. */
void pb_sign_patterns(pb_case *c);

/* The head 0 and the tails e_1..e_m. */
void pb_axes(pb_case *c);

/* Neighbours of size n, on which the steps that miss the replaced row part the twin runs. */
void pb_fan(pb_case *c);

/* The samples "S" and "S2" of n positives in R^n. Row i >= 1 is the spoke e_i + e_0/(2n), and row 0
 * is 0 in S and -e_0 in S2. */
void pb_spokes(pb_case *c);

#endif
