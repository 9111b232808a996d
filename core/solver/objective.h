/* The regularised risk of weighted rows:
 *
 *     H(w) = sum_{i,j} p_ij f(w; z_i, z_j) + (lambda/2) |w - centre|^2.
 *
 * Row i stands for m_i examples, and p_ij is the chance of drawing first row i and then row j:
 * without replacement, which gives F_S, or independently, which gives the risk F of a population.
 */
#ifndef PB_OBJECTIVE_H
#define PB_OBJECTIVE_H

#include "core/model/loss.h"

/* Every member after S is optional. */
typedef struct {
    pb_model model;
    pb_sample S;
    const double *mass; /* [S.n], the m_i: counts, or any weights if independent; NULL for 1 each */
    bool independent;
    double lambda;
    const double *centre; /* NULL for 0 */
} pb_objective;

/* For a convex loss and every v, with s = sigma + lambda:
 *
 *     H(v) >= value - slack + <gradient, v - w> + (s/2) |v - w|^2. */
typedef struct {
    double value; /* H(w) */
    double slack;
} pb_minorant;

/* g(v) >= g(u) - slack + slope (v - u) for every v, if g is convex. */
typedef struct {
    double slope, slack;
} pb_tangent;

/* The slope is the mean of g' over [u, u + width], which rounds off a kink. At width 0 it is g'(u),
 * and there is no slack. */
pb_tangent pb_tangent_at(const pb_surrogate *g, double u, double width);

double pb_row_mass(const pb_objective *H, size_t i);
double pb_pair_mass(const pb_objective *H, size_t i, size_t j); /* p_ij times their total */
double pb_total_pair_mass(const pb_objective *H);

size_t pb_objective_room(const pb_objective *H); /* the numbers in `work` */

/* One pass over the pairs, with tangents of that width. */
pb_minorant pb_objective_at(double *gradient, const pb_objective *H, const double *w, double width,
                            double *work);

#endif
