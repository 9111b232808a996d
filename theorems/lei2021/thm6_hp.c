#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

/* Lemma F.1's bound on the number of hits, whose mean is 2t/n. */
#define HITS "(2*t/n + ln(1/delta) + sqrt(4*t*ln(1/delta)/n))"

static const pb_instance flip_4 = {"FLIP, n = 4", pb_flip, .loss = "hinge",
                                   .with = {{"n", 4}, {"t", 1000}, {"eta", 1e-4}, {"delta", 0.05}},
                                   .trials = 120};
static const pb_instance flip_2 = {"FLIP, n = 2", pb_flip, .loss = "hinge",
                                   .with = {{"n", 2}, {"t", 10000}, {"eta", 1e-5}, {"delta", 0.5}},
                                   .trials = 12};

PB_CLAIM(lei_thm6_hp) = {
    .id = "lei.thm6.hp",
    .title = "Stability with high probability, nonsmooth",
    .source = "Lei, Liu and Ying (2021), Theorem 6",
    .statement = "For fixed neighbours and a constant step of any size, the squared distance "
                 "between the twin runs is within the threshold with probability at least "
                 "1 - delta. This is for one replaced position, not for all of them at once.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_twin_tails,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{.lhs = "r2", .rhs = "4*G^2*eta^2*e*(t + " HITS "^2)", .trivial = "(2*G*eta*t)^2"}},
    .instances = {&flip_4, &flip_2},
    .controls = {{"a doubled gradient", &flip_4, .subject = &pb_doubled_gradient},
                 {"no factor e, and the mean number of hits", &flip_4,
                  .rhs = "4*G^2*eta^2*(t + (2*t/n)^2)"}},
};
