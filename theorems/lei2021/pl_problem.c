#include "theorems/instances/cos.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/measure/cos_problem.h"

/* At the far end of W the risk is concave, and the bounds on f and on F_S - min F_S are attained.
 */
static const pb_instance far_end = {"every pair concordant, w = -a", pb_cos_concordant,
                                    .with = {{"n", 3}, {"w", -PB_COS_A}, {"w2", -0.7}}};
static const pb_instance near_end = {"every pair concordant, w = 0.7", pb_cos_concordant,
                                     .with = {{"n", 3}, {"w", 0.7}, {"w2", PB_COS_A}}};
static const pb_instance summit = {"the summit of F_S, outside W", pb_cos_concordant,
                                   .with = {{"n", 3}, {"w", 4}, {"w2", 0}}};

PB_CLAIM(lei_pl_problem) = {
    .id = "lei.pl.problem",
    .title = "COS meets the hypotheses of Theorem 15",
    .source = "Ours, for Lei, Liu and Ying (2021), Theorem 15",
    .statement = "Let f(w; z, z') = 1 - cos(w - a sign((x - x')(y - y'))) with a = 0.9. On W = "
                 "[-a, a], which SGD cannot leave, f is bounded, Lipschitz and smooth, and every "
                 "F_S is gradient-dominated with beta = cos(a)^2, though it need not be convex.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_cos_problem,
    .hypotheses = {{"within W", "max(abs(w), abs(w2)) <= a"}},
    .lines = {{"dominated", "F - F_min", "F_slope^2/(2*beta)", .trivial = "B"},
              /* Only a check on F_min, which would ease the line above if it were too high. */
              {"minimum", "F_slope^2/(2*L)", "F - F_min", .degenerate = "1"},
              {"invariant", "next", .rhs = "a"},
              {"bounded", "f", .rhs = "B"},
              {"Lipschitz", "slope", .rhs = "G"},
              {"smooth", "change", .rhs = "L*abs(w - w2)"}},
    .instances = {&far_end, &near_end},
    .controls = {{"beta plus 0.1%", &far_end, "dominated", .rhs = "rhs/1.001"},
                 {"a point outside W", &summit, "dominated", .waive = "within W"},
                 {"a doubled gradient", &near_end, "invariant", .subject = &pb_doubled_gradient}},
};
