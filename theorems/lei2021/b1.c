#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/one_pair.h"
#include "theorems/quantities/constants.h"

static const pb_instance identity = {"the squared loss, an identity", pb_unit_pair,
                                     .loss = "squared", .with = {{"w", -1}}};
static const pb_instance peak = {"the logistic loss at its peak", pb_unit_pair, .loss = "logistic",
                                 .with = {{"w", -0.9214}}};
static const pb_instance hinge = {"the hinge near its kink", pb_unit_pair, .loss = "hinge",
                                  .with = {{"w", 0.9}}};

PB_CLAIM(lei_b1) = {
    .id = "lei.b1",
    .title = "Self-bounding gradients",
    .source = "Lei, Liu and Ying (2021), Lemma B.1",
    .statement = "The gradient of a smooth nonnegative loss is bounded by its value. Convexity is "
                 "not needed.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_loss,
    .hypotheses = {PB_SMOOTH, PB_MODERATE_RIDGE},
    .lines = {{.lhs = "grad^2", .rhs = "2*L*f", .degenerate = "f == 0"}},
    .instances = {&identity, &peak},
    .controls = {{"the hinge with a pretended L = 1", &hinge, .rhs = "2*f", .waive = "smooth"},
                 {"the constant less 0.1%", &identity, .rhs = "0.999*rhs"},
                 {"a doubled gradient", &peak, .subject = &pb_doubled_gradient}},
};
