/* A stream fills the buffer, overflows it, and goes on. Under RS the slots are negatively
 * associated, and under RS-x they are independent, so counts over them have Chernoff's tails. */
#include <math.h>
#include <string.h>

#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/faulty_buffer.h"
#include "theorems/reference/buffer_law.h"
#include "theorems/solver/agreement.h"

enum {
    OVERFLOW, /* the items held after the first overflow; under RS-x, some less their slot */
    ITEMS,    /* the later items that are held at the end */
    PLACES,   /* their slots */
    JOINT, /* under RS-x the lag between neighbours, and under RS the newest item less its slot */
    FEATURES
};

typedef struct {
    pb_lab *lab;
    pb_buffer buffer;
    pb_source source;
    size_t from, t; /* the later items are from..from+t-1 */
    bool fifo, independent;
    pb_draws feature[FEATURES];
    bool *held; /* [s + 1 + t] */
} stream;

static void note(stream *p, size_t feature, uint64_t x)
{
    p->feature[feature].x[p->feature[feature].count++] = x;
}

static void overflow(stream *p)
{
    pb_buffer *buffer = &p->buffer;
    buffer->filled = buffer->offered = 0;
    for (size_t item = 0; item < buffer->size; item++) {
        pb_subject_offer(p->lab->subject, buffer, &p->source);
        pb_agree(p->lab, "conduct", buffer->filled != item + 1 || buffer->slot[item] != item, 0,
                 item);
    }
    pb_subject_offer(p->lab->subject, buffer, &p->source);
    for (size_t j = 0; j < buffer->size && !p->fifo; j++) {
        const size_t item = buffer->slot[j], items = buffer->size + 1;
        const bool shifted = p->independent && j % 3 == 0 && item < items;
        note(p, OVERFLOW, shifted ? (item + items - j) % items : item);
    }
}

/* Each slot holds an item that was offered, and only RS-x holds one twice. FIFO holds the latest.
 */
static void check_conduct(stream *p)
{
    const pb_buffer *buffer = &p->buffer;
    const size_t s = buffer->size, end = p->from + p->t;
    bool right = buffer->offered == end && buffer->filled == s;
    memset(p->held, 0, s + 1 + p->t);
    for (const size_t *slot = buffer->slot; slot < buffer->slot + s && right; slot++) {
        const size_t place = *slot <= s ? *slot : *slot - p->from + s + 1;
        right = (*slot <= s || (*slot >= p->from && *slot < end)) &&
                (p->independent || !p->held[place]);
        p->held[right ? place : 0] = true;
    }
    for (size_t age = 0; p->fifo && age < s && (age < p->t || p->from == s + 1); age++)
        right = right && p->held[s + p->t - age];
    pb_agree(p->lab, "conduct", !right, 0, end);
}

static void note_slots(stream *p)
{
    const size_t s = p->buffer.size, *slot = p->buffer.slot;
    size_t newest = 0, last = 0;
    for (size_t j = 0; j < s; j++) {
        if (slot[j] < p->from)
            continue;
        note(p, ITEMS, slot[j] - p->from);
        note(p, PLACES, j);
        if (p->independent)
            note(p, JOINT, (slot[j] - p->from + p->t - last) % p->t);
        last = slot[j] - p->from;
        newest = slot[j] > slot[newest] ? j : newest;
    }
    if (!p->independent && newest < s && slot[newest] >= p->from)
        note(p, JOINT, (slot[newest] - newest) % s);
}

static const pb_measure streamed;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &streamed);
    const char *policy = pb_lawful_policies[pb_choice(lab, "policy")];
    const size_t s = pb_count(lab, "s"), t = pb_count(lab, "t"), runs = pb_count(lab, "runs");
    const double offer = strcmp(policy, "rsx") == 0 ? 12 * (double)s : 80;
    pb_spend(lab, (double)runs * (40 * (double)s + (double)t * offer) +
                      FEATURES * pb_uniformity_cost((double)(runs * s), (double)(s + t)));
    stream p = {lab,
                {pb_policy_named(policy), pb_allocate(lab, s, sizeof(size_t)), s},
                pb_variant_source(lab),
                s + 1 + pb_count(lab, "skipped"),
                t,
                .fifo = strcmp(policy, "fifo") == 0,
                .independent = strncmp(policy, "rsx", 3) == 0,
                .held = pb_allocate(lab, s + 1 + t, sizeof(bool))};
    const uint64_t range[FEATURES] = {s + 1, t, s, p.independent ? t : s};
    for (size_t f = 0; f < FEATURES; f++) {
        p.feature[f] = pb_room_for_draws(lab, runs * s, range[f]);
        p.feature[f].independent = f == JOINT || (p.independent && f != PLACES);
    }
    for (size_t run = 0; run < runs; run++) {
        overflow(&p);
        p.buffer.offered += p.from - (s + 1);
        for (size_t item = 0; item < t; item++)
            pb_subject_offer(lab->subject, &p.buffer, &p.source);
        check_conduct(&p);
        note_slots(&p);
    }
    for (size_t f = 0; f < FEATURES && !p.fifo; f++)
        pb_agree_with_uniform(lab, streamed.quantities[f].name, &p.feature[f]);
    const double slots = (double)(runs * s), share = (double)t / (double)(p.from + t);
    if (p.fifo)
        return;
    pb_agree_in_law(lab, "renewed", p.feature[ITEMS].count, slots * share, p.from + t);
    pb_agree_in_law(lab, "renewed", runs * s - p.feature[ITEMS].count, slots * (1 - share),
                    p.from + t);
}

