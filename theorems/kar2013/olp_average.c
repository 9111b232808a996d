#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/measure/online_average.h"

static void one_path(pb_case *c)
{
    static const double buffers[] = {1, 1, 2, 1, 2, 3, 3, 2, 3, 5, 2, 5};
    pb_six_examples(c);
    pb_case_set_vector(c, "buffers", buffers, PB_LENGTH(buffers));
}

static void three_examples(pb_case *c)
{
    for (int i = 0; i < 3; i++)
        pb_case_add_1d(c, "stream", 1 - i, i == 1 ? -1 : 1, 0);
}

static const pb_instance three = {"three examples", three_examples, "auc-signed", "hinge",
                                  .with = {{"W", 1}, {"s", 0}, {"eta", 1}}};
static const pb_instance six = {"six examples, one path of RS-x", one_path, .loss = "hinge",
                                .with = {{"s", 3}, {"eta", 0.5}}};
static const pb_instance unbounded = {"six examples, unbounded memory", pb_six_examples,
                                      .loss = "hinge", .with = {{"s", 0}, {"eta", 0.5}}};

PB_CLAIM(kar_olp_average) = {
    .id = "kar.olp.average",
    .title = "OLP returns the average of its hypotheses",
    .source = "Kar et al. (2013), poster, the algorithm OLP, with the mean in place of the sum",
    .statement = "The mean hbar of h_1..h_{n-1} lies in H, and by Jensen's inequality its risk is "
                 "at most the mean of theirs, which is what the conversion bounds control.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_online_average,
    .hypotheses = {PB_CONVEX},
    .lines = {{"risk", "risk", "mean_risk", .degenerate = "n == 2", .trivial = "B"},
              {"member", "from_H", .rhs = "0", .degenerate = "n == 2"},
              {"mean", "from_mean", .rhs = "0", .degenerate = "n == 2"}},
    .instances = {&six, &unbounded},
    .controls = {{"a sum returned for the mean", &six, "risk", .lhs = "risk_of_sum"},
                 {"a running sum that is never updated", &unbounded, "mean",
                  .subject = &pb_online_stale_sum}},
};

PB_CLAIM(kar_olp_average_literal) = {
    .id = "kar.olp.average.literal",
    .title = "OLP's last line, read as a sum",
    .source = "Kar et al. (2013), poster, our literal reading of the algorithm OLP",
    .statement = "The poster has OLP return the sum h_1 + ... + h_{n-1}. For the conversion bounds "
                 "to apply to it, its risk must be at most the mean of the risks of its terms.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_online_average,
    .hypotheses = {PB_CONVEX},
    .lines = {{.lhs = "risk_of_sum", .rhs = "mean_risk"}},
    .instances = {&three, &six},
    .erratum =
        "A missing 1/n, perhaps only in our copy of the poster, read literally; we did not have "
        "the paper. On the stream (1, +1), (0, -1), (-1, +1), with the hinge and W = eta = 1, the "
        "sum has the risk 11/9, against a mean risk of 10/9. AUC ignores scale, and cannot show "
        "it.",
    .repair = "Return the mean, as in kar.olp.average.",
};
