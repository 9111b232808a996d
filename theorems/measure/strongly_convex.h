/* The excess risk of learners when every F_S is strongly convex. S is drawn by its counts. */
#ifndef PB_STRONGLY_CONVEX_H
#define PB_STRONGLY_CONVEX_H

#include "theorems/quantities/minimiser.h"

/* clang-format off */
#define PB_STRONGLY_CONVEX {"strongly convex", "convex && mu > 0"}
#define PB_ENOUGH_EXAMPLES {"enough examples", "n*mu >= 8*L*(1 - 1e-12)"}
#define PB_MODEST_PROBLEM {"numbers within double precision", "max(B, mu) < 1e100 && mu > 1e-100"}

/* The terms of Theorems 9 and 10 that remain when A(S) = w_S. */
#define PB_THM9_TERM "128*L*(16*L/(n*mu)^2 + 1/(n*mu))*F_S_min"
#define PB_THM10_TERM "8*G^2/(n*mu)"

#define PB_STRONG_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    {.name = "sigma", .meaning = "the ridge: every pair pays (sigma/2)|w|^2", .type = PB_REAL, \
     .domain = PB_NONNEGATIVE, .from = 0.1, .to = 10, .kappa_power = 2}, \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 2, 2, 12)

#define PB_STRONG_CONSTANTS \
    PB_CONSTANTS, \
    {"mu", "the strong convexity of every F_S, which the paper calls sigma"}, \
    {"R", "the radius of a ball that holds w_S and the learner; G and B are taken on it"}

#define PB_STRONG_QUANTITIES \
    PB_STRONG_CONSTANTS, \
    {"F_S_min", "E F_S(w_S), where w_S = argmin F_S"}, \
    {"excess", "E[F(A(S)) - min F_S] for the learner A, which is at least E F(A(S)) - min F"}, \
    {"opt", "the optimization error E[F_S(A(S)) - min F_S] of the learner A"}
/* clang-format on */

typedef struct {
    pb_population population;
    pb_minimiser F, F_S;
    size_t n, *counts;
    double mu;
    double reach; /* bounds every |w_S| */
} pb_strong_problem;

/* From PB_STRONG_FIELDS. The size n is the caller's to set. */
pb_strong_problem pb_strong_problem_of(pb_lab *lab, const pb_model *model);

/* Puts mu, R and the constants, and checks the hypotheses. L is that of the whole space. */
pb_constants pb_admit_strong(pb_lab *lab, const pb_strong_problem *problem, double R);

/* Draws the counts of S, and makes F_S its risk. */
void pb_draw_strong(pb_strong_problem *problem, pb_source *source);

/* The three outputs F_S_min, excess and opt, from F and F_S at A(S). */
pb_trial pb_strong_trial(const pb_strong_problem *problem, pb_constants k);
void pb_strong_outputs(pb_interval *out, pb_interval F, pb_interval F_S, pb_interval minimum);

#endif
