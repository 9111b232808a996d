/* LIN, a linear loss, and the populations and streams on which the online bounds are tight.
 *
 * The task `lin` is the hinge on (y - y') h.(x - x'), for sets H on which no margin exceeds 1. With
 * |x| <= 1 and W = 1/4 it has B = 2, G = 4, D = 1/2 and C = 1. */
#ifndef PB_LIN_H
#define PB_LIN_H

#include "core/model/surrogate.h"
#include "theorems/claim.h"

extern const pb_surrogate pb_linear_surrogate;

#define PB_LIN_STEP 0.08838834764831845 /* D/(G sqrt 2), the best eta for the regret bound */

/* Each of these sets the task and W. */

/* The population LIN(1, g), with g among the settings: y is a fair sign, and x = y with probability
 * (1 + g)/2, else -y. */
void pb_lin(pb_case *c);

/* A population on which every h has the risk 1: (1, +1) and (-1, +1), and twice as often (0, -1).
 */
void pb_coin_toss(pb_case *c);

/* A stream for FIFO with one slot: `down` couples that pull h to -W, `idle` couples without a
 * gradient, while the steps shrink, and `up` couples that pull it to W. */
void pb_late_turn(pb_case *c);

/* A stream of 40 s examples that FIFO misreads. Its negatives at the end should be ranked below the
 * positives at the start, but the last pairs in the buffer said the opposite. */
void pb_forgotten_start(pb_case *c);

/* MEAN with a tiny H and a rare label, and a delta below the chance of n such labels in a row. That
 * stream drives h to the wrong end of H, with hardly any regret. */
void pb_unlucky_mean(pb_case *c);

/* Cases for the conversion bounds. */
extern const pb_instance pb_unlucky_stream; /* only the term in delta covers it */
extern const pb_instance pb_long_steps;     /* only the projection keeps h in H */

/* The six examples of the golden trajectory, for auc-signed. */
void pb_six_examples(pb_case *c);

/* For AUC: m negatives at +-e_j, for j up to m/2, and then a positive at 0. */
void pb_basis_stream(pb_case *c);

#endif
