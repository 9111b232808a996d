/* How good a w is on a sample. */
#ifndef PB_RISK_H
#define PB_RISK_H

#include "core/model/loss.h"

/* F_S(w): the mean of f over the n(n-1) ordered pairs of distinct positions. Needs n >= 2.
 * An offset in a column costs it no accuracy. */
pb_status pb_empirical_risk(double *risk, const pb_model *model, const double *w,
                            const pb_sample *S, pb_error *error);

/* Whether that takes about n log n steps and not n^2: on the tasks auc, auc-signed and ranking,
 * with the sigmoid or any convex surrogate. */
bool pb_risk_is_cheap(const pb_model *model, const pb_sample *S);

/* The share of the pairs with y > y' that have <w, x> > <w, x'>, a tie counting 1/2, in
 * O(n log n). With two labels this is the area under the ROC curve; with one it is NaN. */
pb_status pb_auc(double *auc, const double *w, const pb_sample *S, pb_error *error);

#endif
