#include "theorems/measure/slots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_COINS = 16,
    MOST_VISITS = 1 << 20
};

static const double certain[] = {1}; /* the law with one outcome */

static pb_kept kept_by(pb_lab *lab, const pb_policy *policy, size_t offered)
{
    const size_t s = pb_count(lab, "s");
    pb_kept kept = pb_kept_for(lab->subject, policy, s, offered);
    kept.buffer.slot = pb_allocate(lab, s < offered ? s : offered, sizeof(size_t));
    return kept;
}

/* ---- the law of B_t ---- */

typedef struct {
    pb_kept kept;
    pb_buffer_law law;
} tuple_trial;

static size_t draw_tuple(void *context, pb_source *source)
{
    tuple_trial *trial = context;
    pb_draw_buffer(&trial->kept, source);
    return pb_buffer_outcome(&trial->law, trial->kept.buffer.slot, trial->kept.buffer.filled);
}

/* Zeroed room for a reference law. */
static double *room_for(pb_lab *lab, size_t outcomes)
{
    if (outcomes == 0)
        pb_inapplicable(lab, "the buffer has more states than the limit of 2^20");
    pb_spend(lab, 150 * (double)outcomes);
    return pb_vector(lab, outcomes);
}

static tuple_trial tuples_of(pb_lab *lab, const char *policy, bool any_order)
{
    const pb_buffer_law law = {policy, pb_count(lab, "s"), pb_count(lab, "t") - 1, any_order};
    return (tuple_trial){kept_by(lab, pb_policy_named(policy), law.offered), law};
}

static void compare_tuples(pb_lab *lab, const char *name, const char *policy, bool any_order)
{
    if (!pb_needs(lab, name))
        return;
    tuple_trial trial = tuples_of(lab, policy, any_order);
    const size_t outcomes = pb_buffer_outcomes(&trial.law);
    double *reference = room_for(lab, outcomes);
    pb_buffer_reference(reference, &trial.law);
    pb_compare_law(lab, &(pb_law){name, draw_tuple, &trial, trial.kept.cost, reference, outcomes});
}

/* Against s independent draws, whatever t is. */
static void compare_with_iid(pb_lab *lab)
{
    if (!pb_needs(lab, "tv_iid"))
        return;
    if (pb_count(lab, "t") <= pb_count(lab, "s")) { /* fewer than s items: off the support */
        pb_put_exact(lab, "tv_iid", 1);
        return;
    }
    tuple_trial trial = tuples_of(lab, "rsx", false);
    const size_t outcomes = pb_buffer_outcomes(&trial.law);
    double *uniform = room_for(lab, outcomes);
    for (size_t k = 0; k < outcomes; k++)
        uniform[k] = 1 / (double)outcomes;
    pb_compare_law(lab,
                   &(pb_law){"tv_iid", draw_tuple, &trial, trial.kept.cost, uniform, outcomes});
}

static int oldest_first(const void *a, const void *b)
{
    const size_t i = *(const size_t *)a, j = *(const size_t *)b;
    return (i > j) - (i < j);
}

/* FIFO has one outcome, so no table limits its size. It is 0 if each of the latest items is there.
 */
static size_t draw_latest(void *context, pb_source *source)
{
    pb_kept *kept = context;
    size_t *slot = kept->buffer.slot;
    const size_t m = kept->offered, s = kept->buffer.size < m ? kept->buffer.size : m;
    if (!pb_draw_buffer(kept, source) || kept->buffer.filled != s)
        return 1;
    qsort(slot, s, sizeof *slot, oldest_first);
    for (size_t j = 0; j < s; j++)
        if (slot[j] != m - s + j)
            return 1;
    return 0;
}

static void compare_latest(pb_lab *lab)
{
    if (!pb_needs(lab, "tv_fifo"))
        return;
    pb_kept kept = kept_by(lab, pb_policy_named("fifo"), pb_count(lab, "t") - 1);
    pb_compare_law(lab, &(pb_law){"tv_fifo", draw_latest, &kept, kept.cost, certain, 1});
}

/* ---- the law of one offer ---- */

/* The slots that z_t takes from a full buffer, as the bits of a number. */
static size_t draw_taken(void *context, pb_source *source)
{
    pb_kept *kept = context;
    pb_buffer *buffer = &kept->buffer;
    size_t taken = 0;
    buffer->filled = buffer->size;
    buffer->offered = kept->offered;
    for (size_t j = 0; j < buffer->size; j++)
        buffer->slot[j] = j;
    pb_subject_offer(kept->subject, buffer, source);
    for (size_t j = 0; j < buffer->size; j++) {
        if (buffer->slot[j] != j && buffer->slot[j] != kept->offered)
            return SIZE_MAX;
        taken = 2 * taken + (buffer->slot[j] != j);
    }
    return taken;
}

