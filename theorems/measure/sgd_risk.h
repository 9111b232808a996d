/* A run of the subject's SGD, and the exact risk by which its iterates are judged. */
#ifndef PB_SGD_RISK_H
#define PB_SGD_RISK_H

#include "theorems/quantities/minimiser.h"
#include "theorems/quantities/run_bounds.h"

/* clang-format off */
#define PB_TRAINING_QUANTITIES PB_RUN_QUANTITIES, {"F_0", "the risk at w = 0"}
#define PB_MINIMUM_QUANTITY {"F_min", "the least risk"}
/* clang-format on */

typedef struct {
    pb_lab *lab;
    pb_sgd sgd;
    pb_run_bounds bounds;
    pb_minimiser risk;
    double low, high;      /* the risk of an iterate, or of an average, lies between them */
    pb_interval reference; /* what the risk is compared with */
    double *last, *average;
    double cost; /* of a run and one risk */
} pb_training;

/* Puts PB_TRAINING_QUANTITIES. The risk is F_S, or F if a population is given. */
pb_training pb_training_for(pb_lab *lab, const pb_sgd *sgd, const pb_population *population);

/* Makes the least risk the reference, and puts F_min. Needs COS, or a convex loss and a ridge. */
void pb_refer_to_minimum(pb_training *training);

/* The risk of an iterate or an average, less the reference; and the output for its mean. */
pb_interval pb_training_excess(pb_training *training, const double *w);
pb_output pb_mean_excess(const pb_training *training, const char *name);

/* A bound that charges about |w|^2/(2 sum_eta) for its comparator w is hardest to meet where the
 * risk plus that is least. It holds for every w, so this rough minimiser is sound. */
const double *pb_hardest_comparator(pb_lab *lab, const pb_objective *risk, double kappa,
                                    double sum_eta);

#endif
