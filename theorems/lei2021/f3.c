#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/small.h"
#include "theorems/measure/minimiser_stability.h"

/* All n points coincide, so every pair has the same phi. One label of S' is -1 and the rest are +1.
 * The ridge and the loss then both slope by G on a pair with unequal labels. */
static void one_dissenter(pb_case *c)
{
    for (size_t i = 0; i < (size_t)pb_case_number(c, "n"); i++) {
        pb_case_add_1d(c, "dataset", 0, 1, 0);
        pb_case_add_1d(c, "dataset2", 0, i == 0 ? -1 : 1, 0);
    }
}

static const pb_instance flip = {"FLIP, n = 4", pb_flip, .loss = "hinge",
                                 .with = {{"n", 4}, {"sigma", 2}}};
static const pb_instance dissenter = {"one label flipped in 100", one_dissenter, "mkl", "hinge",
                                      .with = {{"n", 100}, {"sigma", 6}}};

PB_CLAIM(lei_f3) = {
    .id = "lei.f3",
    .title = "Uniform stability of the regularised minimiser",
    .source = "Lei, Liu and Ying (2021), Lemma F.3",
    .statement = "For f = l + (sigma/2)|w|^2 with l convex and G-Lipschitz, argmin F_S is 8 G^2/(n "
                 "sigma)-uniformly stable for f. The lines for the distance and for l alone are "
                 "sharper, and are derived here. The constant 8 is illegible in our copy, and is "
                 "restored from its use in Lemma F.4.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_minimiser_stability,
    .hypotheses = {PB_CONVEX,
                   PB_LIPSCHITZ,
                   {"losses within double precision", "G^2/sigma < 1e100 && G/sigma < 1e100"}},
    .lines = {{"stability", "f_change", .rhs = "8*G^2/(n*sigma)", .trivial = "2.5*G^2/sigma"},
              {"loss alone", "l_change", .rhs = "4*G^2/(n*sigma)", .trivial = "2*G^2/sigma"},
              {"distance", "distance", .rhs = "4*G/(n*sigma)", .trivial = "2*G/sigma"}},
    .instances = {&dissenter, &flip},
    .controls = {{"the constant of pointwise learning", &flip, "distance", .rhs = "2*G/(n*sigma)"},
                 {"the ridge's share left out", &dissenter, "stability", .rhs = "4*G^2/(n*sigma)"},
                 {"a minimiser that never reads the last row", &flip, "distance",
                  .subject = &pb_last_row_unread}},
};
