#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/stage.h"

/* Half the rows are (1, 1) and half (0, -1). */
static void two_clusters(pb_case *c)
{
    for (size_t i = 0; i < (size_t)pb_case_number(c, "n"); i += 2)
        pb_det(c);
}

static const pb_instance det = {"DET, far past the kink", pb_det, .loss = "hinge",
                                .with = {{"gamma", 1e4}, {"delta", 0.95}}};
static const pb_instance clusters = {"two clusters, n = 256", two_clusters, .loss = "hinge",
                                     .with = {{"n", 256}, {"gamma", 0.001}, {"delta", 0.5}},
                                     .trials = 100};

PB_CLAIM(lei_f2) = {
    .id = "lei.f2",
    .title = "The accuracy of one stage of localization",
    .source = "Lei, Liu and Ying (2021), Lemma F.2, with a derived constant",
    .statement = "With probability at least 1 - delta, a stage on n examples ends within O(gamma "
                 "sqrt(n ln(1/delta))) of the minimiser of its objective. Here n, gamma and delta "
                 "are the paper's n_i, gamma_i and delta/(2k).",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_stage_accuracy,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ, PB_MODEST_STAGE},
    .lines = {{.lhs = "miss2",
               .rhs = "8*G^2*gamma^2*n^2*(1 + 2*ln(1/delta))/(n + 1)",
               .trivial = "(G*gamma*n)^2"}},
    .instances = {&det, &clusters},
    .controls = {{"a negated gradient", &clusters, .subject = &pb_negated_gradient}},
};
