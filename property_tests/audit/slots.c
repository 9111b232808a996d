/* `buffer`: the joint law of the slots, against the reference of the buffer claims. */
#include <string.h>

#include "property_tests/audit/tally.h"
#include "theorems/reference/buffer_law.h"

enum {
    LARGE_SIZE = 12,
    LARGE_OFFERED = 240,
    PARTS = 8
};

static bool is(const pb_buffer_law *law, const char *policy)
{
    return strcmp(law->policy, policy) == 0;
}

static size_t filled_of(const pb_buffer_law *law)
{
    return law->offered < law->size ? law->offered : law->size;
}

static bool ask(pb_audit *a, const pb_buffer_law *law)
{
    if (!pb_ask(a,
                json_pack("{ss ss so so so}", "op", "buffer", "policy", law->policy, "size",
                          pb_json_count(law->size), "offered", pb_json_count(law->offered), "seed",
                          pb_json_count(pb_next_seed(a))),
                NULL))
        return false;
    size_t k;
    const json_t *slots = json_object_get(a->reply, "slots"), *slot;
    bool legal = json_is_array(slots);
    json_array_foreach (slots, k, slot)
        legal = legal && (pb_is_whole_or_wrong(slot) || json_is_null(slot));
    if (!legal)
        pb_break_off(a, "the reply has the wrong shape: \"slots\" must be a list of whole numbers");
    return legal;
}

/* False, with an accusation, if the slots cannot be those of the policy. */
static bool read_slots(pb_audit *a, size_t *slot, const pb_buffer_law *law)
{
    const size_t filled = filled_of(law),
                 given = json_array_size(json_object_get(a->reply, "slots"));
    const bool distinct = law->any_order || law->offered <= law->size;
    if (given != filled)
        pb_accuse(a, "the buffer has %zu slots in use after %zu items, where %zu are due: %s",
                  given, law->offered, filled,
                  given < filled ? "it does not fill up"
                                 : "a learner would train against unfilled slots");
    for (size_t k = 0; k < filled && pb_is_open(a); k++) {
        const double item =
            pb_number_of_reply(json_array_get(json_object_get(a->reply, "slots"), k));
        slot[k] = item >= 0 && item < (double)law->offered ? (size_t)item : SIZE_MAX;
        if (slot[k] == SIZE_MAX)
            pb_accuse(a,
                      "slot %zu is unfilled, or holds an item that was not offered: items count "
                      "from 0 to %zu",
                      k, law->offered - 1);
        else if (is(law, "fifo") && slot[k] + filled < law->offered)
            pb_accuse(a, "FIFO keeps item %zu, which is not among the last %zu", slot[k], filled);
        for (size_t other = 0; other < k && distinct; other++)
            if (slot[other] == slot[k])
                pb_accuse(a, "item %zu is in two slots", slot[k]);
    }
    return pb_is_open(a);
}

static void name_item(char *text, size_t size, size_t item, const void *context)
{
    const pb_buffer_law *law = context;
    snprintf(text, size, "item %zu%s", item,
             item + 1 == law->offered ? " (the newest)"
             : item == law->size      ? " (the first after the buffer is full)"
                                      : "");
}

static void name_part(char *text, size_t size, size_t part, const void *context)
{
    (void)context;
    snprintf(text, size, "an item from %zu to %zu", part * LARGE_OFFERED / PARTS,
             (part + 1) * LARGE_OFFERED / PARTS - 1);
}

/* By search, since the reference keeps its numbering of tuples to itself. */
static void name_tuple(char *text, size_t size, size_t outcome, const void *context)
{
    const pb_buffer_law *law = context;
    size_t slot[PB_MAX_TUPLE_LENGTH] = {0};
    for (size_t code = 0;
         code < PB_MOST_OUTCOMES && pb_buffer_outcome(law, slot, law->size) != outcome; code++)
        for (size_t k = law->size, rest = code; k-- > 0; rest /= law->offered)
            slot[k] = rest % law->offered;
    int length = snprintf(text, size, "the slots have the wrong joint law: ");
    for (size_t k = 0; k < law->size; k++)
        length += snprintf(text + length, size - (size_t)length, "%s%zu%s", k ? ", " : "[", slot[k],
                           k + 1 == law->size ? "]" : "");
}

/* One slot, chosen by us, is uniform on the items under RS and RS-x alike. */
static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    const pb_buffer_law *law = context;
    size_t slot[LARGE_SIZE] = {0};
    if (!ask(a, law) || !read_slots(a, slot, law) || tally->outcomes == 0)
        return;
    pb_count_outcome(&tally[0],
                     slot[pb_pick(&a->source, law->size)] * tally->outcomes / law->offered);
    if (tally[1].outcomes > 0)
        pb_count_outcome(&tally[1], pb_buffer_outcome(law, slot, law->size));
}

static void take_census(pb_audit *a, pb_buffer_law law)
{
    const bool random = law.offered > law.size && !is(&law, "fifo"), small = law.size < LARGE_SIZE;
    pb_census census = {.draw = draw,
                        .context = &law,
                        .requests = random ? pb_at_effort(a, small ? 2000 : 600) : 3};
    snprintf(census.setting, sizeof census.setting, "with size %zu and %zu items offered", law.size,
             law.offered);
    if (random)
        pb_make_uniform(&census.tally[0], small ? law.offered : PARTS,
                        small ? name_item : name_part);
    if (random && small && law.size > 1) {
        pb_make_uniform(&census.tally[1], pb_buffer_outcomes(&law), name_tuple);
        pb_buffer_reference(census.tally[1].probability, &law);
    }
    pb_take_census(a, &census);
    if (law.offered == LARGE_OFFERED && !pb_is_repeatable(a, "slots"))
        pb_accuse(a, "equal seeds give different slots");
}

void pb_check_buffer(pb_audit *a)
{
    static const size_t sizes[][2] = {{1, 1}, {2, 1},
                                      {2, 2}, {3, 2},
                                      {3, 3}, {LARGE_SIZE, LARGE_SIZE - 1},
                                      {1, 2}, {1, 3},
                                      {2, 3}, {2, 4},
                                      {2, 5}, {3, 4},
                                      {3, 5}, {3, 6},
                                      {4, 6}, {LARGE_SIZE, LARGE_OFFERED}};
    const char *policy = strchr(pb_check_in_hand(a), '.') + 1;
    const bool any_order = strcmp(policy, "fifo") == 0 || strcmp(policy, "rs") == 0;
    const json_t *failed = json_object_get(a->replayed, "request");
    if (!pb_subject_lists(a, "policies", policy))
        pb_pass_over(a, "skipped", "the subject does not list this policy");
    for (size_t k = 0; k < PB_LENGTH(sizes); k++)
        if (!failed || (pb_json_get_count(failed, "size") == sizes[k][0] &&
                        pb_json_get_count(failed, "offered") == sizes[k][1]))
            take_census(a, (pb_buffer_law){policy, sizes[k][0], sizes[k][1], any_order});
}
