#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

/* The runs start on either side of the kink, and the pair that they share moves only one. */
static void astride(pb_case *c)
{
    pb_det(c);
    pb_case_add_1d(c, "dataset", 0, 1, 0);
    pb_case_add_1d(c, "dataset2", 1, 1, 0);
    pb_case_add_1d(c, "dataset2", 0, -1, 0);
    pb_case_add_1d(c, "dataset2", 0, -1, 0);
}

static const pb_instance flip = {"FLIP", pb_flip, .loss = "hinge",
                                 .with = {{"n", 4}, {"t", 2}, {"eta", 0.25}}};
static const pb_instance kink = {"astride the kink", astride, .loss = "hinge",
                                 .with = {{"t", 1}, {"eta", 1}, {"w", 0.999}, {"w2", 1}}};

PB_CLAIM(lei_thm6_step) = {
    .id = "lei.thm6.step",
    .title = "One step of the nonsmooth recursion",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 6",
    .statement = "On every path, r_next^2 <= (1 + p)^hit r^2 + 4 G^2 eta_t^2 (1 + hit/p) for every "
                 "p > 0. The lines take the best p, and compare increments.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_twin_steps,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{"hit", "r_next - r", "2*G*eta_t", .when = "hit"},
              {"miss", "r_next^2 - r^2", "4*G^2*eta_t^2", .when = "!hit", .degenerate = "r == 0"}},
    .instances = {&flip, &kink},
    .controls = {{"a doubled gradient", &flip, "hit", .subject = &pb_doubled_gradient},
                 {"the constant less 0.1%", &flip, "hit", .rhs = "0.999*rhs"},
                 {"a miss taken to be nonexpansive", &kink, "miss", .rhs = "0"}},
};
