/* The constants of a problem as quantities, and the rounding and cost that follow from them. */
#ifndef PB_CONSTANTS_H
#define PB_CONSTANTS_H

#include "theorems/quantities/inputs.h"

/* Where a quantity with this meaning is 0, the case is degenerate. */
#define PB_KAPPA "the largest |phi(x, x')| over the pairs that have a gradient"

/* For the quantities of any measure that calls pb_put_constants. */
/* clang-format off */
#define PB_CONSTANTS \
    {"convex", "1 if the loss is convex in w, else 0"}, \
    {"kappa", PB_KAPPA}, \
    {"G", "a bound on |grad f|"}, \
    {"L", "the Lipschitz constant of grad f"}, \
    {"B", "a bound on f"}, \
    {"b", "a bound on f at w = 0"}, \
    {"b_prime", "a bound on |grad f| at w = 0"}, \
    {"L_psi", "a bound on the surrogate's second derivative"}, \
    {"b_psi", "a bound on the surrogate's derivative at w = 0"}

#define PB_MODERATE_RIDGE {"a ridge within double precision", "sigma < 1e60"}
/* clang-format on */

/* kappa over all pairs of S, or on borrowed rows a bound on it. A case is inapplicable if powers of
 * it would leave double precision. */
double pb_kappa_of(pb_lab *lab, const pb_model *model, const pb_sample *S);
void pb_require_moderate_kappa(pb_lab *lab, double kappa);

/* The constants on |w| <= R, where R may be infinite, sharpened if the model is a test problem. */
pb_constants pb_problem_constants(const pb_model *model, double kappa, double R);
pb_constants pb_put_constants(pb_lab *lab, const pb_model *model, double kappa, double R);

/* Allowances for one loss, one gradient and one step of size eta, taken anywhere in |w| <= R. */
double pb_loss_rounding(const pb_model *model, double kappa, double R);
double pb_gradient_rounding(const pb_model *model, double kappa, double R);
double pb_step_rounding(const pb_model *model, double kappa, double R, double eta);

/* Of one loss or one step, in rough nanoseconds. */
double pb_step_cost(const pb_model *model);

/* The same on rows like those of S, which may be sparse; and about how many entries such a row has.
 */
double pb_step_cost_on(const pb_model *model, const pb_sample *S);
double pb_row_width(const pb_sample *S);

#endif