static const pb_measure streamed = {
    .name = "buffers at scale",
    .fields = {{"policy", "the buffer's policy", PB_WORD, .words = pb_lawful_policies},
               PB_SIZED_FIELD(PB_COUNT, "s", "the number of slots", 1, 6, 40),
               PB_SIZED_FIELD(PB_COUNT, "t", "the items offered after the first overflow", 1, 10,
                              100),
               {"skipped", "the items before those, which are counted but not offered", PB_REAL,
                PB_NONNEGATIVE, .optional = true, .from = 1, .to = 1000},
               PB_SIZED_FIELD(PB_COUNT, "runs", "the number of streams", 1, 20, 100),
               PB_VARIANT_FIELD},
    .quantities = {[OVERFLOW] = {"overflow",
                                 "by how many a count of the items held after the first overflow "
                                 "misses its expectation"},
                   [ITEMS] = {"items", "the same of the later items that are held at the end"},
                   [PLACES] = {"places", "the same of their slots"},
                   [JOINT] = {"joint",
                              "the same of the lag between two slots under RS-x, and of the newest "
                              "item less its slot under RS"},
                   {"renewed", "the same of how many slots hold a later item"},
                   {"conduct", "1 if the slots fill wrongly, or hold what the policy cannot"},
                   {"at", "the item, or the range of the feature, of the first error"}},
    .run = measure,
};

PB_WORDS(rsx2, "policy", "rsx2")
PB_WORDS(rs, "policy", "rs")
PB_WORDS(fifo, "policy", "fifo")

/* clang-format off */
static const pb_instance
    small = {"RS-x, 20 slots", .with = {{"s", 20}, {"t", 40}, {"runs", 300}}},
    rsx_slots = {"RS-x, 9000 slots", .with = {{"s", 9000}, {"t", 400}, {"runs", 1}}},
    rsx_late = {"RS-x, 300 slots after 70000 items",
                .with = {{"s", 300}, {"skipped", 70000}, {"t", 20000}, {"runs", 1}}},
    rsx_later = {"RS-x, after 2^40 items",
                 .with = {{"s", 100}, {"skipped", 0x1p40}, {"t", 10000}, {"runs", 1}}},
    rsx2_slots = {"RS-x^2, 140000 slots", rsx2, .with = {{"s", 140001}, {"t", 70000}, {"runs", 1}}},
    rsx2_long = {"RS-x^2, 2000 slots and 400000 items", rsx2,
                 .with = {{"s", 2000}, {"t", 400000}, {"runs", 1}}},
    rs_small = {"RS, 300 slots", rs, .with = {{"s", 300}, {"t", 1000}, {"runs", 100}}},
    rs_slots = {"RS, 140000 slots", rs, .with = {{"s", 140001}, {"t", 70000}, {"runs", 2}}},
    rs_long = {"RS, 2000 slots and a million items", rs,
               .with = {{"s", 2000}, {"t", 1000000}, {"runs", 1}}},
    rs_late = {"RS, after 2^40 items", rs,
               .with = {{"s", 2000}, {"skipped", 0x1p40}, {"t", 100000}, {"runs", 1}}},
    fifo_slots = {"FIFO, 70000 slots", fifo, .with = {{"s", 70001}, {"t", 100000}, {"runs", 1}}},
    fifo_late = {"FIFO, across item 2^32", fifo,
                 .with = {{"s", 300}, {"skipped", 0x1p32 - 600}, {"t", 400}, {"runs", 1}}};
/* clang-format on */

PB_CLAIM(solver_buffers) = {
    .id = "solver.buffers",
    .title = "Buffers keep their laws on long streams and with many slots",
    .source = "The policies of Kar et al. (2013), at the sizes that users run",
    .statement = "FIFO holds the latest items. Under RS and RS-x the items, their slots and a "
                 "joint feature of two pass Chernoff's test of being uniform, and each slot is "
                 "renewed at the right rate.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &streamed,
    .hypotheses = {{"a count within double precision", "skipped <= 2^44"}},
    .lines = {PB_AGREES("conduct"), PB_AGREES("overflow"), PB_AGREES("items"), PB_AGREES("places"),
              PB_AGREES("joint"), PB_AGREES("renewed")},
    .instances = {&small, &rsx_slots, &rsx_late, &rsx_later, &rsx2_slots, &rsx2_long, &rs_small,
                  &rs_slots, &rs_long, &rs_late, &fifo_slots, &fifo_late},
    .controls = {{"a clock that stops at s + 256", &rs_small, "renewed",
                  .subject = &pb_8_bit_clock},
                 {"a slot that is never filled", &small, "conduct", .subject = &pb_short_fill},
                 {"no repopulation", &small, "overflow", .subject = &pb_no_repopulation},
                 {"one coin for all slots", &small, "joint", .subject = &pb_one_coin},
                 {"slots evicted in turn", &rs_small, "joint", .subject = &pb_evicts_in_turn}},
};
