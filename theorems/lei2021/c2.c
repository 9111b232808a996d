#include "theorems/measure/moments.h"

/* X is 1 with a probability just above delta, and else 0. */
static void bernoulli(pb_case *c)
{
    const double prob = 1.0001 * pb_case_number(c, "delta");
    pb_case_set_vector(c, "x", (const double[]){0, 1}, 2);
    pb_case_set(c, "odds", prob / (1 - prob));
}

static const pb_instance far = {"a coin, delta = 1e-6", bernoulli, .with = {{"delta", 1e-6}}};
static const pb_instance near = {"a coin, delta = 0.1", bernoulli, .with = {{"delta", 0.1}}};

PB_CLAIM(lei_c2) = {
    .id = "lei.c2",
    .title = "From moments to tails",
    .source = "Lei, Liu and Ying (2021), Lemma C.2",
    .statement = "If |X|_p <= a sqrt(p) + b p for every p >= 2, then |X| is within the threshold "
                 "with probability at least 1 - delta.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_moment_growth,
    .hypotheses = {{"small delta", "delta < 1/e"},
                   {"no overflow", "largest < 1e100 && delta > 1e-100"}},
    .lines = {{.lhs = "X",
               .rhs = "e*(a*sqrt(ln(e/delta)) + b*ln(e/delta))",
               .degenerate = "largest == 0",
               .trivial = "largest"}},
    .instances = {&far, &near},
    .controls = {{"no leading e", &near, .rhs = "rhs/e"},
                 {"the threshold less 10%", &far, .rhs = "0.9*rhs"}},
};
