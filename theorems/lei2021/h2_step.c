#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/two_weights.h"

static const pb_instance against = {"w against the feature", pb_equal_blocks, .loss = "squared",
                                    .with = {{"m", 1}, {"kappa", 1.5}, {"w", -1.2}, {"w2", 0}}};

PB_CLAIM(lei_h2_step) = {
    .id = "lei.h2.step",
    .title = "Gradients on a ball",
    .source = "Lei, Liu and Ying (2021), equation (H.2)",
    .statement = "On the ball |w| <= R, the gradient of a smooth loss is at most M = L R + b'.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_two_weights,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "grad", .rhs = "M", .degenerate = "R == 0"}},
    .instances = {&against},
    .controls = {{"b_prime in place of M", &against, .rhs = "b_prime"},
                 {"a doubled gradient", &against, .subject = &pb_doubled_gradient},
                 {"the bound less 0.1%", &against, .rhs = "0.999*rhs"}},
};
