#include "theorems/instances/small.h"
#include "theorems/measure/chaos.h"

static const pb_instance three = {"three equal blocks", pb_equal_blocks, .loss = "squared",
                                  .with = {{"m", 3}, {"kappa", 1}, {"R", 0.001}}};
static const pb_instance many = {"512 equal blocks", pb_equal_blocks, .loss = "squared",
                                 .with = {{"m", 512}, {"kappa", 1}, {"R", 0.001}}};

PB_CLAIM(lei_cor12_chaos) = {
    .id = "lei.cor12.chaos",
    .title = "The chaos of a ball in d dimensions",
    .source = "Lei, Liu and Ying (2021), proof of Corollary 12",
    .statement = "On every sample, the chaos of the block gradients is bounded by the entropy of "
                 "the ball, whatever the number of blocks.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "U",
               .rhs = "48*e*M*L*R*(ln(2) + d*ln(3*e))",
               .degenerate = "m == 1 || R == 0",
               .trivial = "(m - 1)*M^2/2"}},
    .instances = {&three, &many},
    .controls = {{"a chaos without its 1/m", &many, .lhs = "m*U"}},
};
