#include "theorems/instances/small.h"
#include "theorems/measure/stable_learner.h"

#define STABILITY "2*e*eps*(1 + 48*sqrt(2)*c_n)*ln(2*e/delta)"
#define RANGE "2*B*ln(2/delta)/(3*m)"
#define VARIANCE "sqrt(2*s0*ln(2/delta)/m)"

static const pb_instance far = {
    "a constant learner, n = 10000", pb_mean_kernel,
    .with = {{"n", 10000}, {"gain", 0}, {"offset", -1}, {"delta", 1e-6}}};
static const pb_instance near = {
    "a constant learner, n = 100", pb_mean_kernel,
    .with = {{"n", 100}, {"gain", 0}, {"offset", -1}, {"delta", 0.05}}};
static const pb_instance lin = {"LIN", pb_mean_kernel,
                                .with = {{"n", 100}, {"gain", -1}, {"delta", 1e-6}}};

/* A kernel that is nearly always 0 has a small variance, but its full range. */
static void both_positive(pb_case *c)
{
    pb_case_set_vector(c, "q", (const double[]){1, 0, 0, 0}, 4);
}
static const pb_instance rare = {
    "a rare pair, n = 2", both_positive,
    .with = {{"n", 2}, {"prob", 0.01}, {"gain", 0}, {"offset", -1}, {"delta", 5e-5}}};

PB_CLAIM(lei_thm2) = {
    .id = "lei.thm2",
    .title = "Generalization with a variance term",
    .source = "Lei, Liu and Ying (2021), Theorem 2",
    .statement = "For a deterministic and eps-uniformly stable A, with probability at least "
                 "1 - delta the gap of A(S) exceeds that of a fixed w by no more than the "
                 "threshold. The paper takes w = w*. SGD is randomised, and is not covered.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_relative_gap,
    .hypotheses = {{"small delta", "delta < 1/e"},
                   {"no overflow", "largest < 1e100 && s0 < inf && delta > 1e-100"}},
    .lines = {{.lhs = "gap",
               .rhs = STABILITY " + " RANGE " + " VARIANCE,
               .degenerate = "largest == 0",
               .trivial = "largest"}},
    .instances = {&far, &near, &lin, &rare},
    .controls = {{"no variance term", &near, .rhs = STABILITY " + " RANGE},
                 {"no stability term", &lin, .rhs = RANGE " + " VARIANCE},
                 {"the threshold less 20%", &far, .rhs = "0.8*rhs"},
                 {"no range term", &rare, .rhs = STABILITY " + " VARIANCE}},
};
