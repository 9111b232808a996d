#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/instances/memo.h"
#include "theorems/measure/conversion.h"

#define DEVIATION "B*sqrt(ln(n/delta)/(n - 1))"

static const pb_instance memo = {"MEMO(2^20), n = 10000", pb_memo,
                                 .with = {{"N", 1 << 20}, {"n", 10000}, {"s", 0}, {"delta", 0.05}},
                                 .trials = 100};
static const pb_instance short_memo = {
    "MEMO(2^16), n = 1000", pb_memo,
    .with = {{"N", 1 << 16}, {"n", 1000}, {"s", 0}, {"delta", 0.05}}, .trials = 16};
static const pb_instance crowded = {"MEMO(4096), n = 8000", pb_memo,
                                    .with = {{"N", 4096}, {"n", 8000}, {"s", 0}, {"delta", 0.25}},
                                    .trials = 17};
static const pb_instance olp = {
    "OLP on LIN(1, 0), n = 48", pb_lin,
    .with = {{"g", 0}, {"n", 48}, {"s", 0}, {"eta", PB_LIN_STEP}, {"delta", 0.05}}, .trials = 100};
static const pb_instance unlucky = {"OLP on MEAN, the least likely stream of 14", pb_unlucky_mean,
                                    .with = {{"n", 14}, {"s", 1}}};

PB_CLAIM(kar_umm_gap) = {
    .id = "kar.umm.gap",
    .title = "Risks against losses, unbounded memory",
    .source = "Kar et al. (2013), supplement, Lemma 1",
    .statement =
        "For any learner whose h_{t-1} has not seen z_t, with probability at least "
        "1 - delta, its mean risk exceeds its mean loss on all pairs by no more than this.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_all_pairs_conversion,
    .lines =
        {{.lhs = "gap", .rhs = "2*Rad + 3*" DEVIATION, .degenerate = "n == 2", .trivial = "B"}},
    .instances = {&memo, &crowded, &olp, &pb_unlucky_stream},
    .controls = {{"no factor 2", &short_memo, .rhs = "rhs - Rad"},
                 {"no term in delta", &pb_unlucky_stream, .rhs = "2*Rad"},
                 {"a learner that leaves H", &pb_long_steps, .subject = &pb_online_unprojected}},
};

PB_CLAIM(kar_umm_risk) = {
    .id = "kar.umm.risk",
    .title = "Online-to-batch conversion, unbounded memory",
    .source = "Kar et al. (2013), poster; the constants are from a summary of Theorem 3",
    .statement = "For any learner whose h_{t-1} has not seen z_t, with probability at least "
                 "1 - delta, the mean excess risk exceeds the mean all-pairs regret by no more "
                 "than this. By kar.bmm.risk, the 4 could be 2.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_all_pairs_conversion,
    .lines =
        {{.lhs = "risk", .rhs = "4*Rad + 6*" DEVIATION, .degenerate = "n == 2", .trivial = "2*B"}},
    .instances = {&memo, &crowded, &olp, &unlucky},
    .controls = {{"no Rademacher term", &short_memo, .rhs = "6*" DEVIATION},
                 {"no term in delta", &unlucky, .rhs = "4*Rad"},
                 {"a learner that leaves H", &pb_long_steps, .subject = &pb_online_unprojected}},
};

/* With so large a step, h_t is the best answer to z_t. */
static void leaping(pb_case *c)
{
    pb_coin_toss(c);
    pb_case_set_word(c, "policy", "fifo");
}

static const pb_instance leaps = {"OLP with huge steps, on labels that x does not predict", leaping,
                                  .with = {{"n", 65000}, {"s", 4}, {"eta", 1e4}, {"delta", 0.01}},
                                  .trials = 8};

PB_CLAIM(kar_umm_risk_literal) = {
    .id = "kar.umm.risk.literal",
    .title = "The conversion, with the regret of h_t at step t",
    .source =
        "Kar et al. (2013), poster, our literal reading of the definition of the all-pairs regret",
    .statement = "The bound of kar.umm.risk, where the regret charges h_t for the loss of step t. "
                 "Only that definition is printed on the poster; the constants are second-hand.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_all_pairs_conversion,
    .lines = {{.lhs = "literal", .rhs = "4*Rad + 6*" DEVIATION}},
    .instances = {&leaps},
    .erratum =
        "A misprinted index, read literally: the poster's own model has h_{t-1} pay at step t, and "
        "we did not have the paper. h_t has seen z_t. On three atoms where every h has the same "
        "risk, OLP with huge steps has the excess risk 0 and a 'regret' of -0.23, while at "
        "n = 65000 the other terms add up to 0.22. They fall to 0 as n grows, so no other "
        "constants would help.",
    .repair = "Sum the losses of h_{t-1} over t = 2..n, as in kar.umm.risk.",
};
