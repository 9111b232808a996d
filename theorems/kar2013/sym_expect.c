#include "theorems/measure/finite_class.h"

/* N equally likely atoms. Both hypotheses are 0, so that only the memory is left to choose. */
static void strangers(pb_case *c)
{
    const size_t N = (size_t)pb_case_number(c, "N");
    for (size_t a = 0; a < N; a++)
        pb_case_add_1d(c, "population", (double)a, a == 0 ? -1 : 1, 1 / (double)N);
    pb_case_set(c, "memory", 100);
    pb_case_set(c, "w1", 0);
    pb_case_set(c, "w2", 0);
}

static const pb_instance few = {"memorizing 2 of 24 atoms", strangers, .loss = "hinge",
                                .with = {{"N", 24}, {"m", 2}}};
static const pb_instance one = {"memorizing 1 of 128 atoms", strangers, .loss = "hinge",
                                .with = {{"N", 128}, {"m", 1}}};
static const pb_instance many = {"memorizing 1 of 512 atoms", strangers, .loss = "hinge",
                                 .with = {{"N", 512}, {"m", 1}}, .effort = PB_STANDARD};

PB_CLAIM(kar_sym_expect) = {
    .id = "kar.sym.expect",
    .title = "Symmetrization of expectations",
    .source = "Kar et al. (2013), poster, which gives the method; the inequality is our reading",
    .statement = "Averaging over the head first leaves a mean of m independent terms. Its largest "
                 "deviation from the risk is at most twice the Rademacher average of the losses, "
                 "in expectation.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_symmetrization,
    .hypotheses = {{"a memory within double precision", "memory < 1e100"}},
    .lines = {{.lhs = "deviation",
               .rhs = "2*R_loss",
               .degenerate = "R_loss == 0",
               .trivial = "B + memory"}},
    .instances = {&few, &one, &many},
    .controls = {{"no factor 2", &few, .rhs = "R_loss"},
                 {"the bound less 1%", &one, .rhs = "0.99*rhs"}},
};
