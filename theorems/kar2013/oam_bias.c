#include "theorems/measure/oam_regret.h"

/* Negatives at e_1 and e_2 in turn, and then positives at the origin. u = (-1, -1) pays nothing. */
static void two_directions(pb_case *c)
{
    static const double x[][2] = {{1, 0}, {0, 1}, {0, 0}};
    for (size_t i = 0; i < 2 + (size_t)pb_case_number(c, "positives"); i++)
        pb_case_add_point(c, "stream",
                          &(pb_point){x[i < 2 ? i : 2], .count = 2, .y = i < 2 ? -1 : 1}, 2, 0);
    pb_case_set_vector(c, "u", (const double[]){-1, -1}, 2);
}

static const pb_instance five = {"two negatives, then three positives", two_directions,
                                 .with = {{"positives", 3}, {"s", 1}, {"c", 0.75}}};
static const pb_instance eight = {
    "four negatives, then four positives", two_directions,
    .with = {{"repeats", 2}, {"positives", 4}, {"s", 1}, {"c", 0.35}}};

PB_CLAIM(kar_oam_bias) = {
    .id = "kar.oam.bias",
    .title = "OAM's buffer loss is no unbiased stand-in for all pairs",
    .source = "Kar et al. (2013), poster, the remark that the regret bound of OAM does not hold",
    .statement = "The regret bound of gradient descent holds for OAM_gra in expectation, with the "
                 "loss on all pairs in place of the rescaled loss on its reservoirs.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_oam_regret,
    .lines = {{.lhs = "loss", .rhs = "loss_u + norm_u^2/c + c/4*energy"}},
    .instances = {&five, &eight},
    .erratum =
        "This refutes our own reconstruction of the argument, and is no erratum of Zhao et al., "
        "whose text we did not have. The reservoir is unbiased for a fixed w, but w depends on it. "
        "With one slot a class, negatives at e_1 and e_2, three positives at 0 and c = 3/4, the "
        "learner never meets one of the negatives, and pays 4.25 against a bound of 4.17.",
    .repair = "Put scaled_loss on the left. For all pairs, add the price of the buffer, as in "
              "kar.olp.allpairs.",
};
