#include "theorems/instances/small.h"
#include "theorems/measure/chaos.h"

static const pb_instance orthogonal = {"two orthogonal blocks", pb_orthogonal_blocks,
                                       .loss = "squared", .with = {{"m", 2}, {"R", 0.001}}};
static const pb_instance leaning = {"eight blocks with a common part", pb_leaning_blocks,
                                    .loss = "logistic", .with = {{"m", 8}, {"R", 100}}};

PB_CLAIM(lei_h4_step) = {
    .id = "lei.h4.step",
    .title = "From Rademacher average to chaos",
    .source = "Lei, Liu and Ying (2021), equation (H.4)",
    .statement = "On every sample, the Rademacher average of the block gradients is bounded "
                 "through their chaos.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad^2",
               .rhs = "m*M^2 + n*U",
               .degenerate = "m == 1 || R == 0",
               .trivial = "(m*G)^2"}},
    .instances = {&orthogonal, &leaning},
    .controls = {{"no chaos term", &leaning, .rhs = "m*G^2"},
                 {"the bound less 1%", &orthogonal, .rhs = "0.99*rhs"}},
};
