/* The minimiser of a regularised risk H, with a certified gap.
 *
 * The method is L-BFGS; a kink is rounded off over a width that shrinks as the run converges. The
 * certificate owes nothing to the method: it is the minimum of the minorant of objective.h. */
#ifndef PB_ERM_H
#define PB_ERM_H

#include "core/solver/objective.h"

/* The run ends at a gap of `tolerance` times H at the start, after `passes` over the pairs, or when
 * rounding stops its progress, which on a kink is at a gap of about 1e-11. */
typedef struct {
    double tolerance;
    size_t passes;
} pb_erm_limits;

typedef struct {
    double value; /* H(w) */
    /* value - inf H <= gap, up to rounding. It is slack + gradient^2/(2 (sigma + lambda)) for a
     * convex loss, and never more than `value`, which is all that is known of any other. */
    double gap;
    double gradient, slack, width; /* the minorant at w, with the norm of its gradient */
    size_t passes;
} pb_erm_result;

/* The numbers that `work` must have room for. It depends only on the sizes of S and w. */
size_t pb_erm_room(const pb_objective *H);

/* Starts from w and leaves the result there. It allocates nothing. */
pb_erm_result pb_erm_run(double *w, const pb_objective *H, pb_erm_limits limits, double *work);

#endif
