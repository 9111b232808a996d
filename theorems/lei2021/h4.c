#include "theorems/instances/small.h"
#include "theorems/measure/chaos.h"

/* The second feature is too short to count towards the rank of the two. */
static void long_and_short(pb_case *c)
{
    static const double x[4][2] = {{1, 0}, {0, 1e-15}};
    for (size_t i = 0; i < 4; i++)
        pb_case_add_point(c, "dataset", &(pb_point){x[i], NULL, 2, i < 2 ? 1 : -1}, 2, 0);
}

static const pb_instance uneven = {"a long block and a negligible one", long_and_short,
                                   .loss = "logistic", .with = {{"R", 1}}, .trials = 200};
static const pb_instance one = {"one block, a tiny ball", pb_equal_blocks, .loss = "squared",
                                .with = {{"m", 1}, {"kappa", 1}, {"R", 0.001}}};
static const pb_instance four = {"four blocks with a common part", pb_leaning_blocks,
                                 .loss = "squared", .with = {{"m", 4}, {"R", 1}}, .trials = 1000};

PB_CLAIM(lei_h4) = {
    .id = "lei.h4",
    .title = "The comparison of two Gaussian processes",
    .source = "Lei, Liu and Ying (2021), Lemma H.4, as the proof of Lemma H.5 applies it",
    .statement = "Of two centred Gaussian processes, the one with the smaller increments has the "
                 "smaller mean supremum (Sudakov and Fernique). Here the first is sum_i c_i "
                 "<g_i(w), v> on |w| <= R, |v| <= 1, and the second has one term in w and one in "
                 "v. As in lei.h5, we read the proof's b' as b_psi.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_chaos,
    .hypotheses = {PB_SMOOTH},
    .lines = {{.lhs = "Gauss",
               .rhs = "sqrt(2)*kappa*Gauss_psi + sqrt(2)*(b_psi + L_psi*R*kappa)*Gauss_phi",
               .degenerate = "R == 0",
               .trivial = "sqrt(2/pi)*m*G"}},
    .instances = {&one, &four, &uneven},
    .controls = {{"the second process less 30%", &one, .rhs = "0.7*rhs"},
                 {"psi' frozen at w = 0", &four, .rhs = "sqrt(2)*b_psi*Gauss_phi"}},
};
