#include "theorems/instances/small.h"
#include "theorems/measure/finite_class.h"

/* No margin passes 1, so the hinge is linear and loses nothing. */
static const pb_instance linear = {"two atoms, short of the kink", pb_two, "auc-signed", "hinge",
                                   .with = {{"m", 3}, {"w1", -0.5}, {"w2", 0.25}}};
static const pb_instance steep = {"two atoms, the squared loss", pb_two, "ranking", "squared",
                                  .with = {{"m", 2}, {"w1", -2}, {"w2", -1.875}}};

PB_CLAIM(kar_rad_contract) = {
    .id = "kar.rad.contract",
    .title = "From the scores to the losses",
    .source = "Ledoux and Talagrand's contraction, in the setting of Kar et al. (2013)",
    .statement = "If the loss is a Lipschitz function of the score times a factor from the labels, "
                 "its Rademacher average is at most Lip Y times that of the scores: for every head "
                 "and tails, and hence on average.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_contraction,
    .lines = {{"mean", "R_loss", "Lip*Y*R_score", .degenerate = "R_score == 0", .trivial = "B"},
              {"pointwise", "Rc_loss", "Lip*Y*Rc_score", .degenerate = "R_score == 0",
               .trivial = "B"}},
    .instances = {&linear, &steep},
    .controls = {{"Y = 1 for the factor y - y'", &linear, "mean", .rhs = "Lip*R_score"},
                 {"the bound less 0.1%", &linear, "mean", .rhs = "0.999*rhs"},
                 {"Lip taken at w = 0", &steep, "mean", .rhs = "b_psi*Y*R_score"}},
};
