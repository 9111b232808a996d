#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/conformance.h"

/* A positive and a negative example at the same place: their scores tie. */
static void tied(pb_case *c)
{
    pb_det(c);
    pb_case_add_1d(c, "dataset", 1, -1, 0);
}

static const pb_instance edge = {"the edge of the ball", pb_det, .loss = "squared",
                                 .with = {{"w", -1.25}, {"w2", 0.5}}};
static const pb_instance far = {"margins of -800 and 800", pb_det, .loss = "logistic",
                                .with = {{"w", -800}, {"w2", 800}}};
static const pb_instance kink = {"a tie, and a margin on the kink", tied, .loss = "hinge",
                                 .with = {{"w", 1}, {"w2", 0.25}, {"sigma", 0.5}}};

PB_CLAIM(lei_K) = {
    .id = "lei.K",
    .title = "The losses and their constants",
    .source = "Lei, Liu and Ying (2021), section K; the constants, the sigmoid and the smoothed "
              "hinges are ours",
    .statement = "For every task and surrogate, the value, the gradient, the risk and the AUC are "
                 "those of the definition, the gradient matches finite differences, and G, L, B, b "
                 "and b' are bounds.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_conformance,
    .hypotheses = {{"a loss within double precision", "B < 1e100"}},
    .lines = {{"value", "f", "f_defined", .identity = true, .degenerate = "1", .when = "defined"},
              {"gradient", "gradient_error", "0", .when = "defined && !near_kink"},
              {"difference", "slope", "quotient", .identity = true, .degenerate = "1"},
              {"convex", "f + slope", "f2", .when = "convex", .degenerate = "1"},
              {"G", "grad", .rhs = "G"},
              {"L", "change", "L*r", .when = "L < inf"},
              {"B", "f", .rhs = "B"},
              {"b", "f0", .rhs = "b"},
              {"b_prime", "grad0", .rhs = "b_prime"},
              {"risk", "risk", "risk_defined", .identity = true, .degenerate = "1"},
              {"auc", "auc", "auc_defined", .identity = true, .degenerate = "1",
               .when = "ranked_pairs > 0"}},
    .instances = {&edge, &far, &kink},
    .controls = {{"a halved gradient, by the definition", &edge, "gradient",
                  .subject = &pb_halved_gradient},
                 {"a halved gradient, by differences", &edge, "difference",
                  .subject = &pb_halved_gradient},
                 {"G less 0.1%", &edge, "G", .rhs = "0.999*rhs"},
                 {"L less 0.1%", &edge, "L", .rhs = "0.999*rhs"},
                 {"B less 0.1%", &edge, "B", .rhs = "0.999*rhs"},
                 {"b less 0.1%", &edge, "b", .rhs = "0.999*rhs"},
                 {"b' less 0.1%", &edge, "b_prime", .rhs = "0.999*rhs"},
                 {"a risk without its ridge", &kink, "risk", .lhs = "risk - sigma*R^2/2"}},
};
