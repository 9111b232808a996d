#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/instances/memo.h"
#include "theorems/measure/conversion.h"

#define Q "2*rho^2*v/sigma"
#define OLP_REGRET "G^2*(1 + ln(n - 1))/(2*sigma*(n - 1))"

static const pb_instance unbounded = {"LIN(1, 0) with a ridge, n = 5", pb_lin,
                                      .with = {{"g", 0}, {"sigma", 16}, {"n", 5}}};
static const pb_instance one_slot = {"LIN(1, 0) with a ridge, one slot", pb_lin,
                                     .with = {{"g", 0}, {"sigma", 16}, {"n", 4}, {"s", 1}}};

static const pb_instance memo = {"MEMO(4) with a ridge, n = 5", pb_memo_atoms,
                                 .with = {{"N", 4}, {"sigma", 8}, {"n", 5}}};
static const pb_instance memo_buffer = {"MEMO(4) with a ridge, one slot", pb_memo_atoms,
                                        .with = {{"N", 4}, {"sigma", 8}, {"n", 4}, {"s", 1}}};
static const pb_instance stiff = {"LIN(1, 0) with a strong ridge, n = 64", pb_lin,
                                  .with = {{"g", 0}, {"sigma", 1000}, {"n", 64}, {"s", 4}},
                                  .trials = 64};

PB_CLAIM(kar_sc_umm) = {
    .id = "kar.sc.umm",
    .title = "Strongly convex conversion, unbounded memory",
    .source = "Kar et al. (2013), poster, which gives a tail of order (C_d ln n)^2/n",
    .statement =
        "Our form in expectation: the excess risk exceeds the regret by a cross term, and so is at "
        "most twice the regret plus O(ln(n)/n). With the regret of OLP-SC the whole is of that "
        "order. A run's own regret cannot have the coefficient 1 without the cross term.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_strong_conversion,
    .hypotheses = {PB_CONVEX},
    .lines = {{"cross term", "gap", "2*sqrt(" Q "*max(excess, 0))", .degenerate = "n == 2",
               .trivial = "B"},
              {"twice the regret", "excess", "2*regret + 4*" Q, .degenerate = "n == 2",
               .trivial = "B"},
              {"rate", "excess", "(G^2 + 8*rho^2)*(1 + ln(n - 1))/(sigma*(n - 1))",
               .degenerate = "n == 2", .trivial = "B"}},
    .instances = {&memo, &unbounded},
    .controls = {{"no cross term", &unbounded, "cross term", .rhs = "0"},
                 {"no term beside the regret", &memo, "twice the regret", .rhs = "2*regret"},
                 {"the steps 1/sqrt(t)", &stiff, "rate", .subject = &pb_online_sqrt_steps},
                 {"no regret, for a learner with those steps", &stiff, "twice the regret",
                  .rhs = "4*" Q, .subject = &pb_online_sqrt_steps}},
};

PB_CLAIM(kar_sc_bmm) = {
    .id = "kar.sc.bmm",
    .title = "Strongly convex conversion, bounded memory",
    .source = "Kar et al. (2013), poster, which gives a tail of order C_d^2 ln(n)/s",
    .statement = "Our form in expectation, for any stream-oblivious buffer: the excess risk "
                 "exceeds the regret on the buffer by a cross term, and so is at most twice that "
                 "regret plus O(v). v is about 1/s if the buffer seldom repeats an item.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_strong_buffer_conversion,
    .hypotheses = {PB_CONVEX},
    .lines = {{"cross term", "gap", "2*sqrt(" Q "*max(excess, 0))", .degenerate = "n == 2",
               .trivial = "B"},
              {"twice the regret", "excess", "2*regret + 4*" Q, .degenerate = "n == 2",
               .trivial = "B"},
              {"rate", "excess", "2*" OLP_REGRET " + 4*" Q, .degenerate = "n == 2",
               .trivial = "B"}},
    .instances = {&memo_buffer, &one_slot},
    .controls = {{"no cross term", &one_slot, "cross term", .rhs = "0"},
                 {"no term beside the regret", &memo_buffer, "twice the regret", .rhs = "2*regret"},
                 {"the steps 1/sqrt(t)", &stiff, "rate", .subject = &pb_online_sqrt_steps},
                 {"no regret, for a learner with those steps", &stiff, "twice the regret",
                  .rhs = "4*" Q, .subject = &pb_online_sqrt_steps}},
};
