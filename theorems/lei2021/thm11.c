/* Theorem 11 and its two corollaries: three thresholds for the same quantile. */
#include "theorems/instances/populations.h"
#include "theorems/measure/deviation.h"

static const pb_instance close_atoms = {
    "two draws of two close atoms, delta = 0.999", pb_two_ranks, .loss = "squared",
    .with = {{"prob", 0.5}, {"kappa", 0.01}, {"n", 2}, {"R", 1e-6}, {"delta", 0.999}}};
static const pb_instance wide = {
    "two draws of two atoms, R = 100", pb_two_ranks, .loss = "squared",
    .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 2}, {"R", 100}, {"delta", 0.999}}};

PB_CLAIM(lei_thm11) = {
    .id = "lei.thm11",
    .title = "Uniform convergence of gradients, by the chaos",
    .source = "Lei, Liu and Ying (2021), Theorem 11",
    .statement = "With probability at least 1 - delta, the largest deviation of grad F_S from "
                 "grad F on the ball is bounded through the chaos of the block gradients. The "
                 "chaos enters by its mean over S, here taken under the root.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_deviation,
    .hypotheses = {PB_SMOOTH},
    /* The chaos is never negative, but an estimate of it can be. */
    .lines = {{.lhs = "Dev",
               .rhs = "2*M/sqrt(m) + 2/m*sqrt(n*max(E_U, 0)) + " PB_DEVIATION_TAIL,
               .degenerate = "m == 1 || R == 0",
               .trivial = "2*G"}},
    .instances = {&pb_typical_tail, &pb_far_tail, &pb_no_tail},
    .controls = {{"a rate of 1/n", &pb_typical_tail, .rhs = "rhs/sqrt(n)"},
                 {"differences of M/n in place of 4M/n", &pb_far_tail,
                  .rhs = "rhs - 3/4*" PB_DEVIATION_TAIL},
                 {"no term for the diagonal", &pb_no_tail, .rhs = "rhs - 2*M/sqrt(m)"}},
};

PB_CLAIM(lei_cor12) = {
    .id = "lei.cor12",
    .title = "Uniform convergence of gradients in d dimensions",
    .source = "Lei, Liu and Ying (2021), Corollary 12",
    .statement = "With probability at least 1 - delta, the largest deviation of grad F_S from "
                 "grad F on a ball in d dimensions is of order sqrt((d + ln(1/delta))/n).",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_deviation,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Dev",
               .rhs =
                   "2*M/sqrt(m) + 2/m*sqrt(48*e*n*M*L*R*(ln(2) + d*ln(3*e))) + " PB_DEVIATION_TAIL,
               .degenerate = "m == 1 || R == 0",
               .trivial = "2*G"}},
    .instances = {&pb_typical_tail, &pb_far_tail, &pb_no_tail},
    .controls = {{"a rate of 1/n", &pb_typical_tail, .rhs = "rhs/sqrt(n)"},
                 {"differences of M/n in place of 4M/n", &pb_far_tail,
                  .rhs = "rhs - 3/4*" PB_DEVIATION_TAIL},
                 {"no term for the diagonal", &pb_no_tail, .rhs = "rhs - 2*M/sqrt(m)"}},
};

PB_CLAIM(lei_cor13) = {
    .id = "lei.cor13",
    .title = "Uniform convergence of structured gradients",
    .source = "Lei, Liu and Ying (2021), Corollary 13",
    .statement = "For a loss psi(<w, phi(x, x')>), with probability at least 1 - delta, the "
                 "largest deviation of grad F_S from grad F on the ball is bounded whatever the "
                 "dimension. As in lei.h5, b_psi bounds the derivative of psi at 0.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_deviation,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Dev",
               .rhs = "2*sqrt(n)/m*kappa*(2*L_psi*R*kappa + b_psi) + " PB_DEVIATION_TAIL,
               .degenerate = "R == 0",
               .trivial = "2*G"}},
    .instances = {&pb_typical_tail, &pb_far_tail, &pb_no_tail, &wide},
    .controls = {{"a rate of 1/n", &pb_typical_tail, .rhs = "rhs/sqrt(n)"},
                 {"differences of M/n in place of 4M/n", &pb_far_tail,
                  .rhs = "rhs - 3/4*" PB_DEVIATION_TAIL},
                 {"b_prime in place of b_psi", &close_atoms,
                  .rhs = "2*sqrt(n)/m*kappa*(2*L_psi*R*kappa + b_prime) + " PB_DEVIATION_TAIL},
                 {"no term in R", &wide, .rhs = "2*sqrt(n)/m*kappa*b_psi + " PB_DEVIATION_TAIL},
                 {"no term in b_psi", &pb_no_tail,
                  .rhs = "2*sqrt(n)/m*kappa*2*L_psi*R*kappa + " PB_DEVIATION_TAIL}},
};
