#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

static const pb_instance flip = {"FLIP, t = 1000", pb_flip, .loss = "hinge",
                                 .with = {{"n", 4}, {"t", 1000}, {"eta", 1e-4}}, .trials = 4};
static const pb_instance brief = {"FLIP, t = 2", pb_flip, .loss = "hinge",
                                  .with = {{"n", 4}, {"t", 2}, {"eta", 0.25}}};

PB_CLAIM(lei_thm6_path) = {
    .id = "lei.thm6.path",
    .title = "The nonsmooth recursion, unrolled",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 6",
    .statement = "On every path, after K hits, r_next^2 <= 4 G^2 eta^2 (1 + p)^K (step + K/p) for "
                 "every p > 0; the line takes p = 1/K. We add that before the first hit the twin "
                 "runs are one run.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_twin_paths,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{"after", "r_next^2", "4*G^2*eta^2*(1 + 1/K)^K*(step + K^2)", .when = "K > 0",
               .trivial = "(2*G*eta*step)^2"},
              {"before", "r_next", "0", .when = "K == 0"}},
    .instances = {&flip, &brief},
    .controls = {{"a doubled gradient", &flip, "after", .subject = &pb_doubled_gradient},
                 {"uncoupled draws", &brief, "before", .subject = &pb_uncoupled_draws}},
};
