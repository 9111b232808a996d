#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/populations.h"
#include "theorems/instances/small.h"
#include "theorems/measure/stability.h"
#include "theorems/quantities/run_bounds.h"

static const pb_instance rare_3 = {"RARE, n = 3", pb_rare, .loss = "squared",
                                   .with = {{"n", 3}, {"t", 1}, {"eta", 0.5}}};
static const pb_instance rare_8 = {"RARE, n = 8", pb_rare, .loss = "squared",
                                   .with = {{"n", 8}, {"t", 1}, {"eta", 0.5}}};
static const pb_instance rare_200 = {"RARE, n = 200", pb_rare, .loss = "squared",
                                     .with = {{"n", 200}, {"t", 1}, {"eta", 0.01}},
                                     .trials = 16000};
static const pb_instance passes = {"two labels, four passes over two examples", pb_two_labels,
                                   .loss = "squared",
                                   .with = {{"prob", 0.5}, {"n", 2}, {"t", 8}, {"eta", 1e-4}}};
static const pb_instance one_step = {
    "two labels, one step on 32 examples", pb_two_labels, .loss = "squared",
    .with = {{"prob", 0.5}, {"n", 32}, {"t", 1}, {"eta", 0.01}}, .trials = 4000};

PB_CLAIM(lei_thm3_mean) = {
    .id = "lei.thm3.mean",
    .title = "The stability recursion in the mean",
    .source = "Lei, Liu and Ying (2021), proof of Theorem 3",
    .statement = "With b_t = 16 L eta_t^2 F_t/n, a_next <= (1 + 2p/n) a_t + (1 + 1/p) b_t for "
                 "every p > 0. The line takes the best p, and compares increments.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_stability,
    .hypotheses = {PB_CONVEX, PB_SMOOTH, {"small steps", "eta*L <= 2"}, PB_FINITE_RUN},
    .lines = {{.lhs = "growth",
               .rhs = "16*L*eta_t^2*F_t/n + 8*eta_t*sqrt(2*L*F_t*a_t)/n",
               .trivial = "4*R_run^2"}},
    .instances = {&rare_3, &passes},
    .controls = {{"a doubled gradient", &rare_3, .subject = &pb_doubled_gradient},
                 {"no cross term", &passes, .rhs = "16*L*eta_t^2*F_t/n"}},
};

PB_CLAIM(lei_thm3) = {
    .id = "lei.thm3",
    .title = "On-average stability, convex and smooth",
    .source = "Lei, Liu and Ying (2021), Theorem 3",
    .statement = "The mean squared distance between the runs on S and on S with one example "
                 "replaced is bounded by the empirical risks along the run.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_stability,
    .hypotheses = {PB_CONVEX, PB_SMOOTH, {"small steps", "eta*L <= 2"}, PB_FINITE_RUN},
    .lines = {{.lhs = "a_next",
               .rhs = "16*e*L*(1 + 2*t/n)/n*sum_eta2_F",
               .trivial = "(2*b_prime*eta*t)^2"}},
    .instances = {&rare_3, &rare_8, &passes, &one_step},
    .controls = {{"uncoupled draws", &rare_200, .subject = &pb_uncoupled_draws},
                 {"2 in place of 16", &rare_8, .rhs = "rhs/8"},
                 {"no term 2t/n", &passes, .rhs = "16*e*L/n*sum_eta2_F"},
                 {"no term 1 beside 2t/n", &one_step, .rhs = "16*e*L*(2*t/n)/n*sum_eta2_F"}},
};
