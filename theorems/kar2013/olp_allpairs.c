#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/measure/all_pairs.h"

#define ON_BUFFER "(D^2*sqrt(n)/(2*eta) + eta*G^2*(sqrt(n) - 1))/(n - 1)"
#define PRICE "f*(2*C + B*sqrt(2*ln(2*n/delta)))/sqrt(s)"

static void sampled_turn(pb_case *c)
{
    pb_late_turn(c);
    pb_case_set_word(c, "policy", "rsx");
}

static void sampled_start(pb_case *c)
{
    pb_forgotten_start(c);
    pb_case_set_word(c, "policy", "rsx");
}

/* With long steps, h follows whichever example the one slot happens to hold. */
static void misled(pb_case *c)
{
    static const double x[] = {-12, -5, -1, 1, 1}, y[] = {1, -1, -1, 0, -1};
    for (size_t i = 0; i < PB_LENGTH(x); i++)
        pb_case_add_1d(c, "stream", x[i], y[i], 0);
}

static const pb_instance five = {"five examples, overfitting one slot", misled, "ranking", "hinge",
                                 .with = {{"W", 0.0625}, {"s", 1}, {"eta", 1}, {"delta", 0.05}}};
static const pb_instance turn = {
    "LIN, a turn, every path of RS-x", sampled_turn,
    .with = {{"down", 2}, {"idle", 1}, {"up", 2}, {"eta", 1}, {"delta", 0.05}}};
static const pb_instance remembered = {"LIN, a start that RS-x remembers", sampled_start,
                                       .with = {{"s", 4}, {"eta", PB_LIN_STEP}, {"delta", 0.05}},
                                       .trials = 200};
static const pb_instance wide = {"LIN, a start that 64 slots of RS-x remember", sampled_start,
                                 .with = {{"s", 64}, {"eta", PB_LIN_STEP}, {"delta", 0.05}}};
static const pb_instance forgotten = {"LIN, a start that FIFO forgets", pb_forgotten_start,
                                      .with = {{"s", 64}, {"eta", PB_LIN_STEP}, {"delta", 0.05}}};

/* Two thirds of the positives lie at 1, and the rest at -1. If the one slot holds such a one when
 * the negatives come, h goes the wrong way. */
static void unlucky_slot(pb_case *c)
{
    static const double x[] = {1, 1, -1, -1, 0, 0};
    for (size_t i = 0; i < PB_LENGTH(x); i++)
        pb_case_add_1d(c, "stream", x[i], i < 4 ? 1 : -1, 0);
    pb_case_set_vector(c, "repeats", (const double[]){60, 30, 180}, 3);
}
static const pb_instance unlucky = {
    "LIN, 540 examples and one slot", unlucky_slot, "lin",
    .with = {{"W", 0.25}, {"s", 1}, {"eta", 0.177}, {"delta", 0.02}}, .trials = 100};
static const pb_instance whole = {"six examples, and a slot for each", pb_six_examples,
                                  .loss = "hinge",
                                  .with = {{"s", 6}, {"eta", 0.5}, {"delta", 0.05}}};

/* The first line is the sum of the second and of kar.olp.regret. Its ratio is high only where the
 * price is near 0, so the tightness is taken from the other two. */
PB_CLAIM(kar_olp_allpairs) = {
    .id = "kar.olp.allpairs",
    .title = "The all-pairs regret of OLP",
    .source = "Kar et al. (2013), poster, which gives the order sqrt(ln(n)/s)",
    .statement =
        "On a stream fixed in advance, with probability at least 1 - delta over the coins of RS-x "
        "or RS, the regret on all pairs exceeds that on the buffer by a price of order "
        "1/sqrt(s). The constants are ours, and so is the first term, which matters for s > n.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_all_pairs,
    .hypotheses = {PB_CONVEX, {"a uniform buffer", "uniform"}},
    .lines = {{"regret", "regret", ON_BUFFER " + " PRICE, .degenerate = "1", .trivial = "B"},
              {"price", "price", PRICE, .when = "f > 0", .trivial = "2*B*f"},
              {"mean", "mean_price", "2*f*C/sqrt(s)", .when = "f > 0", .trivial = "2*B*f"}},
    .instances = {&five, &turn, &remembered, &unlucky, &whole},
    .controls = {{"FIFO", &forgotten, "mean", .waive = "a uniform buffer"},
                 {"a buffer that keeps only the latest example", &wide, "mean",
                  .subject = &pb_latest_in_every_slot},
                 {"no price for the buffer", &unlucky, "regret", .rhs = ON_BUFFER},
                 {"no regret on the buffer", &whole, "regret", .rhs = PRICE},
                 {"no term in C", &five, "mean", .rhs = "0"}},
};
