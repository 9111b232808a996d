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
    .lines = {{.lhs = "E_Dev", .rhs = "2/m*E_Rad", .trivial = "2*G"}},
    .instances = {&rare, &even},
    .controls = {{"1/n in place of 2/m", &even, .rhs = "E_Rad/n"},
                 {"the bound less 1%", &rare, .rhs = "0.99*rhs"}},
};

static const pb_instance rank8 = {"RANK8, n = 256", pb_rank8, .loss = "squared",
                                  .with = {{"n", 256}, {"R", 0.001}, {"delta", 0.05}},
                                  .trials = 2000};
/* Here grad F(0) = 0 and |grad F_S(0)| = M, whatever S is. */
static const pb_instance two = {"two draws of two labels, delta = 0.999", pb_two_labels,
                                .loss = "squared",
                                .with = {{"prob", 0.5}, {"n", 2}, {"R", 1e-8}, {"delta", 0.999}}};
static const pb_instance far = {
    "16 draws of two atoms, delta = 1e-6", pb_two_ranks, .loss = "squared",
    .with = {{"prob", 0.1}, {"kappa", 1}, {"n", 16}, {"R", 0.001}, {"delta", 1e-6}}};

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
    .lines = {{"lemma", "Dev", "2/m*E_Rad + " PB_DEVIATION_TAIL, .trivial = "2*G"},
              {"about the mean", "Dev", "E_Dev + " PB_DEVIATION_TAIL, .trivial = "2*G"}},
    .instances = {&rank8, &two, &far},
    .controls = {{"a rate of 1/n", &rank8, "lemma", .rhs = "rhs/sqrt(n)"},
                 {"no term in delta", &far, "lemma", .rhs = "2/m*E_Rad"},
                 {"the step less 10%", &two, "about the mean", .rhs = "0.9*rhs"}},
};