static void compare_taken(pb_lab *lab, const char *name, const char *policy)
{
    const size_t s = pb_count(lab, "s"), t = pb_count(lab, "t");
    if (!pb_needs(lab, name) || t < s + 2)
        return;
    const size_t outcomes = s <= MOST_COINS ? (size_t)1 << s : 0;
    double *coins = room_for(lab, outcomes);
    coins[0] = pow(1 - 1 / (double)t, (double)s);
    for (size_t set = 1; set < outcomes; set++) /* one more slot multiplies it by the odds */
        coins[set] = coins[set & (set - 1)] / (double)(t - 1);
    pb_kept kept = kept_by(lab, pb_policy_named(policy), t - 1);
    pb_compare_law(lab, &(pb_law){name, draw_taken, &kept, 30 * (double)s, coins, outcomes});
}

/* ---- what every policy owes a learner ---- */

typedef struct {
    pb_kept kept;
    size_t *held_until; /* of each item, the number of offers after which it was last in a slot */
} conduct_trial;

/* 0 if the slots fill in order, and later hold only the new item or one that was held before. */
static size_t draw_breach(void *context, pb_source *source)
{
    conduct_trial *trial = context;
    pb_buffer *buffer = &trial->kept.buffer;
    buffer->filled = buffer->offered = 0;
    for (size_t item = 0; item < trial->kept.offered; item++) {
        const bool filling = item < buffer->size;
        trial->held_until[item] = item;
        pb_subject_offer(trial->kept.subject, buffer, source);
        if (buffer->offered != item + 1 || buffer->filled != (filling ? item + 1 : buffer->size))
            return 1;
        for (size_t j = 0; j < buffer->filled; j++) {
            const size_t held = buffer->slot[j];
            if (held > item || trial->held_until[held] < item || (filling && held != j))
                return 1;
            trial->held_until[held] = item + 1;
        }
    }
    return 0;
}

/* The policy is drawn too, so that one quantity covers the whole table. */
static size_t draw_any_breach(void *context, pb_source *source)
{
    conduct_trial *trial = context;
    size_t policies = 1;
    while (pb_policy_at(policies))
        policies++;
    trial->kept.buffer.policy = pb_policy_at(pb_pick(source, policies));
    return draw_breach(trial, source);
}

static void compare_conduct(pb_lab *lab)
{
    if (!pb_needs(lab, "breach"))
        return;
    const size_t offered = pb_count(lab, "t") - 1;
    conduct_trial trial = {kept_by(lab, pb_policy_named("rsx"), offered),
                           pb_allocate(lab, offered, sizeof(size_t))};
    pb_compare_law(lab, &(pb_law){"breach", draw_any_breach, &trial, trial.kept.cost, certain, 1});
}

static void measure(pb_lab *lab)
{
    const double offered = pb_get(lab, "t") - 1;
    pb_admit(lab);
    if (offered * fmin(pb_get(lab, "s"), offered) > MOST_VISITS)
        pb_inapplicable(lab, "the slots times the items are past the limit of 2^20");
    compare_with_iid(lab);
    compare_tuples(lab, "tv_rsx", "rsx", false);
    compare_tuples(lab, "tv_rsx2", "rsx2", false);
    compare_tuples(lab, "tv_rs", "rs", true);
    compare_tuples(lab, "tv_rs_slots", "rs", false);
    compare_latest(lab);
    compare_taken(lab, "tv_rsx_step", "rsx");
    compare_taken(lab, "tv_rsx2_step", "rsx2");
    compare_conduct(lab);
}

const pb_measure pb_measure_slots = {
    .name = "buffer laws",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "s", "the number of slots", 1, 3, 4),
               PB_SIZED_FIELD(PB_COUNT, "t", "the step: t - 1 items have been offered", 2, 6, 9)},
    .quantities =
        {{"tv_iid", "the total variation of the slots of RS-x from s independent uniform items"},
         {"tv_rsx", "the total variation of the slots of RS-x from their law: (z_1..z_{t-1}) until "
                    "the buffer overflows, and i.i.d. after"},
         {"tv_rsx2", "the total variation of the slots of RS-x^2 from the law of RS-x"},
         {"tv_rs",
          "the total variation of the set that RS keeps from a uniform set of min(s, t - 1) items"},
         {"tv_rs_slots", "the total variation of the slots of RS, in order, from their law"},
         {"tv_fifo", "the total variation of the set that FIFO keeps from the latest s items"},
         {"tv_rsx_step",
          "the total variation of the slots that z_t takes under RS-x from s coins of bias 1/t"},
         {"tv_rsx2_step",
          "the total variation of the slots that z_t takes under RS-x^2 from s coins of bias 1/t"},
         {"breach", "the chance that a policy, drawn from all, fills wrongly or recalls an item"}},
    .run = measure,
};
