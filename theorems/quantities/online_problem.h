/* A loss on finitely many atoms, a bounded hypothesis set H, and the risks that live there. */
#ifndef PB_ONLINE_PROBLEM_H
#define PB_ONLINE_PROBLEM_H

#include "theorems/quantities/population.h"

extern const char *const pb_bounded_sets[];

/* clang-format off */
#define PB_ONLINE_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    {.name = "set", .meaning = "the hypothesis set H", .type = PB_WORD, .words = pb_bounded_sets}, \
    {.name = "W", .meaning = "its radius", .type = PB_REAL, .domain = PB_POSITIVE, \
     .from = 0.1, .to = 6, .kappa_power = -1}
#define PB_STRONG_RIDGE_FIELD \
    {.name = "sigma", .meaning = "the ridge: every pair pays (sigma/2)|h|^2", .type = PB_REAL, \
     .domain = PB_POSITIVE, .from = 0.05, .to = 4, .kappa_power = 2}
#define PB_ONLINE_CONSTANTS \
    PB_CONSTANTS, \
    {"D", "the diameter of H"}, \
    {"rho", "a bound on |grad f| over H, without the ridge"}, \
    {"C", "R_m <= C/sqrt(m) for the loss class; by contraction, rho sup |h| will do"}
/* clang-format on */

typedef struct {
    pb_lab *lab;
    pb_model model;
    pb_model bare; /* without the ridge */
    pb_sample atoms;
    pb_set H;
    double kappa, R, G, B;             /* R bounds |h| on H */
    double rounding;                   /* of a loss or a risk on H */
    double pair_cost, projection_cost; /* in rough nanoseconds */
    double *work;                      /* three vectors */
} pb_online_problem;

/* From the fields above. Puts the constants, and ends a case in which they would overflow. */
pb_online_problem pb_online_problem_on(pb_lab *lab, const pb_sample *atoms);

void pb_project_on_class(const pb_online_problem *problem, double *v);

/* A table has a weight for each head and tail, row by row, and they sum to 1. Its risk is the
 * weighted mean of f(h; head, tail). */
double *pb_blank_table(const pb_online_problem *problem);
double *pb_population_table(const pb_online_problem *problem, const pb_population *population);
double pb_table_risk(const pb_online_problem *problem, const double *table, const double *h);
double pb_table_cost(const pb_online_problem *problem);

/* Encloses the least risk over H, in that many rounds from h, which is left at the best point seen.
 * Without convexity the lower end is 0. */
pb_interval pb_least_risk(const pb_online_problem *problem, const double *table, double *h,
                          size_t rounds);
double pb_least_risk_cost(const pb_online_problem *problem, size_t rounds);

/* The same outside a trial: from Proj(0), with as many rounds as are cheap, and the cost declared.
 */
pb_interval pb_comparator(const pb_online_problem *problem, const double *table, double *h);

#endif
