#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/mean.h"
#include "theorems/measure/strongly_convex.h"

static const pb_instance mean_2 = {"MEAN, n = 2", pb_mean, .with = {{"p", 0.5}, {"n", 2}}};
static const pb_instance mean_8 = {"MEAN, n = 8", pb_mean, .with = {{"p", 0.5}, {"n", 8}}};
static const pb_instance mean_1024 = {"MEAN, n = 1024", pb_mean, .with = {{"p", 0.5}, {"n", 1024}}};
static const pb_instance mean_16384 = {"MEAN, n = 16384", pb_mean,
                                       .with = {{"p", 0.5}, {"n", 16384}}};

PB_CLAIM(lei_g1) = {
    .id = "lei.g1",
    .title = "Generalization of the minimiser, strongly convex and smooth",
    .source = "Lei, Liu and Ying (2021), Lemma G.1, quoted from earlier work",
    .statement = "The expected gap between the risk and the empirical risk of A(S) = argmin F_S is "
                 "at most a multiple, of order L/(n mu), of that empirical risk.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_minimiser_risk,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_SMOOTH, PB_ENOUGH_EXAMPLES, PB_MODEST_PROBLEM},
    .lines = {{.lhs = "excess",
               .rhs = "(1024*L^2/(n*mu)^2 + 64*L/(n*mu))*F_S_min",
               .degenerate = "F_S_min == 0",
               .trivial = "B"}},
    .instances = {&mean_8, &mean_16384},
    .controls = {{"too few examples", &mean_2, .waive = "enough examples"},
                 {"no term 64 L/(n mu)", &mean_1024, .rhs = "1024*L^2/(n*mu)^2*F_S_min"},
                 {"a minimiser that never reads the last row", &mean_1024,
                  .subject = &pb_last_row_unread}},
};
