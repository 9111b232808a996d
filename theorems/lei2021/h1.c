#include "theorems/measure/weighted_heads.h"

static const pb_instance far = {"1024 fair tosses, delta = 1e-6",
                                .with = {{"n", 1024}, {"c", 1}, {"prob", 0.5}, {"delta", 1e-6}}};
static const pb_instance near = {"1024 fair tosses, delta = 0.01",
                                 .with = {{"n", 1024}, {"c", 1}, {"prob", 0.5}, {"delta", 0.01}}};

PB_CLAIM(lei_h1) = {
    .id = "lei.h1",
    .title = "McDiarmid's inequality",
    .source = "Lei, Liu and Ying (2021), Lemma H.1",
    .statement = "If replacing the i-th of its independent arguments moves g by at most c_i, then "
                 "with probability at least 1 - delta, g exceeds its mean by no more than the "
                 "threshold. Here g is a weighted count of heads; lei.h2 tries a supremum.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_weighted_heads,
    .lines = {{.lhs = "above", .rhs = "sqrt(sum_c2*ln(1/delta)/2)"}},
    .instances = {&far, &near},
    .controls = {{"half the deviation", &near, .rhs = "rhs/2"},
                 {"the threshold less 10%", &far, .rhs = "0.9*rhs"}},
};
