/* SGD on a sample that is drawn from the case's population. */
#ifndef PB_SGD_ON_DRAWS_H
#define PB_SGD_ON_DRAWS_H

#include "theorems/quantities/population.h"

/* clang-format off */
#define PB_POPULATION_FIELD(most, large) \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 1, most, large)

/* Theorems 1 and 4 hold for every gamma. Their claims also have a line for the best one. */
#define PB_GAMMA_FIELD \
    {.name = "gamma", .meaning = "the theorem's free parameter (0 if left out)", .type = PB_REAL, \
     .domain = PB_POSITIVE, .optional = true, .from = 0.05, .to = 20, .kappa_power = 2}
#define PB_MODERATE_GAMMA {"moderate gamma", "gamma == 0 || (gamma > 1e-60 && gamma < 1e60)"}
/* clang-format on */

typedef struct {
    pb_lab *lab;
    pb_sampler sampler;
    pb_sgd sgd;   /* on the sampler's latest draw */
    double kappa; /* over the population */
    double *last; /* w_{t+1} */
} pb_learning;

/* From the fields task, loss, population and eta. It puts PB_CONSTANTS. */
pb_learning pb_learning_of(pb_lab *lab, size_t n, size_t updates);

/* Runs the subject on the sample as it stands. `average` may be NULL. */
void pb_learning_run(const pb_learning *run, double *average, pb_source *source);

/* F(w) and F_S(w), for w exactly as it is given. */
pb_interval pb_true_risk(const pb_learning *run, const double *w);
pb_interval pb_training_risk(const pb_learning *run, const double *w);

/* Of drawing S and running on it, and of those two risks, in rough nanoseconds. */
double pb_learning_cost(const pb_learning *run);
double pb_true_risk_cost(const pb_learning *run);
double pb_training_risk_cost(const pb_learning *run);

#endif
