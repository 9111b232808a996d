#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/twins.h"

/* Lemma F.1's bound on the number of hits, whose mean is 2t/n. */
#define HITS "(2*t/n + ln(1/delta) + sqrt(4*t*ln(1/delta)/n))"

static const pb_instance flip_4 = {"FLIP, n = 4", pb_flip, .loss = "hinge",
                                   .with = {{"n", 4}, {"t", 1000}, {"eta", 1e-4}, {"delta", 0.05}},
                                   .trials = 120};
static const pb_instance flip_2 = {"FLIP, n = 2", pb_flip, .loss = "hinge",
                                   .with = {{"n", 2}, {"t", 10000}, {"eta", 1e-5}, {"delta", 0.5}},
                                   .trials = 12};
static const pb_instance brief = {"FLIP, n = 2, six steps", pb_flip, .loss = "hinge",
                                  .with = {{"n", 2}, {"t", 6}, {"eta", 0.01}, {"delta", 0.5}}};

enum {
    DIRECTIONS = 256
};

/* Every other row is a positive at e_k + 1e-4 e_0, for each k >= 1 in turn, and the rest are
 * negatives at 0. One long step along e_0 puts all their pairs past the kink. A hit undoes that on
 * S' alone, whose run then takes one step along each e_k. So the misses part the runs by
 * sqrt(DIRECTIONS) steps. */
static void fan(pb_case *c)
{
    const size_t n = (size_t)pb_case_number(c, "n");
    for (size_t twin = 0; twin < 2; twin++) {
        const pb_entry *S = pb_case_shape(c, twin ? "dataset2" : "dataset", n, DIRECTIONS + 3);
        if (!S)
            return;
        pb_entry_row(S, 0)[0] = twin ? -0.1 : 0.1;
        *pb_entry_label(S, 0) = 2;
        for (size_t i = 1; i < n; i += 2) {
            pb_entry_row(S, i)[0] = 1e-4;
            pb_entry_row(S, i)[1 + i / 2 % DIRECTIONS] = 1;
            *pb_entry_label(S, i) = 1;
        }
    }
}
static const pb_instance wide = {"256 directions that only one run takes",
                                 fan,
                                 "ranking",
                                 "hinge",
                                 .with = {{"n", 4096}, {"t", 2048}, {"eta", 1e9}, {"delta", 0.25}},
                                 .trials = 360,
                                 .effort = PB_STANDARD};

PB_CLAIM(lei_thm6_hp) = {
    .id = "lei.thm6.hp",
    .title = "Stability with high probability, nonsmooth",
    .source = "Lei, Liu and Ying (2021), Theorem 6",
    .statement = "For fixed neighbours and a constant step of any size, the squared distance "
                 "between the twin runs is within the threshold with probability at least "
                 "1 - delta. This is for one replaced position, not for all of them at once.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_twin_tails,
    .hypotheses = {PB_CONVEX, PB_LIPSCHITZ},
    .lines = {{.lhs = "r2", .rhs = "4*G^2*eta^2*e*(t + " HITS "^2)", .trivial = "(2*G*eta*t)^2"}},
    .instances = {&flip_4, &flip_2, &brief},
    .controls = {{"a doubled gradient", &flip_4, .subject = &pb_doubled_gradient},
                 {"no factor e, and the mean number of hits", &flip_4,
                  .rhs = "4*G^2*eta^2*(t + (2*t/n)^2)"},
                 {"no term for the hits", &brief, .rhs = "4*G^2*eta^2*e*t"},
                 {"no term t for the misses", &wide, .rhs = "4*G^2*eta^2*e*" HITS "^2"}},
};
