#include "theorems/instances/small.h"
#include "theorems/measure/chaos.h"

static const pb_instance one = {"one block, a tiny ball", pb_equal_blocks, .loss = "squared",
                                .with = {{"m", 1}, {"kappa", 1}, {"R", 0.001}}};
static const pb_instance wide = {"one block, R = 100", pb_equal_blocks, .loss = "squared",
                                 .with = {{"m", 1}, {"kappa", 1}, {"R", 100}}};
static const pb_instance short_features = {"four blocks of length 0.1", pb_equal_blocks,
                                           .loss = "squared",
                                           .with = {{"m", 4}, {"kappa", 0.1}, {"R", 1}}};
static const pb_instance orthogonal = {"three orthogonal blocks, a tiny ball", pb_orthogonal_blocks,
                                       .loss = "squared", .with = {{"m", 3}, {"R", 0.001}}};

PB_CLAIM(lei_h5) = {
    .id = "lei.h5",
    .title = "The Rademacher average of structured gradients",
    .source = "Lei, Liu and Ying (2021), Lemma H.5, with b' read as b_psi",
    .statement = "For a loss psi(<w, phi(x, x')>), the Rademacher average of the block gradients "
                 "is bounded whatever the dimension. The constant b_psi bounds the derivative of "
                 "psi at 0, as in the lemma's proof.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad",
               .rhs = "sqrt(2)*(2*L_psi*R*kappa + b_psi)*Phi",
               .degenerate = "m == 1 || R == 0",
               .trivial = "m*G"}},
    .instances = {&orthogonal, &one, &wide},
    .controls = {{"no term in R", &wide, .rhs = "sqrt(2)*b_psi*Phi"},
                 {"0.99 in place of sqrt(2)", &one, .rhs = "0.99*rhs/sqrt(2)"},
                 {"no term in b_psi", &orthogonal, .rhs = "sqrt(2)*2*L_psi*R*kappa*Phi"}},
};

PB_CLAIM(lei_h5_sharp) = {
    .id = "lei.h5.sharp",
    .title = "Lemma H.5 by contraction",
    .source = "Derived for Lei, Liu and Ying (2021), Lemma H.5",
    .statement = "Split psi' into its value at 0, to which Jensen's inequality applies, and the "
                 "rest, to which the Ledoux-Talagrand contraction applies. This avoids step (H.9), "
                 "and gives the lemma with smaller constants.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{"fourth powers", "Rad", "b_psi*Phi + sqrt(2*pi)*L_psi*R*Phi_4",
               .degenerate = "m == 1 || R == 0", .trivial = "m*G"},
              {"kappa", "Rad", "(b_psi + sqrt(2*pi)*L_psi*R*kappa)*Phi",
               .degenerate = "m == 1 || R == 0", .trivial = "m*G"}},
    .instances = {&orthogonal, &one, &wide},
    .controls = {{"no term in R", &wide, .rhs = "b_psi*Phi"},
                 {"the bound less 1%", &one, .rhs = "0.99*rhs"}},
};

PB_CLAIM(lei_h10_step) = {
    .id = "lei.h10.step",
    .title = "The Rademacher average through kappa alone",
    .source = "Lei, Liu and Ying (2021), equation (H.10), with b' read as b_psi",
    .statement = "The bound of lei.h5, with every feature as long as kappa allows. As there, b_psi "
                 "bounds the derivative of psi at 0.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad",
               .rhs = "sqrt(n)*kappa*(2*L_psi*R*kappa + b_psi)",
               .degenerate = "m == 1 || R == 0",
               .trivial = "m*G"}},
    .instances = {&orthogonal, &one, &wide},
    .controls = {{"no term in R", &wide, .rhs = "sqrt(n)*kappa*b_psi"},
                 {"b_prime in place of b_psi", &short_features,
                  .rhs = "sqrt(n)*kappa*(2*L_psi*R*kappa + b_prime)"},
                 {"the bound less 30%", &one, .rhs = "0.7*rhs"}},
};

PB_CLAIM(lei_h5_printed) = {
    .id = "lei.h5.printed",
    .title = "Lemma H.5 with the b' of Table A.1",
    .source = "Lei, Liu and Ying (2021), our reading of Lemma H.5 with Table A.1",
    .statement = "The bound of lei.h5, with b' = sup |grad f(0)| as the table defines it.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Rad", .rhs = "sqrt(2)*(2*L_psi*R*kappa + b_prime)*Phi"}},
    .instances = {&short_features},
    .erratum =
        "A clash of notation, which the main text may resolve. Table A.1 has b' = sup |grad "
        "f(0)|, and the proof uses b' for a bound on |psi'(0)|. With the table's meaning "
        "the lemma can fail when kappa < 1: for the squared AUC loss, four blocks with phi = "
        "0.1 and R = 1, the left side is 0.33 and the right side 0.1697.",
    .repair = "Read b' as b_psi, a bound on |psi'(0)|, here and in (H.10) and Corollary 13. That "
              "is lei.h5.",
};
