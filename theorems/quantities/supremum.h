/* Suprema over |w| <= R of sums of gradients, with a coefficient c_k for each group.
 *
 * For the squared loss they are exact. For any other they are two-sided: from below by the best of
 * a grid and a few promising points, from above by the grid's best plus a Lipschitz term. The grid
 * is fine in up to three dimensions; past that it is the centre alone. */
#ifndef PB_SUPREMUM_H
#define PB_SUPREMUM_H

#include "theorems/quantities/gradients.h"

typedef struct pb_supremum pb_supremum;

pb_supremum *pb_supremum_of(pb_lab *lab, const pb_gradients *gradients);
double pb_supremum_cost(const pb_supremum *sup); /* of one call below */
double pb_largest_gradient(const pb_supremum *sup);

/* sup |sum_k c_k g_k(w)| */
pb_interval pb_sup_norm(pb_supremum *sup, const double *c);

/* sup sum_{i<j} e_i e_j <g_i(w), g_j(w)> over the pairs, where c_k sums the signs e_i of group k.
 * The gradients' `copies` may change from call to call. */
pb_interval pb_sup_chaos(pb_supremum *sup, const double *c);

/* The two factors of g_k apart: sup - inf of sum_k c_k g'(offset_k + <w, p_k>), and
 * |sum_k c_k p_k|. */
pb_interval pb_swing_of_slopes(pb_supremum *sup, const double *c);
pb_interval pb_norm_of_features(pb_supremum *sup, const double *c);

/* Suprema are dear: this skips a trial if no formula uses any of its outputs. */
void pb_estimate_if_needed(pb_lab *lab, const pb_trial *trial);

#endif
