/* L_p norms, for laws that are known exactly. */
#ifndef PB_MOMENTS_H
#define PB_MOMENTS_H

#include "theorems/claim.h"

/* A moment of sum_i h_i, where h_i = z_i (a + b sum_{j != i} z_j) + c and the z_i are independent
 * coins less their mean. */
extern const pb_measure pb_measure_dependent_sum;

/* The growth in p of the norms of a finite law, and its tail. */
extern const pb_measure pb_measure_moment_growth;

/* clang-format off */
#define PB_ORDER_FIELD \
    {.name = "p", .meaning = "the order of the moment", .type = PB_REAL, .domain = PB_POSITIVE, \
     .from = 2, .to = 16}
#define PB_SMALL_DELTA_FIELD \
    {.name = "delta", .meaning = "the probability of failure", .type = PB_REAL, \
     .domain = PB_PROBABILITY, .from = 1e-4, .to = 0.36}
#define PB_COEFFICIENT_FIELD(key, text) \
    {.name = (key), .meaning = (text), .type = PB_REAL, .optional = true, .from = -1, .to = 1}

/* For a measure that bounds its variable by the quantity `largest`. */
#define PB_MOMENT_HYPOTHESES {"p >= 2", "p >= 2"}, {"no overflow", "largest^p < 1e100"}
/* clang-format on */

/* |x|^p as a trial's output, where x depends on one binomial count and |x| <= largest. The upper
 * end makes up for the far tails that a walk leaves out. */
pb_interval pb_moment_term(pb_interval x, double p, double largest);

#endif
