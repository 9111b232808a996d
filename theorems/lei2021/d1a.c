#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/comparison.h"
#include "theorems/quantities/run_bounds.h"

#define BOUND "(G^2*sum_eta2 + w_norm^2)/(2*sum_eta)"

/* The run walks straight to w and arrives at its last step, so the bound is attained. */
static const pb_instance det = {"DET", pb_det, .loss = "hinge",
                                .with = {{"t", 8}, {"eta", 0.0625}, {"w", 0.5}}};
static const pb_instance four = {"four points, the hardest comparator", pb_four_points,
                                 .loss = "logistic", .with = {{"t", 3}, {"eta", 0.1}}};

PB_CLAIM(lei_d1a) = {
    .id = "lei.d1a",
    .title = "Optimization error, convex and Lipschitz",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(a)",
    .statement = "On a fixed sample, the step-weighted average of the iterates does nearly as well "
                 "as any fixed w. The second line is ours: it averages the risks instead, and "
                 "gives the first by Jensen's inequality.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_comparison,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_FINITE_RUN},
    .lines = {{"average", "excess", BOUND, .degenerate = "t == 1", .trivial = "G*(R_run + w_norm)"},
              {"iterates", "regret/sum_eta", BOUND, .degenerate = "t == 1",
               .trivial = "G*(R_run + w_norm)"}},
    .instances = {&det, &four},
    .controls = {{"a halved gradient", &det, "average", .subject = &pb_halved_gradient},
                 {"a negated gradient", &det, "iterates", .subject = &pb_negated_gradient},
                 {"the bound less 0.1%", &det, .rhs = "0.999*rhs"},
                 {"no term for the steps", &det, "average", .rhs = "w_norm^2/(2*sum_eta)"},
                 {"no term for the distance to w", &det, "average",
                  .rhs = "G^2*sum_eta2/(2*sum_eta)"}},
};
