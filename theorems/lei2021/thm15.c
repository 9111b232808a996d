#include "theorems/instances/cos.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/populations.h"
#include "theorems/instances/small.h"
#include "theorems/measure/dominance.h"
#include "theorems/measure/expanding_twins.h"

#define OPTIMIZATION "L*G_run^2/(2*beta^2*T)"

static const pb_instance det = {"DET, a strong ridge", pb_det, .loss = "squared",
                                .with = {{"sigma", 1e4}, {"T", 2}}};
static const pb_instance sample = {"COS, half of the pairs concordant", pb_cos_balanced,
                                   .with = {{"n", 4}, {"T", 64}}, .trials = 4000};

PB_CLAIM(lei_thm15_opt) = {
    .id = "lei.thm15.opt",
    .title = "The optimization error in Theorem 15",
    .source = "Lei, Liu and Ying (2021), rate (D.8) as Theorem 15 uses it; the constant is ours",
    .statement = "If F_S is gradient-dominated, the mean optimization error of the last iterate is "
                 "of order 1/(T beta^2). This is lei.d1e with bounded gradients, since the first "
                 "error is at most G^2/(2 beta), and beta <= L.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_dominated_error,
    .hypotheses = {PB_DOMINATED, PB_SMOOTH, PB_FINITE_RUN},
    .lines = {{.lhs = "error", .rhs = OPTIMIZATION, .trivial = "B_run"}},
    .instances = {&det, &sample},
    .controls = {{"a step that never decays", &sample, .subject = &pb_frozen_step}},
};

static const pb_instance population = {"COS, Kendall's tau 0", pb_cos_population,
                                       .with = {{"n", 1024}, {"T", 24}}, .trials = 600};
static const pb_instance larger = {"COS, Kendall's tau 0, n = 8192", pb_cos_population,
                                   .with = {{"n", 8192}, {"T", 64}}, .trials = 100};
static const pb_instance three = {
    "three draws of two close atoms, a long run", pb_two_ranks, .loss = "huber",
    .with = {{"prob", 0.5}, {"kappa", 0.1}, {"sigma", 1}, {"n", 3}, {"T", 256}}, .trials = 400};
static const pb_instance one_step = {"COS, Kendall's tau 0, one step", pb_cos_population,
                                     .with = {{"n", 1024}, {"T", 2}}, .trials = 200};

PB_CLAIM(lei_thm15) = {
    .id = "lei.thm15",
    .title = "Excess risk, gradient-dominated",
    .source = "Lei, Liu and Ying (2021), Theorem 15; the constants are ours",
    .statement = "The excess risk of the last iterate is of order T^(L/(L + beta))/n + 1/(T "
                 "beta^2): twice the stability bound, as a pair needs two replacements, plus the "
                 "optimization error. On all of R^d only a constant F_S is Lipschitz, smooth and "
                 "gradient-dominated, so we ask for these on a ball that the run cannot leave. The "
                 "main text, which we did not have, may restrict the domain as well.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_dominated_excess,
    .hypotheses = {PB_DOMINATED, PB_EXPANSION_HYPOTHESES},
    .lines = {{.lhs = "excess",
               .rhs = "2*" PB_EXPANSION_BOUND " + " OPTIMIZATION,
               .trivial = "B_run"}},
    .instances = {&population, &three, &one_step},
    .controls = {{"a negated gradient", &population, .subject = &pb_negated_gradient},
                 {"a step that never decays", &larger, .subject = &pb_frozen_step},
                 {"no stability term", &three, .rhs = OPTIMIZATION},
                 {"no optimization error", &one_step, .rhs = "2*" PB_EXPANSION_BOUND}},
};
