#include "theorems/instances/small.h"
#include "theorems/measure/chaos.h"

static const pb_instance one = {"one block", pb_equal_blocks, .loss = "squared",
                                .with = {{"m", 1}, {"kappa", 1}, {"R", 1}}};
static const pb_instance four = {"four blocks with a common part", pb_leaning_blocks,
                                 .loss = "squared", .with = {{"m", 4}, {"R", 0.001}},
                                 .trials = 2000};

PB_CLAIM(lei_h9_step) = {
    .id = "lei.h9.step",
    .title = "From signs to normal coefficients",
    .source = "Lei, Liu and Ying (2021), equation (H.9), with the factor sqrt(pi/2) restored",
    .statement = "On every sample, the Rademacher average of the block gradients is at most "
                 "sqrt(pi/2) times their Gaussian average.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad",
               .rhs = "sqrt(pi/2)*Gauss",
               .degenerate = "m == 1 || R == 0",
               .trivial = "m*G"}},
    .instances = {&one, &four},
    .controls = {{"the constant less 0.1%", &one, .rhs = "0.999*rhs"}},
};

PB_CLAIM(lei_h9_step_printed) = {
    .id = "lei.h9.step.printed",
    .title = "Step (H.9) without sqrt(pi/2)",
    .source = "Lei, Liu and Ying (2021), equation (H.9)",
    .statement = "The Rademacher average of the block gradients is at most their Gaussian average.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad", .rhs = "Gauss"}},
    .instances = {&one},
    .erratum = "False as printed, but the lemma that it serves survives. With one block the step "
               "says 1 <= E|c| = 0.798 for a standard normal c.",
    .repair = "Multiply the right side by sqrt(pi/2), as in lei.h9.step. Lemma H.5 keeps its "
              "printed constant by a contraction argument, which gives lei.h5.sharp.",
};
