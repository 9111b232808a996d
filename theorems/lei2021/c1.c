#include "theorems/measure/moments.h"

static const pb_instance signs = {"independent signs",
                                  .with = {{"n", 64}, {"p", 2}, {"prob", 0.5}, {"a", 2}}};
static const pb_instance products = {
    "products of signs", .with = {{"n", 2}, {"p", 2}, {"prob", 0.5}, {"a", 0}, {"b", 4}}};
static const pb_instance ones = {"h_i = 1",
                                 .with = {{"n", 64}, {"p", 2}, {"prob", 0.5}, {"a", 0}, {"c", 1}}};

PB_CLAIM(lei_c1) = {
    .id = "lei.c1",
    .title = "Moments of a weakly dependent sum",
    .source = "Lei, Liu and Ying (2021), Lemma C.1",
    .statement = "Let each h_i have mean 0 over z_i, a mean of at most M in size over the other "
                 "variables, and move by at most beta when one of those changes. Then the L_p norm "
                 "of their sum is bounded.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_dependent_sum,
    .hypotheses = {{"centred", "c == 0"}, PB_MOMENT_HYPOTHESES},
    .lines = {{.lhs = "moment^(1/p)",
               .rhs = "12*sqrt(2)*p*n*beta*ceil(log2(n)) + 4*M*sqrt(p*n)",
               .degenerate = "largest == 0",
               .trivial = "largest"}},
    .instances = {&signs, &products},
    .controls = {{"terms that are not centred", &ones, .waive = "centred"},
                 {"the terms taken as independent", &products, .rhs = "4*M*sqrt(p*n)"},
                 {"no term in M", &signs, .rhs = "rhs - 4*M*sqrt(p*n)"}},
};
