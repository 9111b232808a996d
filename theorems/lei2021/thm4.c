#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/populations.h"
#include "theorems/instances/small.h"
#include "theorems/measure/excess.h"

/* The optimization error, by Lemma D.1(b), and the stability, by Theorem 3. */
#define START "(1/2 + L*eta)*W/(T*eta)"
#define NOISE "2*L*eta*F_w"
#define A "(" START " + " NOISE ")"
#define C "(32*e*L*(1 + 2*T/n)/n*(eta*W + (T + 1)*eta^2*F_w))"

/* The bound at the best gamma, for an optimization error a. */
#define BEST(a) a " + L*" C " + 2*sqrt(L*(" a " + F_w)*" C ")"

/* The steps are so short that F is nearly linear along the run. */
static const pb_instance two = {"TWO, n = 20000", pb_two, .loss = "squared",
                                .with = {{"n", 20000}, {"T", 2000}, {"eta", 5e-6}}, .trials = 64};
static const pb_instance small = {"TWO, n = 2000", pb_two, .loss = "squared",
                                  .with = {{"n", 2000}, {"T", 500}, {"eta", 2e-5}}, .trials = 400};

static void one_atom(pb_case *c)
{
    pb_case_add_1d(c, "population", 0, 1, 1);
}
static const pb_instance steady = {"one atom, two iterates",
                                   one_atom,
                                   "mkl",
                                   "squared",
                                   .with = {{"n", 20000}, {"T", 2}, {"eta", 1e-4}},
                                   .trials = 64};

/* w = 0 is best on the population, and either sample pulls the run away from it. */
static const pb_instance overfitted = {
    "two labels, fitted on two examples", pb_two_labels, .loss = "squared",
    .with = {{"prob", 0.5}, {"n", 2}, {"T", 64}, {"eta", 0.015}}, .trials = 200};

PB_CLAIM(lei_thm4) = {
    .id = "lei.thm4",
    .title = "Excess risk, convex and smooth",
    .source = "Lei, Liu and Ying (2021), Theorem 4, with the constants of its proof",
    .statement = "For a constant step, every gamma > 0 and every fixed w, the risk of the averaged "
                 "iterate exceeds F(w) by no more than the optimization error and the stability "
                 "allow. The second line takes the best gamma.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_smooth_excess,
    .hypotheses = {PB_CONVEX,
                   PB_SMOOTH,
                   {"small steps", "eta*L <= 1/2"},
                   PB_MODERATE_GAMMA,
                   PB_MODERATE_EXCESS},
    .lines = {{"given", "excess", "(1 + L/gamma)*" A " + L/gamma*F_w + (L + gamma)*" C,
               .when = "gamma > 0", .degenerate = "T == 1", .trivial = "largest"},
              {"best", "excess", BEST(A), .degenerate = "T == 1", .trivial = "largest"}},
    .instances = {&two, &steady, &overfitted},
    .controls = {{"a halved gradient", &small, "best", .subject = &pb_halved_gradient},
                 {"no stability term", &overfitted, "best", .rhs = A},
                 {"no term for the distance to w", &steady, "best", .rhs = BEST(NOISE)},
                 {"no term for the noise of the steps", &steady, "best", .rhs = BEST(START)}},
};
