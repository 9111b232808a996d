/* Minimisers and minima of convex risks, with intervals that cover the solver's gap. */
#ifndef PB_MINIMISER_H
#define PB_MINIMISER_H

#include "core/solver/erm.h"
#include "theorems/quantities/constants.h"

/* Room to solve one problem after another, as a trial does. Between solutions the caller may change
 * the rows, masses, lambda and centre of H, but not their number. */
typedef struct {
    const pb_subject *subject;
    pb_objective H;
    double kappa;     /* over all the rows that H will ever hold */
    double curvature; /* the strong convexity of every pair's loss, before sigma and lambda */
    pb_erm_limits limits;
    double cost; /* of a typical solution, in rough nanoseconds */
    double *w, *gradient, *work, *mass;
} pb_minimiser;

typedef struct {
    const double *w;   /* the minimiser's own vector, valid until its next solution */
    pb_interval value; /* inf H; its value and upper end are H(w) */
    double distance;   /* bounds |w - argmin H|; infinite if nothing does */
    double rounding;   /* the part of `distance` that is only rounding */
} pb_minimum;

pb_minimiser pb_minimiser_for(pb_lab *lab, const pb_objective *H, double kappa);

/* Allocates and spends nothing. Without strong convexity, the lower end is 0. */
pb_minimum pb_minimise(pb_minimiser *minimiser);

/* One solution outside a trial, with its cost declared. It needs no ridge for a narrow interval, so
 * long as the minimiser is unique and has at most 64 coordinates. */
pb_minimum pb_minimum_of(pb_lab *lab, const pb_objective *H, double kappa);

/* H at any point within `distance` of w. */
pb_interval pb_objective_near(pb_minimiser *minimiser, const double *w, double distance);

/* Of one pass over the pairs, and of a typical solution, in rough nanoseconds. */
double pb_pass_cost(const pb_objective *H);
double pb_minimiser_cost(const pb_objective *H);

#endif
