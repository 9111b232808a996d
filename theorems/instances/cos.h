/* COS: a nonconvex test problem that meets every hypothesis of Theorem 15.
 *
 *     f(w; z, z') = 1 - cos(w - u),   u = a sign((x - x')(y - y')),   a = 0.9,
 *
 * where w is one number and x is the sum of an example's features. A case names it as the task
 * "cos", with no loss. Everywhere G = L = 1. On W = [-a, a], which a step of size at most 1 cannot
 * leave, f <= 1 - cos 2a and every F_S is gradient-dominated. lei.pl.problem checks all this. */
#ifndef PB_COS_H
#define PB_COS_H

#include "theorems/registry.h"

#define PB_COS_A 0.9
#define PB_COS_BETA 0.3863989526534564 /* cos(a)^2 */

extern PB_PROBLEM(cos);

bool pb_is_cos(const pb_model *model); /* without a ridge */

/* The minimum of a mean F of its losses, from F(0) and F(pi/2). */
pb_interval pb_cos_minimum(pb_interval at_zero, pb_interval at_right_angle);

/* Neighbours of size n. In S every pair is concordant; in S' the first point is discordant with all
 * others. The test pair (z, z2) is concordant. */
void pb_cos_concordant(pb_case *c);

/* Neighbours of size n, a multiple of 4, with half of the pairs of S concordant. */
void pb_cos_balanced(pb_case *c);

/* A population of 8 equally likely atoms, with half of the distinct pairs concordant. */
void pb_cos_population(pb_case *c);

#endif
