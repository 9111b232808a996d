#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

static const pb_instance flip = {"FLIP, n = 4", pb_flip, .loss = "hinge",
                                 .with = {{"n", 4}, {"t", 1000}, {"eta", 1e-4}}, .trials = 400};
static const pb_instance flip_2 = {"FLIP, n = 2", pb_flip, .loss = "hinge",
                                   .with = {{"n", 2}, {"t", 10}, {"eta", 0.01}}};
static const pb_instance flip_16 = {"FLIP, one step on 16 examples", pb_flip, .loss = "hinge",
                                    .with = {{"n", 16}, {"t", 1}, {"eta", 0.01}}};

PB_CLAIM(lei_thm6_exp) = {
    .id = "lei.thm6.exp",
    .title = "Stability in expectation, nonsmooth",
    .source = "Lei, Liu and Ying (2021), Theorem 6",
    .statement =
        "For fixed neighbours and a constant step of any size, the mean squared distance between "
        "the twin runs is bounded. Our copy reads 4t/n; the proof gives 4t/n^2, which is sharper.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_twin_runs,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{.lhs = "mean_r2",
               .rhs = "4*G^2*e*t*(1 + 4*t/n^2)*eta^2",
               .trivial = "(2*G*eta*t)^2"}},
    .instances = {&flip, &flip_2, &flip_16},
    .controls = {{"a doubled gradient", &flip, .subject = &pb_doubled_gradient},
                 {"no term 4t/n^2", &flip_2, .rhs = "4*G^2*e*t*eta^2"},
                 {"no term 1 beside 4t/n^2", &flip_16, .rhs = "4*G^2*e*t*(4*t/n^2)*eta^2"}},
};
