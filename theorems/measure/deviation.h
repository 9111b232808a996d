/* The deviation of gradients on a ball, Dev(S) = sup_{|w| <= R} |grad F(w) - grad F_S(w)|, for a
 * finite population. */
#ifndef PB_DEVIATION_H
#define PB_DEVIATION_H

#include "theorems/claim.h"

/* McDiarmid's term for differences of at most 4M/n, with which every tail bound on Dev ends. */
#define PB_DEVIATION_TAIL "M*sqrt(8*ln(1/delta)/n)"

/* For dear runs: a few dozen of them decide a quantile only where delta is large. */
/* clang-format off */
#define PB_LARGE_DELTA_FIELD \
    {.name = "delta", .meaning = "the probability of failure", .type = PB_REAL, \
     .domain = PB_PROBABILITY, .from = 0.15, .to = 0.95}
/* clang-format on */

/* Its mean over S, with those of the Rademacher average and the chaos of S (see chaos.h). */
extern const pb_measure pb_measure_mean_deviation;

/* The same, and its quantile. */
extern const pb_measure pb_measure_deviation;

/* On two given samples that differ in one point. */
extern const pb_measure pb_measure_deviation_change;

#endif
