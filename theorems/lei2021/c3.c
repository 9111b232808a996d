#include "theorems/instances/small.h"
#include "theorems/measure/moments.h"
#include "theorems/measure/stable_learner.h"

/* Two rare examples move both A(S) and the U-statistic across their whole range. */
static void coincidence(pb_case *c)
{
    pb_case_set_vector(c, "q", (const double[]){1, -1, -1, -1}, 4);
}

static const pb_instance rare = {"a rare pair, n = 2", coincidence,
                                 .with = {{"n", 2}, {"prob", 0.02}, {"gain", -1}, {"p", 100}}};

/* Here xi is the square of the mean of z. */

static const pb_instance lin_8192 = {"LIN, n = 8192", pb_mean_kernel,
                                     .with = {{"n", 8192}, {"gain", -1}, {"p", 2}}};

/* With n = 2 the bound is the trivial one. This is the tightest case that we know beyond it. */
static const pb_instance four = {"a common pair, n = 4", coincidence,
                                 .with = {{"n", 4}, {"prob", 0.6}, {"gain", -1}, {"p", 2}}};
static const pb_instance high = {"the product of signs, a high moment",
                                 .with = {{"n", 9}, {"gain", 0.3}, {"p", 256}}};

PB_CLAIM(lei_c3) = {
    .id = "lei.c3",
    .title = "Moments of the centred generalization gap",
    .source = "Lei, Liu and Ying (2021), Lemma C.3",
    .statement = "For a deterministic and eps-uniformly stable A, the gap of A(S) on S is close in "
                 "L_p to the mean gap on S of a copy trained on an independent sample. The proof "
                 "passes over odd n, where one example lies in no block; the lemma stands.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_centred_gap,
    .hypotheses = {PB_MOMENT_HYPOTHESES},
    .lines = {{.lhs = "moment^(1/p)",
               .rhs = "4*eps + 96*sqrt(2)*p*eps*c_n",
               .degenerate = "largest == 0",
               .trivial = "largest"}},
    .instances = {&four, &rare, &lin_8192, &high},
    .controls = {{"eps/n in place of eps", &lin_8192, .rhs = "rhs/n"},
                 {"3.5 in place of 4", &rare, .rhs = "rhs - eps/2"},
                 {"no term in p", &high, .rhs = "4*eps"}},
};
