#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

static const pb_instance flip = {"FLIP", pb_flip, .loss = "squared",
                                 .with = {{"n", 4}, {"t", 2}, {"eta", 0.25}}};

PB_CLAIM(lei_thm3_step) = {
    .id = "lei.thm3.step",
    .title = "One step of the stability recursion",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 3",
    .statement = "A step that misses the replaced position does not part the twin runs. One that "
                 "hits it has r_next^2 <= (1 + p) r^2 + 4 L (1 + 1/p) eta_t^2 (f + f2) for every p "
                 "> 0; the line takes the best p.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_twin_steps,
    .hypotheses = {PB_CONVEX, PB_SMOOTH, {"small steps", "eta*L <= 2"}, PB_MODERATE_RIDGE},
    .lines = {{"hit", "r_next - r", "2*eta_t*sqrt(L*(f + f2))", .when = "hit",
               .trivial = "2*G*eta_t"},
              {"miss", "r_next", "r", .when = "!hit", .degenerate = "change <= r/10"}},
    .instances = {&flip},
    .controls = {{"a doubled gradient", &flip, "hit", .subject = &pb_doubled_gradient},
                 {"the constant less 0.1%", &flip, "hit", .rhs = "0.999*rhs"},
                 {"uncoupled draws", &flip, "miss", .subject = &pb_uncoupled_draws}},
};
