/* What is known of a run of SGD from 0 before it starts, whatever its loss and steps.
 *
 * A loss with a ridge is never Lipschitz on all of R^d. But a run stays in a ball that can be named
 * in advance, and a proof that looks only at the iterates needs its constants only there. */
#ifndef PB_RUN_BOUNDS_H
#define PB_RUN_BOUNDS_H

#include "theorems/quantities/constants.h"

#define PB_BEYOND_REACH 1e100 /* a step or a radius stops here, and then bounds nothing */

/* clang-format off */
#define PB_RUN_QUANTITIES \
    PB_CONSTANTS, \
    {"R_run", "the radius of a ball that no run can leave"}, \
    {"G_run", "a bound on |grad f| wherever a run can go"}, \
    {"B_run", "a bound on f wherever a run can go"}, \
    {"sum_eta", "the sum of the step sizes"}, \
    {"sum_eta2", "the sum of the squared step sizes"}
/* clang-format on */

typedef struct {
    double kappa;
    double sum_eta, sum_eta2;
    double R, G, B;       /* R_run, G_run and B_run */
    double R_average;     /* bounds the norm of the step-weighted average */
    double rounding;      /* of an iterate, or an average of iterates */
    double loss_rounding; /* of a loss there */
    double cost;
} pb_run_bounds;

pb_run_bounds pb_run_bounds_of(pb_lab *lab, const pb_sgd *sgd, double kappa);

/* The same, and it puts PB_RUN_QUANTITIES. */
pb_run_bounds pb_put_run_bounds(pb_lab *lab, const pb_sgd *sgd, double kappa);

#endif
