#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/one_pair.h"
#include "theorems/quantities/constants.h"

static const pb_instance mirror = {"the squared loss at eta = 2/L", pb_unit_pair, .loss = "squared",
                                   .with = {{"w", 0}, {"w2", 0.5}, {"eta", 1}}};
static const pb_instance overshoot = {"the squared loss at eta = 2.1/L", pb_unit_pair,
                                      .loss = "squared",
                                      .with = {{"w", 0}, {"w2", 0.5}, {"eta", 1.05}}};
static const pb_instance concave = {"the sigmoid where it is concave", pb_unit_pair,
                                    .loss = "sigmoid", .with = {{"w", -2}, {"w2", -1}, {"eta", 1}}};

PB_CLAIM(lei_e1) = {
    .id = "lei.e1",
    .title = "A gradient step is nonexpansive",
    .source = "Lei, Liu and Ying (2021), Lemma E.1",
    .statement = "A step on one pair brings no two points further apart.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_step,
    .hypotheses = {PB_CONVEX, PB_SMOOTH, {"small steps", "eta*L <= 2"}, PB_MODERATE_RIDGE},
    .lines = {{.lhs = "r_next", .rhs = "r", .degenerate = "change <= r/10"}},
    .instances = {&mirror},
    .controls = {{"a step of 2.1/L", &overshoot, .waive = "small steps"},
                 {"a loss that is not convex", &concave, .waive = "convex"},
                 {"a negated gradient", &mirror, .subject = &pb_negated_gradient}},
};
