/* The regret of OLP on the losses that it sees, and its steps against their definition, on every
 * run over one stream. */
#ifndef PB_REGRET_H
#define PB_REGRET_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_regret, pb_measure_strong_regret; /* OLP and OLP-SC */

/* For both: lines that tie the quantity `regret` to the losses, and the learner to its definition.
 */
/* clang-format off */
#define PB_OLP_LINES \
    {"minorants", "regret_u", "regret", .degenerate = "1"}, \
    {"gradient", "gradient_error", "0", .when = "defined"}, \
    {"step", "step_error", .rhs = "0"}
/* clang-format on */

#endif
