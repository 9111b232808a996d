#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/instances/memo.h"
#include "theorems/measure/conversion.h"

#define GAP(Rad, u) "2*" Rad " + B*sqrt(ln(n/delta)/2)*(" u " + 1/sqrt(n - 1))"
#define RISK(Rad, u) "2*" Rad " + B*sqrt(2*ln(2*n/delta))*(" u " + 1/sqrt(n - 1))"

static const pb_instance memo = {"MEMO(2^20), FIFO, s = 1024, n = 4000", pb_memo,
                                 .with = {{"N", 1 << 20}, {"n", 4000}, {"s", 1024}, {"delta", 0.5}},
                                 .trials = 8};
static const pb_instance long_memo = {
    "MEMO(2^20), FIFO, s = 1024, n = 10000", pb_memo,
    .with = {{"N", 1 << 20}, {"n", 10000}, {"s", 1024}, {"delta", 0.25}}, .trials = 17,
    .effort = PB_STANDARD};
static const pb_instance short_memo = {
    "MEMO(2^16), FIFO, s = 256, n = 1000", pb_memo,
    .with = {{"N", 1 << 16}, {"n", 1000}, {"s", 256}, {"delta", 0.05}}, .trials = 12};
static const pb_instance crowded = {"MEMO(512), FIFO, s = 512, n = 2000", pb_memo,
                                    .with = {{"N", 512}, {"n", 2000}, {"s", 512}, {"delta", 0.5}},
                                    .trials = 8};
static const pb_instance few_values = {"MEMO(4), FIFO, s = 256, n = 2000", pb_memo,
                                       .with = {{"N", 4}, {"n", 2000}, {"s", 256}, {"delta", 0.05}},
                                       .trials = 12};
static const pb_instance olp = {
    "OLP on MEMO(3), RS-x", pb_memo_atoms,
    .with = {{"N", 3}, {"n", 64}, {"s", 4}, {"eta", 1}, {"delta", 0.05}}, .trials = 100};

PB_CLAIM(kar_bmm_gap) = {
    .id = "kar.bmm.gap",
    .title = "Risks against losses, bounded memory",
    .source = "Kar et al. (2013), poster, which gives the order 1/sqrt(s)",
    .statement =
        "For any learner and any stream-oblivious buffer, with probability at least 1 - delta, the "
        "mean risk exceeds the mean loss on the buffer by no more than this. The constants are "
        "ours. u is about 1/sqrt(s) only if the buffer seldom repeats an item.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_buffer_conversion,
    .lines = {{.lhs = "gap", .rhs = GAP("Rad", "u"), .degenerate = "n == 2", .trivial = "B"}},
    .instances = {&memo, &long_memo, &crowded, &olp, &pb_unlucky_stream},
    .controls = {{"no factor 2", &short_memo, .rhs = "rhs - Rad"},
                 {"s copies of the latest example, counted as s examples", &few_values,
                  .rhs = GAP("C*u_distinct", "u_distinct"), .subject = &pb_latest_in_every_slot},
                 {"no term in delta", &pb_unlucky_stream, .rhs = "2*Rad"},
                 {"a learner that leaves H", &pb_long_steps, .subject = &pb_online_unprojected}},
};

PB_CLAIM(kar_bmm_risk) = {
    .id = "kar.bmm.risk",
    .title = "Online-to-batch conversion, bounded memory",
    .source = "Kar et al. (2013), poster, which gives the order 1/sqrt(s)",
    .statement = "For any learner and any stream-oblivious buffer, with probability at least "
                 "1 - delta, the mean excess risk exceeds the mean regret on the buffer by no more "
                 "than this. The constants are ours.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_buffer_conversion,
    .lines = {{.lhs = "risk", .rhs = RISK("Rad", "u"), .degenerate = "n == 2", .trivial = "2*B"}},
    .instances = {&memo, &long_memo, &crowded, &olp, &pb_unlucky_stream},
    .controls = {{"no Rademacher term", &short_memo, .rhs = RISK("0", "u")},
                 {"s copies of the latest example, counted as s examples", &few_values,
                  .rhs = RISK("C*u_distinct", "u_distinct"), .subject = &pb_latest_in_every_slot},
                 {"no term in delta", &pb_unlucky_stream, .rhs = "2*Rad"},
                 {"a learner that leaves H", &pb_long_steps, .subject = &pb_online_unprojected}},
};
