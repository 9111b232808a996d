/* Lemma J.1, and the stability bounds that the proof of Theorem 15 builds on it. */
#include "theorems/instances/cos.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/expanding_twins.h"

static void flip(pb_case *c)
{
    pb_flip(c);
    pb_unit_pair(c);
}

/* A hit sends the runs to opposite ends of the sigmoid, so that Lemma J.1 is attained. */
static const pb_instance leap = {"FLIP, one long step", flip, .loss = "sigmoid",
                                 .with = {{"n", 8}, {"T", 2}, {"t0", 1}, {"beta", 1e-3}}};
static const pb_instance creep = {"FLIP, short steps", flip, .loss = "sigmoid",
                                  .with = {{"n", 3}, {"T", 5}, {"t0", 2}, {"beta", 100}}};
static const pb_instance one_step = {
    "COS, one step", pb_cos_concordant,
    .with = {{"n", 16}, {"T", 2}, {"t0", 1}, {"beta", PB_COS_BETA}}};
static const pb_instance two_steps = {
    "COS, two steps", pb_cos_concordant,
    .with = {{"n", 4}, {"T", 3}, {"t0", 1}, {"beta", PB_COS_BETA}}};
static const pb_instance three = {"COS, three examples", pb_cos_concordant,
                                  .with = {{"n", 3}, {"T", 2}, {"t0", 1}, {"beta", PB_COS_BETA}}};
static const pb_instance mixed = {"COS, half of the pairs concordant", pb_cos_balanced,
                                  .with = {{"n", 64}, {"T", 2}, {"t0", 1}, {"beta", PB_COS_BETA}}};
static const pb_instance late = {"FLIP, two long steps", flip, .loss = "sigmoid",
                                 .with = {{"n", 8}, {"T", 3}, {"t0", 1}, {"beta", 1e-3}}};

PB_CLAIM(lei_j1) = {
    .id = "lei.j1",
    .title = "Stability, given a late first hit",
    .source = "Lei, Liu and Ying (2021), Lemma J.1",
    .statement = "Either one of the first t0 steps draws the replaced example, which is rare, or "
                 "the losses of the twin runs differ by at most G times their distance. The lemma "
                 "allows any steps; these are those of Theorem 15, for any beta. Our copy has both "
                 "B and sup f in the first term, where the proof gives one such factor. We take B "
                 "and G on a ball that the runs cannot leave.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_expansion,
    .hypotheses = {{"few early steps", "t0 <= n"}, PB_FINITE_RUN},
    .lines = {{.lhs = "mean_f", .rhs = "2*B_run*t0/n + G_run*Delta*P_avoid", .trivial = "B_run"}},
    .instances = {&leap, &one_step, &two_steps, &late},
    .controls = {{"the last row never drawn", &three, .subject = &pb_last_row_unused},
                 {"no term for an early hit", &two_steps, .rhs = "G_run*Delta*P_avoid"},
                 {"one chance in n of a hit", &one_step, .rhs = "B_run*t0/n + G_run*Delta*P_avoid"},
                 {"no term for a late hit", &late, .rhs = "2*B_run*t0/n"}},
};

PB_CLAIM(lei_thm15_delta) = {
    .id = "lei.thm15.delta",
    .title = "The distance after a late first hit",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 15",
    .statement = "If the first t0 steps avoid the replaced example, the mean distance between the "
                 "twin runs grows at most as a power of T/t0. The second line is ours: it keeps "
                 "the upper limit of the proof's integral. We take G on a ball that the runs "
                 "cannot leave, which is all that the proof uses.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_expansion,
    .hypotheses = {{"few early steps", "t0 <= min(n, T)"}, PB_EXPANSION_HYPOTHESES},
    .lines = {{"printed", "Delta", "4*G_run/(L*(n - 2))*(T/t0)^alpha", .degenerate = "T <= t0 + 1",
               .trivial = "2*R_run"},
              {"sharper", "Delta", "4*G_run/(L*(n - 2))*((T/t0)^alpha - 1)",
               .degenerate = "T <= t0 + 1", .trivial = "2*R_run"}},
    .instances = {&creep, &two_steps, &mixed},
    .controls = {{"uncoupled draws", &mixed, "printed", .subject = &pb_uncoupled_draws},
                 {"1 in place of 4", &creep, "sharper", .rhs = "rhs/4"}},
};

PB_CLAIM(lei_thm15_stab) = {
    .id = "lei.thm15.stab",
    .title = "Stability with steps of order 1/t, nonconvex",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 15; the constants are ours",
    .statement =
        "The mean difference of the twin runs' losses is of order T^(L/(L + beta))/n. This is "
        "Lemma J.1 with lei.thm15.delta, at the best t0 rather than the case's own.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_expansion,
    .hypotheses = {PB_EXPANSION_HYPOTHESES},
    .lines = {{.lhs = "mean_f", .rhs = PB_EXPANSION_BOUND, .trivial = "B_run"}},
    .instances = {&one_step, &two_steps},
    .controls = {{"uncoupled draws", &mixed, .subject = &pb_uncoupled_draws},
                 {"no term for an early hit", &one_step, .rhs = "rhs - 2*B_run*t_best/n"}},
};
