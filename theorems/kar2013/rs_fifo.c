#include "theorems/instances/faulty_buffer.h"
#include "theorems/measure/slots.h"

static const pb_instance two = {"two slots, four items", .with = {{"s", 2}, {"t", 5}}};
static const pb_instance three = {"three slots, five items", .with = {{"s", 3}, {"t", 6}}};
static const pb_instance four = {"four slots, eight items", .with = {{"s", 4}, {"t", 9}}};
static const pb_instance filling = {"four slots, three items", .with = {{"s", 4}, {"t", 4}}};
static const pb_instance sampled = {"two slots, six items, sampled", .with = {{"s", 2}, {"t", 7}},
                                    .trials = 20000, .sampled = true};
static const pb_instance long_run = {"twelve slots, 100 items, sampled",
                                     .with = {{"s", 12}, {"t", 101}}, .trials = 200,
                                     .sampled = true};

PB_CLAIM(kar_rs_law) = {
    .id = "kar.rs.law",
    .title = "Reservoir sampling keeps a uniform subset",
    .source = "Vitter (1985), Algorithm R, as used in Kar et al. (2013), poster",
    .statement = "As a set, B_t is uniform on the subsets of min(s, t - 1) of the items so far. "
                 "Its slots are not uniform: each of the first s items can only be in its own, and "
                 "the later ones share the rest in any order.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_LAW,
    .measure = &pb_measure_slots,
    .lines = {{"set", "tv_rs", .rhs = "0", .degenerate = "t <= s + 1"},
              {"slots", "tv_rs_slots", .rhs = "0", .degenerate = "t <= s + 1"}},
    .instances = {&two, &four, &filling, &sampled},
    .controls = {{"acceptance s/(t + 1)", &two, "set", .subject = &pb_shy_reservoir},
                 {"acceptance s/(t + 1), sampled", &sampled, "set", .subject = &pb_shy_reservoir},
                 {"evicting the slots in turn", &two, "set", .subject = &pb_evicts_in_turn},
                 {"always replacing", &two, "set", .subject = &pb_always_replacing},
                 {"the fill phase one short", &two, "set", .subject = &pb_short_fill}},
};

PB_CLAIM(kar_fifo_law) = {
    .id = "kar.fifo.law",
    .title = "FIFO keeps the latest items, and every policy starts as it does",
    .source = "derived for the bounded-memory model of Kar et al. (2013), poster",
    .statement = "Under FIFO, B_t holds the items from max(1, t - s) to t - 1. Every policy in the "
                 "core's table fills its slots in the same way, and never brings back an item that "
                 "it has dropped, so that s rows are all that a learner has to keep.",
    .provenance = PB_DERIVED,
    .kind = PB_LAW,
    .measure = &pb_measure_slots,
    .lines = {{"fifo", "tv_fifo", .rhs = "0", .degenerate = "t <= s + 1"},
              {"every-policy", "breach", .rhs = "0", .degenerate = "t <= s + 1"}},
    .instances = {&two, &three, &filling, &long_run},
    .controls = {{"evicting a random item", &two, "fifo", .subject = &pb_always_replacing},
                 {"the fill phase one short", &two, "every-policy", .subject = &pb_short_fill},
                 {"slots drawn from items long dropped", &two, "every-policy",
                  .subject = &pb_total_recall}},
};
