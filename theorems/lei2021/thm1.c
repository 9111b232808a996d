#include "theorems/instances/mean.h"
#include "theorems/instances/small.h"
#include "theorems/measure/gap.h"

static const pb_instance rare = {"RARE", pb_rare, .loss = "squared",
                                 .with = {{"n", 3}, {"t", 2}, {"eta", 0.25}}};

PB_CLAIM(lei_thm1a) = {
    .id = "lei.thm1a",
    .title = "The gap is the stability of the loss",
    .source = "Lei, Liu and Ying (2021), Theorem 1(a), in the form of (B.1)",
    .statement =
        "For any loss and any algorithm, the expected gap equals the mean change in the "
        "loss on a pair when both of its examples are replaced. So it is at most eps under "
        "on-average stability, and 2 eps under uniform stability. No solver can fail "
        "this: it tests how gaps and stabilities are measured.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_loss_stability,
    .hypotheses = {PB_FINITE_RUN},
    .lines = {{.lhs = "gap", .rhs = "eps", .identity = true, .degenerate = "eps == 0"}},
    .instances = {&rare},
    .controls = {{"only one example of the pair replaced", &rare, .rhs = "eps_i"}},
};

/* One step on two examples gives A(S) = eta mean(z). */
static const pb_instance mean = {
    "MEAN", pb_mean, .with = {{"p", 0.5}, {"n", 2}, {"t", 1}, {"eta", 0.001}, {"gamma", 1}}};
static const pb_instance fitted = {"MEAN, a step that fits the sample", pb_mean,
                                   .with = {{"p", 0.5}, {"n", 2}, {"t", 1}, {"eta", 1}}};
static const pb_instance large_gamma = {
    "MEAN, a large gamma", pb_mean,
    .with = {{"p", 0.5}, {"n", 2}, {"t", 1}, {"eta", 0.001}, {"gamma", 1e4}}};

PB_CLAIM(lei_thm1b) = {
    .id = "lei.thm1b",
    .title = "The stability of the argument bounds the gap",
    .source = "Lei, Liu and Ying (2021), Theorem 1(b)",
    .statement =
        "For a smooth loss, any algorithm and every gamma > 0, the expected gap is bounded "
        "by the on-average argument stability and the training risk. The second line "
        "takes the best gamma.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_argument_stability,
    .hypotheses = {PB_SMOOTH, PB_MODERATE_GAMMA, PB_FINITE_RUN},
    .lines = {{"given", "gap", "2*(L + gamma)*eps2 + L/gamma*EFS", .when = "gamma > 0",
               .degenerate = "eps2 == 0", .trivial = "B_run"},
              {"best", "gap", "2*L*eps2 + 2*sqrt(2*L*eps2*EFS)", .degenerate = "eps2 == 0",
               .trivial = "B_run"}},
    .instances = {&mean, &fitted, &large_gamma},
    .controls = {{"no term L/gamma", &mean, "given", .rhs = "2*(L + gamma)*eps2"},
                 {"the bound less 51%", &mean, "best", .rhs = "0.49*rhs"},
                 {"no term 2 gamma eps2", &large_gamma, "given", .rhs = "2*L*eps2 + L/gamma*EFS"},
                 {"no term 2 L eps2", &fitted, "best", .rhs = "rhs - 2*L*eps2"}},
};
