/* `batches`: a class-balanced sampler, which goes through each class in a fresh order each time. */
#include <stdlib.h>

#include "property_tests/audit/tally.h"

enum {
    MOST_CLASSES = 3,
    MOST_ROWS = 400,
    MOST_EACH = 16,
    MOST_BATCHES = 200,
    JOINT = 8
};

typedef struct {
    size_t size[MOST_CLASSES]; /* 0 for a class that is absent */
    size_t each, count, requests;
} balance;

/* The classes take turns for as long as they have rows. `place` is that of a row in its class. */
typedef struct {
    const balance *b;
    size_t n, class[MOST_ROWS], place[MOST_ROWS];
    size_t counted;                        /* the class whose frequencies are on trial */
    size_t drawn[MOST_BATCHES][MOST_EACH]; /* its places in each batch */
} sampler;

static const int labels[MOST_CLASSES] = {1, -1, 2};

static bool ask(pb_audit *a, const sampler *s)
{
    json_t *y = json_array();
    for (size_t i = 0; i < s->n; i++)
        json_array_append_new(y, json_integer(labels[s->class[i]]));
    return pb_ask(a,
                  json_pack("{ss so so so so}", "op", "batches", "y", y, "each",
                            pb_json_count(s->b->each), "count", pb_json_count(s->b->count), "seed",
                            pb_json_count(pb_next_seed(a))),
                  NULL) &&
           pb_has_table(a, "batches", s->b->count, 0);
}

static void read_batch(pb_audit *a, sampler *s, size_t number, size_t *times)
{
    size_t k, held[MOST_CLASSES] = {0};
    const json_t *item;
    json_array_foreach (json_array_get(json_object_get(a->reply, "batches"), number), k, item) {
        const double row = pb_number_of_reply(item);
        if (!(row >= 0 && row < (double)s->n)) {
            pb_accuse(a, "batch %zu holds %g, but rows count from 0 to %zu", number, row, s->n - 1);
            return;
        }
        const size_t i = (size_t)row, class = s->class[i];
        if (class == s->counted && held[class] < MOST_EACH)
            s->drawn[number][held[class]] = s->place[i];
        held[class]++, times[i]++;
    }
    for (size_t class = 0; class < MOST_CLASSES && s->b->size[class] > 0; class ++)
        if (held[class] != s->b->each)
            pb_accuse(a, "batch %zu holds %zu rows with the label %d, where %zu are due", number,
                      held[class], labels[class], s->b->each);
}

static void check_passes(pb_audit *a, const sampler *s, size_t batches, const size_t *times)
{
    size_t least[MOST_CLASSES] = {0, 1, 2}, most[MOST_CLASSES] = {0, 1, 2};
    for (size_t i = 0; i < s->n; i++) {
        const size_t class = s->class[i];
        least[class] = times[i] < times[least[class]] ? i : least[class];
        most[class] = times[i] > times[most[class]] ? i : most[class];
    }
    for (size_t class = 0; class < MOST_CLASSES; class ++)
        if (s->b->size[class] > 0 && times[most[class]] > times[least[class]] + 1)
            pb_accuse(
                a,
                "rows are skipped: after %zu batches, row %zu has been drawn %zu times, but row "
                "%zu of the same class %zu (%zu rows of that class, %zu a batch)",
                batches, most[class], times[most[class]], least[class], times[least[class]],
                s->b->size[class], s->b->each);
}

static void name_row(char *text, size_t size, size_t place, const void *context)
{
    snprintf(text, size, "in the first batch, row %zu of those with the label %d", place,
             labels[((const sampler *)context)->counted]);
}

static void name_two_passes(char *text, size_t size, size_t places, const void *context)
{
    const sampler *s = context;
    snprintf(text, size,
             "passes are not independent: row %zu of a class at the start of one, with row %zu at "
             "that of a later one,",
             places / s->b->size[s->counted], places % s->b->size[s->counted]);
}

static void name_distance(char *text, size_t size, size_t distance, const void *context)
{
    (void)context;
    snprintf(text, size, "in the second batch, the row %zu places after one of the first",
             distance + 1);
}

/* The order within a batch means nothing, so we choose the row that counts. */
static size_t some_place(pb_audit *a, const sampler *s, size_t batch)
{
    return s->drawn[batch][pb_pick(&a->source, s->b->each)];
}

static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    sampler *s = context;
    size_t times[MOST_ROWS] = {0}, fresh = 1; /* the next batch that opens a pass */
    const size_t size = s->b->size[s->counted];
    ask(a, s);
    for (size_t k = 0; k < s->b->count && pb_is_open(a); k++) {
        read_batch(a, s, k, times);
        check_passes(a, s, k + 1, times);
    }
    if (!pb_is_open(a))
        return;
    while (fresh * s->b->each % size != 0)
        fresh++;
    const size_t first = some_place(a, s, 0);
    pb_count_outcome(&tally[0], first);
    if (tally[1].outcomes > 0 && fresh < s->b->count)
        pb_count_outcome(&tally[1], first * size + some_place(a, s, fresh));
    if (tally[2].outcomes > 0)
        pb_count_outcome(&tally[2], (some_place(a, s, 1) + size - first - 1) % size);
}

static void take_census(pb_audit *a, sampler *s)
{
    const size_t size = s->b->size[s->counted];
    pb_census census = {.draw = draw, .context = s, .requests = pb_at_effort(a, s->b->requests)};
    snprintf(census.setting, sizeof census.setting, "with %zu rows of that class and %zu a batch",
             size, s->b->each);
    pb_make_uniform(&census.tally[0], size, name_row);
    if (size <= JOINT)
        pb_make_uniform(&census.tally[1], size * size, name_two_passes);
    if (2 * s->b->each <= size)
        pb_make_uniform(&census.tally[2], size - 1, name_distance);
    pb_take_census(a, &census);
    if (!pb_is_repeatable(a, "batches"))
        pb_accuse(a, "equal seeds give different batches");
}

void pb_check_batches(pb_audit *a)
{
    static const balance balances[] = {{{2, 2}, 1, 6, 200},     {{3, 4}, 1, 9, 600},
                                       {{3, 5}, 2, 12, 600},    {{4, 6}, 2, 8, 300},
                                       {{5, 7}, 3, 20, 200},    {{10, 13, 21}, 4, 30, 30},
                                       {{37, 300}, 16, 100, 12}};
    const json_t *failed = json_object_get(a->replayed, "request");
    for (const balance *b = balances; b < balances + PB_LENGTH(balances); b++) {
        sampler s = {b};
        if ((failed && pb_json_get_count(failed, "count") != b->count) ||
            (b->size[2] > 0 && pb_has_binary_labels(&a->declared)))
            continue;
        for (size_t k = 0; k < (size_t)MOST_CLASSES * MOST_ROWS; k++)
            if (k / MOST_CLASSES < b->size[k % MOST_CLASSES]) {
                s.class[s.n] = k % MOST_CLASSES;
                s.place[s.n++] = k / MOST_CLASSES;
            }
        for (; s.counted < 2; s.counted++)
            take_census(a, &s);
    }
}
