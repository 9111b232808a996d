/* The risk of a sample or of a population, by whichever exact route is cheapest. */
#ifndef PB_QUANTITIES_RISK_H
#define PB_QUANTITIES_RISK_H

#include "core/solver/objective.h"

/* H(w) without its term in lambda; NaN if memory runs out. Given room for its gradient, it finds
 * that instead, and the result means nothing. `work` has room for pb_risk_room numbers. */
double pb_risk_of(double *gradient, const pb_objective *H, const double *w, double *work);
size_t pb_risk_room(const pb_objective *H);
double pb_risk_cost(const pb_objective *H, bool with_gradient); /* in rough nanoseconds */

#endif
