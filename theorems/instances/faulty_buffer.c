#include "theorems/instances/faulty_buffer.h"

typedef void replacement(size_t *slot, size_t s, size_t t, pb_source *source);

/* The core's offer, with the faulty rule from the item `first` after the fill phase on. */
static void offer_with(pb_buffer *buffer, pb_source *source, replacement *rule, size_t first)
{
    const pb_policy faulty = {.replace = rule};
    pb_buffer next = *buffer;
    next.policy = buffer->offered + 1 >= buffer->size + first ? &faulty : pb_policy_named("rsx");
    pb_buffer_offer(&next, source);
    buffer->filled = next.filled;
    buffer->offered = next.offered;
}

#define FAULTY_BUFFER(subject, rule, first)                                                        \
    static void offer_##rule(pb_buffer *buffer, pb_source *source)                                 \
    {                                                                                              \
        offer_with(buffer, source, rule, first);                                                   \
    }                                                                                              \
    const pb_subject subject = {.offer = offer_##rule}

/* ---- RS-x ---- */

static void coins(size_t *slot, size_t s, size_t t, pb_source *source)
{
    for (size_t j = 0; j < s; j++)
        slot[j] = pb_coin(source, 1 / (double)t) ? t - 1 : slot[j];
}
FAULTY_BUFFER(pb_no_repopulation, coins, 1);

static void in_place(size_t *slot, size_t s, size_t t, pb_source *source)
{
    if (t > s + 1)
        coins(slot, s, t, source);
    for (size_t j = 0; t == s + 1 && j < s; j++) {
        const size_t from = pb_pick(source, s + 1);
        slot[j] = from < s ? slot[from] : s;
    }
}
FAULTY_BUFFER(pb_repopulation_in_place, in_place, 1);

static void eager_coins(size_t *slot, size_t s, size_t t, pb_source *source)
{
    for (size_t j = 0; j < s; j++)
        slot[j] = pb_coin(source, 1 / (double)(t - 1)) ? t - 1 : slot[j];
}
FAULTY_BUFFER(pb_clock_from_zero, eager_coins, 2);

static void one_coin(size_t *slot, size_t s, size_t t, pb_source *source)
{
    const bool heads = pb_coin(source, 1 / (double)t);
    for (size_t j = 0; heads && j < s; j++)
        slot[j] = t - 1;
}
FAULTY_BUFFER(pb_one_coin, one_coin, 2);

static void with_replacement(size_t *slot, size_t s, size_t t, pb_source *source)
{
    for (size_t k = pb_binomial(source, s, 1 / (double)t); k > 0; k--)
        slot[pb_pick(source, s)] = t - 1;
}
FAULTY_BUFFER(pb_slots_with_replacement, with_replacement, 2);

/* ---- RS ---- */

static void shy(size_t *slot, size_t s, size_t t, pb_source *source)
{
    if (pb_pick(source, t + 1) < s)
        slot[pb_pick(source, s)] = t - 1;
}
FAULTY_BUFFER(pb_shy_reservoir, shy, 1);

static void in_turn(size_t *slot, size_t s, size_t t, pb_source *source)
{
    if (pb_pick(source, t) < s)
        slot[(t - 1) % s] = t - 1;
}
FAULTY_BUFFER(pb_evicts_in_turn, in_turn, 1);

static void always(size_t *slot, size_t s, size_t t, pb_source *source)
{
    slot[pb_pick(source, s)] = t - 1;
}
FAULTY_BUFFER(pb_always_replacing, always, 1);

/* ---- any policy ---- */

static void recall(size_t *slot, size_t s, size_t t, pb_source *source)
{
    for (size_t j = 0; j < s; j++)
        slot[j] = pb_pick(source, t);
}
FAULTY_BUFFER(pb_total_recall, recall, 1);

static void offer_short(pb_buffer *buffer, pb_source *source)
{
    const size_t s = buffer->size;
    buffer->size = s > 1 ? s - 1 : s;
    pb_buffer_offer(buffer, source);
    buffer->size = s;
}

const pb_subject pb_short_fill = {.offer = offer_short};
