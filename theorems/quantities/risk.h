/* The risk of a sample or of a population, by whichever exact route is cheapest. */
#ifndef PB_QUANTITIES_RISK_H
#define PB_QUANTITIES_RISK_H

#include "core/solver/objective.h"

/* H(w) without its term in lambda, and its gradient unless that is NULL. `work` has room for
 * pb_risk_room numbers. NaN if memory runs out. */
double pb_risk_of(double *gradient, const pb_objective *H, const double *w, double *work);
size_t pb_risk_room(const pb_objective *H);
double pb_risk_cost(const pb_objective *H, bool with_gradient); /* in rough nanoseconds */

#endif
