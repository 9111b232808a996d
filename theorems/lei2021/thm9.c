#include "theorems/instances/mean.h"
#include "theorems/measure/strongly_convex.h"

static const pb_instance exact = {"MEAN, A(S) = w_S", pb_mean, .with = {{"p", 0.5}, {"n", 64}}};
static const pb_instance stretched = {"MEAN, A(S) = 33 w_S", pb_mean,
                                      .with = {{"p", 0.5}, {"n", 16384}, {"stretch", 32}}};
static const pb_instance large = {"MEAN, A(S) = w_S, n = 1024", pb_mean,
                                  .with = {{"p", 0.5}, {"n", 1024}}};

PB_CLAIM(lei_thm9) = {
    .id = "lei.thm9",
    .title = "Excess risk of any learner, strongly convex and smooth",
    .source = "Lei, Liu and Ying (2021), Theorem 9",
    .statement =
        "The excess risk of any learner A is at most a term of order 1/(n mu) plus 2L/mu times its "
        "optimization error. Nothing constrains w, so grad F(w*) = 0, as the proof needs.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_near_minimiser,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_SMOOTH, PB_ENOUGH_EXAMPLES, PB_MODEST_PROBLEM},
    .lines = {{.lhs = "excess", .rhs = PB_THM9_TERM " + 2*L/mu*opt", .trivial = "B"}},
    .instances = {&exact, &stretched, &large},
    .controls = {{"no optimization error", &stretched, .rhs = PB_THM9_TERM},
                 {"half the bound", &stretched, .rhs = "rhs/2"},
                 {"no term 1/(n mu)", &large, .rhs = "rhs - 128*L/(n*mu)*F_S_min"}},
};
