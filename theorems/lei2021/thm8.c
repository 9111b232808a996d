#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/localization_rate.h"

static const pb_instance rnd = {"RND, n = 256 to 16384", pb_rnd, .loss = "hinge",
                                .with = {{"n", 256}, {"rungs", 4}, {"delta", 0.25}}, .trials = 24};
static const pb_instance brief = {"RND, n = 256 and 1024", pb_rnd, .loss = "hinge",
                                  .with = {{"n", 256}, {"rungs", 2}, {"delta", 0.25}},
                                  .trials = 24};

PB_CLAIM(lei_thm8) = {
    .id = "lei.thm8",
    .title = "Excess risk of iterative localization",
    .source = "Lei, Liu and Ying (2021), Theorem 8",
    .statement = "With gamma = |w*|/sqrt(n), the excess risk is O(1/sqrt(n)) up to logarithms, for "
                 "which the slope of -0.4 leaves room. The explicit bound is ours, from lei.f2 "
                 "and lei.f4, and is far above the risk of w = 0 at any size that can be run.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_localization_rate,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{"rate", "slope", .rhs = "-0.4"},
              {"explicit", "tail", .rhs = "bound", .trivial = "B"}},
    .instances = {&rnd},
    .controls = {{"a negated gradient", &brief, "rate", .subject = &pb_negated_gradient}},
};
