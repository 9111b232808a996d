/* A deterministic learner whose uniform stability is known exactly. Examples are signs, the loss is
 * f(w; z, z') = w q(z, z') up to a constant, and A(S) is affine in the mean of z. Then
 *
 *     F(w) - F_S(w) = -w (U - E q),
 *
 * and everything depends on one binomial count. */
#ifndef PB_STABLE_LEARNER_H
#define PB_STABLE_LEARNER_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_centred_gap;  /* a moment of the gap, less that of E f(A(S')) */
extern const pb_measure pb_measure_relative_gap; /* the tail of the gap, less that of a fixed w */

#endif
