#include "theorems/instances/populations.h"
#include "theorems/measure/deviation.h"

/* A rare gradient deviates once by being absent and once by being there, but has a sign only once.
 */
static const pb_instance rare = {"one rare atom", pb_two_ranks, .loss = "squared",
                                 .with = {{"prob", 1e-4}, {"kappa", 1}, {"n", 4}, {"R", 1}}};
static const pb_instance even = {"two equally likely atoms", pb_two_ranks, .loss = "squared",
                                 .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 2}, {"R", 1}}};

PB_CLAIM(lei_h2_sym) = {
    .id = "lei.h2.sym",
    .title = "Symmetrization for the deviation of gradients",
    .source = "Lei, Liu and Ying (2021), proof of Lemma H.2",
    .statement = "In the mean over S, the largest deviation of grad F_S from grad F on the ball is "
                 "at most twice the Rademacher average of m independent block gradients, over m.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_mean_deviation,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "E_Dev", .rhs = "2/m*E_Rad", .degenerate = "R == 0", .trivial = "2*G"}},
    .instances = {&rare, &even},
    .controls = {{"1/n in place of 2/m", &even, .rhs = "E_Rad/n"},
                 {"the bound less 1%", &rare, .rhs = "0.99*rhs"}},
};

PB_CLAIM(lei_h2) = {
    .id = "lei.h2",
    .title = "Uniform convergence of gradients, by Rademacher averages",
    .source = "Lei, Liu and Ying (2021), Lemma H.2 and equation (H.3)",
    .statement = "With probability at least 1 - delta, the largest deviation of grad F_S from "
                 "grad F on the ball exceeds its mean by at most McDiarmid's term. The lemma "
                 "bounds that mean by symmetrization.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_deviation,
    .hypotheses = {PB_SMOOTH},
    .lines = {{"lemma", "Dev", "2/m*E_Rad + " PB_DEVIATION_TAIL, .degenerate = "R == 0",
               .trivial = "2*G"},
              /* As delta nears 1, a constant Dev attains this through E_Dev alone. */
              {"about the mean", "Dev", "E_Dev + " PB_DEVIATION_TAIL,
               .degenerate = "R == 0 || delta > 1/2", .trivial = "2*G"}},
    .instances = {&pb_typical_tail, &pb_far_tail, &pb_no_tail},
    .controls = {{"a rate of 1/n", &pb_typical_tail, "lemma", .rhs = "rhs/sqrt(n)"},
                 {"no term in delta", &pb_far_tail, "lemma", .rhs = "2/m*E_Rad"},
                 {"differences of M/n in place of 4M/n", &pb_far_tail, "about the mean",
                  .rhs = "rhs - 3/4*" PB_DEVIATION_TAIL},
                 {"no Rademacher term", &pb_no_tail, "lemma", .rhs = PB_DEVIATION_TAIL}},
};
