/* How twin runs of SGD part when the loss need not be convex, so that a step may expand. */
#ifndef PB_EXPANDING_TWINS_H
#define PB_EXPANDING_TWINS_H

#include "theorems/quantities/run_bounds.h"

extern const pb_measure pb_measure_expansion_step; /* in one step, on average over its pair */
extern const pb_measure pb_measure_expansion;      /* by time T, with the steps of Theorem 15 */

/* clang-format off */
#define PB_HORIZON_FIELD \
    PB_SIZED_FIELD(PB_COUNT, "T", "the index of the last iterate, after T - 1 updates", 2, 3, 32)

/* The stability bound of Theorem 15, with the quantities and the hypotheses that it needs. */
#define PB_EXPANSION_BOUND "(2*B_run*t_best/n + 4*G_run^2/(L*(n - 2))*((T/t_best)^alpha - 1))"
#define PB_EXPANSION_QUANTITIES \
    {"alpha", "(L/beta)(1 - 2/n)"}, \
    {"t_best", "the t0 in 1..min(n, T) that makes the stability bound least"}
#define PB_EXPANSION_HYPOTHESES \
    {"smooth, and not constant", "L > 0 && L < inf"}, {"three examples", "n >= 3"}, PB_FINITE_RUN, \
    {"growth within double precision", "alpha*ln(T) < 200"}
/* clang-format on */

/* Puts PB_EXPANSION_QUANTITIES, from n, T, beta and those of pb_put_run_bounds. */
void pb_put_expansion(pb_lab *lab);

#endif
