#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/localization_trace.h"

static void five_rows(pb_case *c)
{
    static const double x[][2] = {{1, 0}, {0, 0.25}, {0.25, 0.5}, {-0.5, 0.5}, {0.5, 1}};
    for (size_t i = 0; i < PB_LENGTH(x); i++)
        pb_case_add_point(c, "stage_samples", &(pb_point){x[i], NULL, 2, i % 2 ? -1 : 1}, 2, 0);
}

static const pb_instance walked = {"five rows, two stages", five_rows, .loss = "logistic",
                                   .with = {{"n", 5}, {"gamma", 1}}};
static const pb_instance deep = {"n = 65, four stages", five_rows, .loss = "hinge",
                                 .with = {{"n", 65}, {"gamma", 0.04}}, .trials = 20};

PB_CLAIM(lei_alg2) = {
    .id = "lei.alg2",
    .title = "The solver is iterative localization",
    .source = "Lei, Liu and Ying (2021), Algorithm 2",
    .statement = "On the same pairs, the solver ends where the definition does, and takes at most "
                 "n gradients. The appendix fixes the stages, their objectives, steps and weights. "
                 "That a stage has n_i iterates and starts from the last result is our reading, as "
                 "is k = ceil(log2(n)/2). The law of the pairs is tried by lei.alg1.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_localization_trace,
    .hypotheses = {{"steps that keep rounding small", "gamma*n*(kappa^2 + sigma) <= 32"}},
    .lines = {{"trace", "apart", .rhs = "0"},
              {"gradients", "gradients", .rhs = "n", .degenerate = "1"},
              {"pairs", "equal_rows", .rhs = "0"}},
    .instances = {&walked, &deep},
    .controls = {{"a halved gradient", &walked, "trace", .subject = &pb_halved_gradient},
                 {"i = j allowed", &walked, "pairs", .subject = &pb_equal_rows_allowed}},
};
