#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/mean.h"
#include "theorems/instances/small.h"
#include "theorems/measure/stage.h"

static const pb_instance even = {"even labels, n = 2", pb_labels_only, "mkl", "hinge",
                                 .with = {{"p", 0.5}, {"n", 2}, {"gamma", 0.1}}};
static const pb_instance rare = {"a rare label, n = 2", pb_labels_only, "mkl", "hinge",
                                 .with = {{"p", 0.95}, {"n", 2}, {"gamma", 0.1}, {"delta", 0.09}}};
static const pb_instance two_1024 = {"TWO, n = 1024", pb_two, .loss = "hinge",
                                     .with = {{"n", 1024}, {"gamma", 1e-3}}};
static const pb_instance two_huge = {
    "TWO, n = 2e7",  pb_two,
    .loss = "hinge", .with = {{"n", 2e7}, {"gamma", 1e-7}, {"delta", 0.5}},
    .trials = 100,   .sampled = true};

PB_CLAIM(lei_f4_exp) = {
    .id = "lei.f4.exp",
    .title = "The risk of a stage's minimiser, in expectation",
    .source = "Lei, Liu and Ying (2021), proof of Lemma F.4, with a derived constant",
    .statement = "Let H be F plus |. - w|^2/(gamma n). The minimiser of the same objective on a "
                 "sample of n comes within 4 G^2 gamma of min H, in expectation. The second line "
                 "holds the solver's certificate to the definition of H.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_stage_risk,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_MODEST_STAGE},
    .lines = {{"risk", "excess", .rhs = "4*G^2*gamma", .trivial = "G^2*gamma*n"},
              {"certificate", "overclaim", .rhs = "0"}},
    .instances = {&even, &two_1024},
    .controls = {{"the centre returned unchanged", &two_1024, "risk", .lhs = "at_centre"},
                 {"a minimiser that never reads the last row", &two_1024, "risk",
                  .subject = &pb_last_row_unread}},
};

PB_CLAIM(lei_f4) = {
    .id = "lei.f4",
    .title = "The risk of a stage's minimiser, with high probability",
    .source = "Lei, Liu and Ying (2021), Lemma F.4, with derived constants",
    .statement = "Let H be F plus |. - w|^2/(gamma n). With probability at least 1 - delta, the "
                 "minimiser of the same objective on a sample of n comes within O(G^2 gamma ln(n) "
                 "ln(1/delta)) of min H. The constants come from Theorem 2, and are so large that "
                 "the bound says nothing until n is above 10^4.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_stage_tail,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_MODEST_STAGE},
    .lines = {{.lhs = "excess",
               .rhs = "G^2*gamma*(8*e*(1 + 48*sqrt(2)*c_n)*ln(2*e/delta) + "
                      "4*sqrt(n)*ln(2/delta)/(3*m) + sqrt(8*n*ln(2/delta)/m))",
               .trivial = "G^2*gamma*n"}},
    .instances = {&rare, &two_huge},
    .controls = {{"the centre returned unchanged", &two_huge, .lhs = "at_centre"},
                 {"a minimiser that never reads the last row", &two_huge,
                  .subject = &pb_last_row_unread}},
};
