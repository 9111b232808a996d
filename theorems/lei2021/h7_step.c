#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/two_weights.h"

static const pb_instance steep = {"50 equal blocks, where their gradients are longest",
                                  pb_equal_blocks, .loss = "squared",
                                  .with = {{"m", 50}, {"kappa", 1}, {"w", -1}, {"w2", -1 + 1e-6}}};

PB_CLAIM(lei_h7_step) = {
    .id = "lei.h7.step",
    .title = "The chaos kernel is Lipschitz in w",
    .source = "Lei, Liu and Ying (2021), equation (H.7)",
    .statement = "On the ball, the inner products of the block gradients move at most in "
                 "proportion to w. So a cover of the ball gives a cover of the kernels.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_two_weights,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Q",
               .rhs = "n*(n - 1)*(L*M*apart)^2",
               .degenerate = "m == 1 || apart == 0",
               .trivial = "2*m*(m - 1)*G^4"}},
    .instances = {&steep},
    .controls = {{"a doubled gradient", &steep, .subject = &pb_doubled_gradient},
                 {"m in place of n", &steep, .rhs = "m*(m - 1)*(L*M*apart)^2"}},
};

PB_CLAIM(lei_h7_sharp) = {
    .id = "lei.h7.sharp",
    .title = "Step (H.7) with its best constant",
    .source = "Derived from Lei, Liu and Ying (2021), the line before equation (H.7)",
    .statement = "The bound of lei.h7.step with 2 m (m - 1) in place of n (n - 1). For odd n, the "
                 "covering numbers in the proof of Corollary 12 follow from this form, and not "
                 "quite from the printed one.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_two_weights,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Q",
               .rhs = "2*m*(m - 1)*(L*M*apart)^2",
               .degenerate = "m == 1 || apart == 0",
               .trivial = "2*m*(m - 1)*G^4"}},
    .instances = {&steep},
    .controls = {{"a doubled gradient", &steep, .subject = &pb_doubled_gradient},
                 {"the bound less 0.1%", &steep, .rhs = "0.999*rhs"}},
};
