#include "theorems/instances/mean.h"
#include "theorems/measure/strongly_convex.h"

static const pb_instance exact = {"MEAN, A(S) = w_S", pb_mean, .with = {{"p", 0.5}, {"n", 64}}};
static const pb_instance contrary = {
    "MEAN, nearly all +1, A(S) = -1", pb_mean,
    .with = {{"p", 0.999}, {"n", 16384}, {"stretch", -1}, {"shift", -1}}};

PB_CLAIM(lei_thm10) = {
    .id = "lei.thm10",
    .title = "Excess risk of any learner, strongly convex and Lipschitz",
    .source = "Lei, Liu and Ying (2021), Theorem 10",
    .statement = "The excess risk of any learner A is at most 8 G^2/(n mu) plus a multiple of the "
                 "root of its optimization error. No loss is both strongly convex and Lipschitz on "
                 "the whole space, so G is taken on a ball that holds w_S and A(S).",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_near_minimiser,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_LIPSCHITZ, PB_MODEST_PROBLEM},
    .lines = {{.lhs = "excess", .rhs = PB_THM10_TERM " + G*sqrt(2*opt/mu)", .trivial = "B"}},
    .instances = {&exact, &contrary},
    .controls = {{"no optimization error", &contrary, .rhs = PB_THM10_TERM},
                 {"a bound that falls as 1/n^2", &exact, .rhs = "rhs/n"},
                 {"no term 8 G^2/(n mu)", &exact, .rhs = "G*sqrt(2*opt/mu)"}},
};
