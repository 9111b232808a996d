/* The Rademacher averages of the hypothesis classes of Kar et al. on one sample, with the sizes of
 * the sample that their bounds are written in. */
#ifndef PB_SCORE_AVERAGES_H
#define PB_SCORE_AVERAGES_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_auc_lq, pb_measure_auc_l1;
extern const pb_measure pb_measure_metric_frobenius, pb_measure_metric_trace;
extern const pb_measure pb_measure_metric_21, pb_measure_metric_11;
extern const pb_measure pb_measure_mkl_l2, pb_measure_mkl_l1;

/* How R_m grows with the dimension for the q-norm ball, when x is uniform on the +-e_j. */
extern const pb_measure pb_measure_auc_growth;

#endif
