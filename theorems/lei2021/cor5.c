#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/excess.h"

/* RND with y/2 for its first coordinate, so that w = e_1 has margin 1 on every pair. */
static void separated(pb_case *c)
{
    pb_rnd(c);
    const pb_entry *atoms = pb_case_find(c, "population");
    for (size_t a = 0; atoms && a < atoms->rows; a++)
        pb_entry_row(atoms, a)[0] = *pb_entry_label(atoms, a) / 2;
}

static const pb_instance noisy = {"RND", pb_rnd, .loss = "logistic",
                                  .with = {{"n", 256}, {"rungs", 4}, {"eta", 8}, {"decay", 0.5}},
                                  .trials = 24};
static const pb_instance noisy_short = {
    "RND, two rungs", pb_rnd, .loss = "logistic",
    .with = {{"n", 256}, {"rungs", 2}, {"eta", 8}, {"decay", 0.5}}, .trials = 24};
static const pb_instance noisy_slow = {
    "RND, steps of 1/n", pb_rnd, .loss = "logistic",
    .with = {{"n", 256}, {"rungs", 2}, {"eta", 0.5}, {"decay", 1}}, .trials = 24};

PB_CLAIM(lei_cor5a) = {
    .id = "lei.cor5a",
    .title = "The rate n^(-1/2), convex and smooth",
    .source = "Lei, Liu and Ying (2021), Corollary 5(a)",
    .statement = "With T = n steps of a size of order 1/sqrt(n), the excess risk of the averaged "
                 "iterate is O(1/sqrt(n)). The constant of the step matters: with a small one, a "
                 "correct solver shows this slope only at much larger n, so we ask for steps of at "
                 "least 4/(L sqrt(n)).",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_excess_rate,
    .hypotheses = {PB_CONVEX,
                   PB_SMOOTH,
                   {"small steps", "eta*L <= n^decay/2"},
                   {"steps of 1/sqrt(n)", "decay == 1/2 && eta*L >= 4"}},
    .lines = {{.lhs = "slope", .rhs = "-1/2"}},
    .instances = {&noisy},
    .controls = {{"steps of 1/n", &noisy_slow, .waive = "steps of 1/sqrt(n)"},
                 {"a negated gradient", &noisy_short, .subject = &pb_negated_gradient}},
};

static const pb_instance clean = {"RND, separated", separated, .loss = "squared",
                                  .with = {{"n", 256}, {"rungs", 3}, {"eta", 0.05}, {"decay", 0}},
                                  .trials = 24};
static const pb_instance clean_slow = {
    "RND, separated, steps of 1/n", separated, .loss = "squared",
    .with = {{"n", 256}, {"rungs", 2}, {"eta", 0.05}, {"decay", 1}}, .trials = 24};
static const pb_instance unseparated = {
    "RARE", pb_rare, .loss = "logistic",
    .with = {{"n", 256}, {"rungs", 2}, {"eta", 2}, {"decay", 0}}, .trials = 200};

PB_CLAIM(lei_cor5b) = {
    .id = "lei.cor5b",
    .title = "The rate 1/n at low noise",
    .source = "Lei, Liu and Ying (2021), Corollary 5(b)",
    .statement = "If inf F = O(1/n), then with T = n steps of a constant size the excess risk of "
                 "the averaged iterate is O(1/n).",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_excess_rate,
    .hypotheses = {PB_CONVEX,
                   PB_SMOOTH,
                   {"small steps", "eta*L <= n^decay/2"},
                   {"constant steps", "decay == 0 && eta*L >= 1/4"},
                   {"low noise", "F_star <= 1/top"}},
    .lines = {{.lhs = "slope", .rhs = "-1"}},
    .instances = {&clean},
    .controls = {{"steps of 1/n", &clean_slow, .waive = "constant steps"},
                 {"a noisy population", &unseparated, .waive = "low noise"},
                 {"a solver that never moves", &clean, .subject = &pb_zero_gradient}},
};
