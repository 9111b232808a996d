/* Small named instances on which the bounds for SGD are tight. All but RND have d = 1. */
#ifndef PB_SMALL_H
#define PB_SMALL_H

#include "theorems/case.h"

/* A dataset for ranking with x_1 - x_2 = 1 and y_1 > y_2. Both ordered pairs cost g(w), so SGD is
 * deterministic. */
void pb_det(pb_case *c);

/* The same two points as z and z2. */
void pb_unit_pair(pb_case *c);

/* Neighbours for ranking, of size n: z_1 is (1, 1) in S and (-1, 1) in S', and the rest are (0, 0).
 * Every hit pulls the two runs straight apart. */
void pb_flip(pb_case *c);

/* A population for AUC: (1, +1) and (0, -1), equally likely, so that F(w) = g(w)/4. */
void pb_two(pb_case *c);

/* A dataset for AUC: (1, +1), (-1, +1) and twice (0, -1). With the squared loss, F_S(w) is
 * (1 + w^2)/3, and the gradient noise does not vanish at its minimiser. */
void pb_noisy(pb_case *c);

/* A population for AUC: (1, +1) and (-1, +1) with probability 0.495 each, (0, -1) with 0.01. */
void pb_rare(pb_case *c);

/* A population for AUC of 40 equally likely atoms in R^5: x = N(0, I) + y e_1/2, scaled to norm 1.
 */
void pb_rnd(pb_case *c);

/* RND with y/2 for its first coordinate. */
void pb_separated(pb_case *c);

/* The kernel q = (z + z')/2 on signs, whose U-statistic is their mean. */
void pb_mean_kernel(pb_case *c);

/* A dataset of four points in the plane, two of each class, with dyadic coordinates. */
void pb_four_points(pb_case *c);

/* Datasets for AUC of m blocks. The features phi_i are all `kappa`; or orthonormal; or
 * (u_0 + u_i)/sqrt 2 for orthonormal u_0..u_m. */
void pb_equal_blocks(pb_case *c);
void pb_orthogonal_blocks(pb_case *c);
void pb_leaning_blocks(pb_case *c);

#endif
