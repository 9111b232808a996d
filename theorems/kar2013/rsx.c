#include "theorems/instances/faulty_buffer.h"
#include "theorems/measure/slots.h"

static const pb_instance two = {"two slots, four items", .with = {{"s", 2}, {"t", 5}}};
static const pb_instance first = {"three slots, just repopulated", .with = {{"s", 3}, {"t", 5}}};
static const pb_instance four = {"four slots, six items", .with = {{"s", 4}, {"t", 7}}};
static const pb_instance sampled = {"two slots, four items, sampled", .with = {{"s", 2}, {"t", 5}},
                                    .trials = 40000, .sampled = true};
static const pb_instance late = {"two slots, twelve items, sampled", .with = {{"s", 2}, {"t", 13}},
                                 .trials = 10000, .sampled = true};
static const pb_instance full = {"two slots, just full", .with = {{"s", 2}, {"t", 3}}};

PB_CLAIM(kar_rsx_iid) = {
    .id = "kar.rsx.iid",
    .title = "RS-x keeps an i.i.d. sample of the past",
    .source = "Kar et al. (2013), poster, with the range of t corrected",
    .statement = "From t = s + 2 on, the s slots of B_t are independent and uniform on the t - 1 "
                 "items so far. This is about one t: B_t and B_{t+1} are strongly dependent.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_LAW,
    .measure = &pb_measure_slots,
    .hypotheses = {{"the buffer has overflowed, or has one slot", "t >= s + 2 || s == 1"}},
    .lines = {{.lhs = "tv_iid", .rhs = "0", .degenerate = "t <= s + 1"}},
    .instances = {&two, &first, &four, &sampled, &late},
    .controls = {{"no repopulation", &two, .subject = &pb_no_repopulation},
                 {"repopulating in place, with uniform marginals", &two,
                  .subject = &pb_repopulation_in_place},
                 {"a clock that counts from 0", &two, .subject = &pb_clock_from_zero},
                 {"one coin for all slots, with uniform marginals", &two, .subject = &pb_one_coin},
                 {"one coin for all slots, sampled", &late, .subject = &pb_one_coin},
                 {"a buffer that is only just full", &full,
                  .waive = "the buffer has overflowed, or has one slot"}},
};

PB_CLAIM(kar_rsx_iid_printed) = {
    .id = "kar.rsx.iid.printed",
    .title = "RS-x is i.i.d. from t = s on",
    .source = "Kar et al. (2013), poster, for RS-x as we know it at second hand",
    .statement = "For t >= s, the s slots of B_t are independent and uniform on the t - 1 items.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_LAW,
    .measure = &pb_measure_slots,
    .hypotheses = {{"the poster's range", "t >= s"}},
    .lines = {{.lhs = "tv_iid", .rhs = "0"}},
    .instances = {&full},
    .erratum = "The range starts two steps early, for RS-x as we know it at second hand: we had "
               "the poster, and the paper may index the buffer differently. B_s has only s - 1 "
               "items, and B_{s+1} = (z_1..z_s) is not random. For s = 2 and t = 3 its total "
               "variation from the i.i.d. law is 3/4. It is harmless: at those steps the buffer "
               "holds the whole past, so its loss is the all-pairs loss.",
    .repair = "Ask for t >= s + 2, as in kar.rsx.iid.",
};

PB_CLAIM(kar_rsx2_equiv) = {
    .id = "kar.rsx2.equiv",
    .title = "RS-x^2 has the law of RS-x",
    .source = "Kar et al. (2013), from a summary of the paper",
    .statement = "Under both policies z_t takes a given set of k slots with probability "
                 "t^-k (1 - 1/t)^(s - k), once t >= s + 2. So B_t has one law under both.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_LAW,
    .measure = &pb_measure_slots,
    .lines = {{"rsx2", "tv_rsx2", .rhs = "0", .degenerate = "t <= s + 1"},
              {"rsx", "tv_rsx", .rhs = "0", .degenerate = "t <= s + 1"},
              {"rsx2-step", "tv_rsx2_step", "0", .when = "t >= s + 2"},
              {"rsx-step", "tv_rsx_step", "0", .when = "t >= s + 2"}},
    .instances = {&two, &full, &four, &sampled},
    .controls = {{"slots chosen with replacement", &two, "rsx2",
                  .subject = &pb_slots_with_replacement},
                 {"slots chosen with replacement, sampled", &sampled, "rsx2-step",
                  .subject = &pb_slots_with_replacement},
                 {"the right law at each t, from fresh draws", &two, "rsx-step",
                  .subject = &pb_total_recall}},
};
