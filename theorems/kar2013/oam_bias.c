#include "theorems/measure/oam_regret.h"

static void one_feature(pb_case *c)
{
    for (size_t i = 0; i < 5; i++)
        pb_case_add_1d(c, "stream", i == 0, i < 2 ? -1 : 1, 0);
}

/* Negatives at e_1 and e_2 in turn, and then positives at the origin. u = (-1, -1) pays nothing. */
static void two_directions(pb_case *c)
{
    static const double x[][2] = {{1, 0}, {0, 1}, {0, 0}, {0, 0}};
    for (size_t i = 0; i < PB_LENGTH(x); i++)
        pb_case_add_point(c, "stream", &(pb_point){x[i], .count = 2, .y = i < 2 ? -1 : 1}, 2, 0);
    pb_case_set_vector(c, "repeats", (const double[]){2, 2}, 2);
    pb_case_set_vector(c, "u", (const double[]){-1, -1}, 2);
}

static const pb_instance five = {"two negatives, then three positives", one_feature,
                                 .with = {{"s", 1}, {"c", 1}, {"u", -1}}};
static const pb_instance eight = {"negatives in two directions, then positives", two_directions,
                                  .with = {{"s", 1}, {"c", 0.35}}};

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
        "Take one slot a class, c = 1, u = -1, negatives at 1 and 0, and then three positives at "
        "0. The learner never meets one of the negatives, and pays 5 against a bound of 4.5.",
    .repair = "Put scaled_loss on the left. For all pairs, add the price of the buffer, as in "
              "kar.olp.allpairs.",
};
