#include <math.h>

#include "theorems/instances/cos.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/expanding_twins.h"

/* The sigmoid is steepest at 0, so every hit parts the runs by the full 2 G eta. */
static const pb_instance flip = {"FLIP", pb_flip, .loss = "sigmoid",
                                 .with = {{"n", 8}, {"eta", 1}}};
/* On either side of the summit of F_S, every miss stretches r by nearly 1 + L eta. */
static const pb_instance summit = {
    "COS, astride the summit", pb_cos_concordant,
    .with = {{"n", 48}, {"eta", 0.5}, {"w", PB_COS_A + M_PI - 0.3}, {"w2", PB_COS_A + M_PI + 0.3}}};

PB_CLAIM(lei_j1_step) = {
    .id = "lei.j1.step",
    .title = "One step of the stability recursion, nonconvex",
    .source = "Lei, Liu and Ying (2021), inequality (J.1)",
    .statement = "On average over its pair, a step takes the distance r between twin runs to at "
                 "most (1 - 2/n)(1 + L eta) r + (2/n)(r + 2 G eta). The line takes r from both "
                 "sides, and compares increments.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_expansion_step,
    .hypotheses = {PB_LIPSCHITZ,
                   PB_SMOOTH,
                   {"a step within double precision", "max(R, eta) < 1e100"}},
    .lines = {{.lhs = "growth", .rhs = "(1 - 2/n)*L*eta*r + 4*G*eta/n", .trivial = "2*G*eta"}},
    .instances = {&flip, &summit},
    .controls = {{"a doubled gradient", &summit, .subject = &pb_doubled_gradient},
                 {"one chance in n of a hit", &flip, .rhs = "(1 - 1/n)*L*eta*r + 2*G*eta/n"},
                 {"no factor 1 + L eta", &summit, .rhs = "4*G*eta/n"}},
};
