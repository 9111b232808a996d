#include "theorems/instances/populations.h"
#include "theorems/measure/stationarity.h"
#include "theorems/quantities/run_bounds.h"

/* A sample that splits 1 to 7 has grad F_S = grad F/2, and short steps keep both constant. */
static const pb_instance half = {
    "eight draws of two atoms, short steps", pb_two_ranks, .loss = "sigmoid",
    .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 8}, {"T", 4}, {"eta", 0.01}}, .trials = 1000};
static const pb_instance overtrained = {
    "SIG16, eight points, 256 steps", pb_sig16, .loss = "sigmoid",
    .with = {{"n", 8}, {"T", 256}, {"eta", 0.0625}}, .trials = 16};

PB_CLAIM(lei_i1_step) = {
    .id = "lei.i1.step",
    .title = "From empirical to population gradients along a run",
    .source = "Lei, Liu and Ying (2021), the display that leads to (I.1)",
    .statement = "On every run, the mean squared gradient of F is bounded by that of F_S and the "
                 "largest deviation between the two at an iterate.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_stationarity,
    .hypotheses = {PB_FINITE_RUN},
    .lines = {{.lhs = "A_T", .rhs = "2*deviation^2 + 2*A_S", .trivial = "G_run^2"}},
    .instances = {&half, &overtrained},
    .controls = {{"no term for the deviation", &overtrained, .rhs = "2*A_S"},
                 {"the bound less 0.1%", &half, .rhs = "0.999*rhs"}},
};
