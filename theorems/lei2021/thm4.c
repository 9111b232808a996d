#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/excess.h"

/* The optimization error, by Lemma D.1(b), and the stability, by Theorem 3. */
#define A "((1/2 + L*eta)*W/(T*eta) + 2*L*eta*F_w)"
#define C "(32*e*L*(1 + 2*T/n)/n*(eta*W + (T + 1)*eta^2*F_w))"

/* The steps are so short that F is nearly linear along the run. */
static const pb_instance two = {"TWO, n = 20000", pb_two, .loss = "squared",
                                .with = {{"n", 20000}, {"T", 2000}, {"eta", 5e-6}}, .trials = 64};
static const pb_instance small = {"TWO, n = 2000", pb_two, .loss = "squared",
                                  .with = {{"n", 2000}, {"T", 500}, {"eta", 2e-5}}, .trials = 400};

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
              {"best", "excess", A " + L*" C " + 2*sqrt(L*(" A " + F_w)*" C ")",
               .degenerate = "T == 1", .trivial = "largest"}},
    .instances = {&two},
    .controls = {{"a halved gradient", &small, "best", .subject = &pb_halved_gradient}},
};
