/* The last iterate of SGD with steps (2t + 1)/(2 beta (t + 1)^2), where every F_S is
 * gradient-dominated: |grad F_S|^2 >= 2 beta (F_S - inf F_S). That is known of COS, and of a convex
 * loss with a ridge, for which beta is sigma. */
#ifndef PB_DOMINANCE_H
#define PB_DOMINANCE_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_dominated_error;  /* its optimization error on a fixed sample */
extern const pb_measure pb_measure_dominated_excess; /* its excess risk on a population */

/* clang-format off */
#define PB_DOMINATED {"gradient dominance", "beta > 0"}
/* clang-format on */

#endif
