#include "theorems/measure/deviation.h"

/* One point goes from above all nine others to below them, so all its gradients turn round. */
static void turned(pb_case *c)
{
    pb_case_add_1d(c, "dataset", 0.5, 1, 0);
    pb_case_add_1d(c, "dataset2", 0.5, -1, 0);
    for (size_t i = 0; i < 9; i++) {
        pb_case_add_1d(c, "dataset", -0.5, 0, 0);
        pb_case_add_1d(c, "dataset2", -0.5, 0, 0);
    }
    pb_case_add_1d(c, "population", 0.5, 1, 0.5);
    pb_case_add_1d(c, "population", -0.5, 0, 0.5);
}

static const pb_instance ten = {"one label of ten turned", turned, "ranking", "squared",
                                .with = {{"R", 1e-4}}};

PB_CLAIM(lei_h2_bdiff) = {
    .id = "lei.h2.bdiff",
    .title = "The deviation of gradients has bounded differences",
    .source = "Lei, Liu and Ying (2021), proof of Lemma H.2",
    .statement = "Replacing one point of S moves grad F_S by at most 4M/n anywhere on the ball, "
                 "and moves its largest deviation from grad F by no more than that.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_deviation_change,
    .hypotheses = {PB_SMOOTH},
    .lines = {{"gradients", "change", "4*M/n", .degenerate = "R == 0", .trivial = "2*G"},
              /* A triangle inequality: it is often attained, which says nothing of 4M/n. */
              {"deviations", "abs(Dev - Dev2)", "change", .when = "quadratic", .degenerate = "1"}},
    .instances = {&ten},
    .controls = {{"2M/n, as for a loss of one example", &ten, "gradients", .rhs = "2*M/n"},
                 {"the bound less 0.1%", &ten, "gradients", .rhs = "0.999*rhs"},
                 {"the change less 0.1%", &ten, "deviations", .rhs = "0.999*rhs"}},
};
