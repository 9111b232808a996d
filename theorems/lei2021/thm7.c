#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/excess.h"
#include "theorems/measure/gap.h"

#define STABILITY "4*G^2*sqrt(2*e*T)*(1 + 2*sqrt(T)/n)*eta"
#define OPTIMIZATION "(G^2*T*eta^2 + W)/(2*T*eta)"

/* The run just reaches the kink. The ratio tends to 1 as T and n/sqrt(T) grow. */
static const pb_instance two = {"TWO, T = 40000",
                                pb_two,
                                "ranking",
                                "hinge",
                                .with = {{"n", 4000}, {"T", 40000}, {"eta", 5e-5}, {"w", 1}},
                                .trials = 16};
static const pb_instance shorter = {"TWO, T = 10000",
                                    pb_two,
                                    "ranking",
                                    "hinge",
                                    .with = {{"n", 2000}, {"T", 10000}, {"eta", 2e-4}, {"w", 1}},
                                    .trials = 200};
static const pb_instance scheduled = {"RND, T = n^2, eta = T^(-3/4)", pb_rnd, .loss = "hinge",
                                      .with = {{"n", 16}, {"T", 256}, {"eta", 1.0 / 64}},
                                      .trials = 64};

/* Half of the samples have one label only, and teach nothing however long the run. */
static const pb_instance unseen = {"TWO, fitted on two examples",
                                   pb_two,
                                   "ranking",
                                   "hinge",
                                   .with = {{"n", 2}, {"T", 256}, {"eta", 0.0625}, {"w", 1}},
                                   .trials = 400};
static const pb_instance creeping = {"TWO, one short step", pb_two, "ranking", "hinge",
                                     .with = {{"n", 2}, {"T", 2}, {"eta", 0.001}, {"w", 1}}};

PB_CLAIM(lei_thm7) = {
    .id = "lei.thm7",
    .title = "Excess risk, convex and nonsmooth",
    .source = "Lei, Liu and Ying (2021), Theorem 7, with the constants of its proof",
    .statement = "For a constant step of any size and every fixed w, the risk of the averaged "
                 "iterate exceeds F(w) by no more than the stability and the optimization error. "
                 "With T = n^2 and eta = T^(-3/4) the bound is O(1/sqrt(n)).",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_excess,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_MODERATE_EXCESS},
    .lines = {{.lhs = "excess",
               .rhs = STABILITY " + " OPTIMIZATION,
               .degenerate = "T == 1",
               .trivial = "largest"}},
    .instances = {&two, &scheduled, &unseen, &creeping},
    .controls = {{"a negated gradient", &shorter, .subject = &pb_negated_gradient},
                 {"no stability term", &unseen, .rhs = OPTIMIZATION},
                 {"no term for the distance to w", &creeping, .rhs = STABILITY " + G^2*eta/2"}},
};

static const pb_instance overshoot = {"TWO, n = 2", pb_two, .loss = "hinge",
                                      .with = {{"n", 2}, {"T", 2}, {"eta", 2}}};

PB_CLAIM(lei_thm7_jensen) = {
    .id = "lei.thm7.jensen",
    .title = "Jensen's inequality for the generalization gap",
    .source = "Lei, Liu and Ying (2021), our reading of a step in the proof of Theorem 7",
    .statement = "The expected gap of the averaged iterate is at most the average of the iterates' "
                 "expected gaps.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_iterate_gaps,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_FINITE_RUN},
    .lines = {{.lhs = "gap", .rhs = "mean_gap"}},
    .instances = {&overshoot},
    .erratum = "Not a printed statement, but our reading of a step that the proof skips; the "
               "theorem stands. The proof bounds the average of the gaps and then uses the gap at "
               "the average, but F - F_S is not convex. For the AUC hinge on the equally likely "
               "atoms (1, +1) and (0, -1), with n = 2, T = 2 and eta = 2, the gap at the average "
               "is 1/16 and the average of the gaps is 1/32.",
    .repair = "Apply Jensen's inequality to F alone, and bound the average of the F_S(w_t) as the "
              "proof of Lemma D.1(a) does. That gives the same bound, lei.thm7.",
};
