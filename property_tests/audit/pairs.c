/* `pairs`: the law of the declared sampling. Some pairs of each reply are independent and uniform,
 * and those are counted. */
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/tally.h"
#include "property_tests/cases/memory.h"

enum {
    SMALL = 8,
    JOINT = 6,
    BUCKETS = 16,
    MOST_ROWS_OF_AN_EPOCH = 100
};

typedef struct {
    pb_sampling law;
    size_t n, count; /* of a request */
} sampling;

/* Of the rows that j may be, given i. */
static size_t partners(const sampling *s)
{
    return s->law == PB_WITH_DIAGONAL || s->law == PB_PREVIOUS_ROW ? s->n : s->n - 1;
}

static size_t number_of(const sampling *s, pb_pair pair)
{
    return pair.i * partners(s) + pair.j - (partners(s) < s->n && pair.j > pair.i);
}

static pb_pair pair_numbered(const sampling *s, size_t number)
{
    const size_t i = number / partners(s), other = number % partners(s);
    return (pb_pair){i, other + (partners(s) < s->n && other >= i)};
}

/* ---- what is certain ---- */

static bool ask(pb_audit *a, const sampling *s)
{
    return pb_ask(a,
                  json_pack("{ss so so so}", "op", "pairs", "n", pb_json_count(s->n), "count",
                            pb_json_count(s->count), "seed", pb_json_count(pb_next_seed(a))),
                  NULL) &&
           pb_has_table(a, "pairs", s->count, 2);
}

/* False, with an accusation, if it cannot be pair k. */
static bool read_pair(pb_audit *a, const sampling *s, pb_pair *pair, size_t k)
{
    const json_t *given = json_array_get(json_object_get(a->reply, "pairs"), k);
    const double i = pb_number_of_reply(json_array_get(given, 0)),
                 j = pb_number_of_reply(json_array_get(given, 1));
    if (!(i >= 0 && j >= 0 && i < (double)s->n && j < (double)s->n))
        pb_accuse(a, "pair %zu of the reply is (%g, %g), but rows count from 0 to n-1 = %zu", k, i,
                  j, s->n - 1);
    else if (i == j && partners(s) < s->n)
        pb_accuse(a, "i = j is drawn: pair %zu of the reply is (%g, %g)", k, i, j);
    else if (s->law == PB_PREVIOUS_ROW && k > 0 && j != (double)pair[k - 1].i)
        pb_accuse(a, "pair %zu of the reply is (%g, %g), but the row before was %zu", k, i, j,
                  pair[k - 1].i);
    else
        pair[k] = (pb_pair){(size_t)i, (size_t)j};
    return pb_is_open(a);
}

/* Two orders of 20 pairs are the same by chance one time in 2e18. */
static void check_epochs(pb_audit *a, const sampling *s, const pb_pair *pair)
{
    const size_t epoch = s->n * (s->n - 1);
    size_t *times = pb_require_memory(calloc(epoch, sizeof *times));
    for (size_t k = 0; k < s->count; k++)
        if (times[number_of(s, pair[k])]++ != k / epoch)
            pb_accuse(
                a, "the pair (%zu, %zu) comes twice in one epoch: again as pair %zu of the reply",
                pair[k].i, pair[k].j, k);
    if (epoch >= 20 && s->count >= 2 * epoch &&
        memcmp(pair, pair + epoch, epoch * sizeof *pair) == 0)
        pb_accuse(a, "the second epoch has the order of the first, with n = %zu", s->n);
    free(times);
}

/* ---- frequencies ---- */

static void name_row(char *text, size_t size, size_t row, const void *context)
{
    snprintf(text, size, row + 1 == ((const sampling *)context)->n ? "row n-1" : "row %zu", row);
}

static void name_order(char *text, size_t size, size_t descending, const void *context)
{
    const sampling *s = context;
    snprintf(text, size, "a pair with i %s j", descending ? ">" : partners(s) < s->n ? "<" : "<=");
}

static void name_pair(char *text, size_t size, size_t number, const void *context)
{
    const pb_pair pair = pair_numbered(context, number);
    snprintf(text, size, "the pair (%zu, %zu)", pair.i, pair.j);
}

static void name_two_pairs(char *text, size_t size, size_t number, const void *context)
{
    const sampling *s = context;
    const size_t pairs = s->n * partners(s);
    const pb_pair first = pair_numbered(s, number / pairs),
                  second = pair_numbered(s, number % pairs);
    snprintf(text, size, "%s are not independent: (%zu, %zu) followed by (%zu, %zu)",
             s->law == PB_EPOCHS         ? "the first pairs of two epochs"
             : s->law == PB_PREVIOUS_ROW ? "pairs two steps apart"
                                         : "successive pairs",
             first.i, first.j, second.i, second.j);
}

static void name_range(char *text, size_t size, size_t bucket, const void *context)
{
    const size_t width = ((const sampling *)context)->n / BUCKETS;
    snprintf(text, size, "a row from %zu to %zu", bucket * width, (bucket + 1) * width - 1);
}

static void name_gap(char *text, size_t size, size_t bucket, const void *context)
{
    (void)context;
    snprintf(text, size, "a pair whose j - i (mod n) lies in part %zu of %d of its range",
             bucket + 1, BUCKETS);
}

static void name_distance(char *text, size_t size, size_t distance, const void *context)
{
    (void)context;
    snprintf(text, size, "an epoch whose first two pairs are %zu apart in sorted order",
             distance + 1);
}

/* Of a large epoch the first pairs count. They are drawn without replacement, which only narrows
 * their counts. */
static bool is_counted(const sampling *s, size_t k)
{
    const size_t epoch = s->n * (s->n - 1);
    return s->law == PB_PREVIOUS_ROW ? k % 2 == 0
           : s->law == PB_EPOCHS     ? k % epoch <= (s->n <= SMALL ? 0 : epoch / 8)
                                     : true;
}

/* Rows are counted from i and j in turn, and successive pairs do not overlap, so that the draws of
 * each tally are independent. */
static void count_pairs(const sampling *s, pb_tally *tally, const pb_pair *all)
{
    const size_t n = s->n, pairs = n * partners(s);
    pb_pair before = {0};
    for (size_t k = 0, counted = 0; k < s->count; k++) {
        if (!is_counted(s, k))
            continue;
        const pb_pair pair = all[k];
        const size_t row = counted % 2 ? pair.j : pair.i;
        pb_count_outcome(&tally[0], n <= PB_MOST_OUTCOMES ? row : row * BUCKETS / n);
        pb_count_outcome(&tally[1], pair.i > pair.j);
        pb_count_outcome(&tally[2], n <= SMALL
                                        ? number_of(s, pair)
                                        : (pair.j + n - pair.i - 1) % n * BUCKETS / partners(s));
        if (n <= JOINT && counted % 2 == 1)
            pb_count_outcome(&tally[3], number_of(s, before) * pairs + number_of(s, pair));
        if (tally[4].outcomes > 0 && k + 1 < s->count)
            pb_count_outcome(&tally[4],
                             (number_of(s, all[k + 1]) + pairs - number_of(s, pair) - 1) % pairs);
        counted++;
        before = pair;
    }
}

static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    const sampling *s = context;
    pb_pair *pair = pb_require_memory(calloc(s->count, sizeof *pair));
    if (ask(a, s))
        for (size_t k = 0; k < s->count && read_pair(a, s, pair, k);)
            k++;
    if (pb_is_open(a) && s->law == PB_EPOCHS)
        check_epochs(a, s, pair);
    if (pb_is_open(a))
        count_pairs(s, tally, pair);
    free(pair);
}

static void take_census(pb_audit *a, sampling s, size_t requests)
{
    const json_t *failed = json_object_get(a->replayed, "request");
    const size_t n = s.n, gaps = partners(&s), pairs = n * gaps;
    if (failed &&
        (pb_json_get_count(failed, "n") != n || pb_json_get_count(failed, "count") != s.count))
        return;
    pb_census census = {.draw = draw, .context = &s, .requests = pb_at_effort(a, requests)};
    snprintf(census.setting, sizeof census.setting, "with n = %zu", n);
    pb_make_uniform(&census.tally[0], n <= PB_MOST_OUTCOMES ? n : BUCKETS,
                    n <= PB_MOST_OUTCOMES ? name_row : name_range);
    pb_make_uniform(&census.tally[1], 2, name_order);
    census.tally[1].probability[1] = (double)(n - 1) / (double)(2 * gaps);
    census.tally[1].probability[0] = 1 - census.tally[1].probability[1];
    pb_make_uniform(&census.tally[2], n <= SMALL ? pairs : BUCKETS,
                    n <= SMALL ? name_pair : name_gap);
    for (size_t k = 0; n > SMALL && k < BUCKETS; k++) { /* the gaps do not divide evenly */
        const size_t some =
            ((k + 1) * gaps + BUCKETS - 1) / BUCKETS - (k * gaps + BUCKETS - 1) / BUCKETS;
        census.tally[2].probability[k] = (double)some / (double)gaps;
    }
    if (n <= JOINT)
        pb_make_uniform(&census.tally[3], pairs * pairs, name_two_pairs);
    if (n <= SMALL && s.law == PB_EPOCHS)
        pb_make_uniform(&census.tally[4], pairs - 1, name_distance);
    pb_take_census(a, &census);
}

/* ---- the checks ---- */

static bool has_a_law(pb_audit *a)
{
    if (a->asked.file)
        pb_pass_over(a, "skipped", "the def of --as says nothing of `pairs`");
    if (a->declared.sampling == PB_STRATIFIED)
        pb_pass_over(a, "skipped", "stratified sampling needs labels, and `pairs` has none");
    return pb_is_open(a);
}

static void check_law(pb_audit *a, pb_sampling law)
{
    take_census(a, (sampling){law, 3, 2}, 1000); /* the first pairs of many seeds */
    for (size_t n = 2; n <= SMALL; n++)
        take_census(a, (sampling){law, n, 1000}, 24);
}

void pb_check_pairs_law(pb_audit *a)
{
    if (has_a_law(a))
        check_law(a, a->declared.sampling);
    for (pb_sampling law = 0;
         law < PB_SAMPLINGS && !a->replayed && pb_json_is(a->check, "verdict", "violated"); law++) {
        if (law == a->declared.sampling || law == PB_STRATIFIED)
            continue;
        json_t *check = pb_step_aside(a);
        check_law(a, law);
        if (pb_step_back(a, check))
            pb_reword(a, "%s. These pairs have the sampling %s; declare it so, if it is meant",
                      pb_json_get_text(check, "message"), pb_sampling_names[law]);
    }
}

void pb_check_large_pairs(pb_audit *a)
{
    const pb_sampling law = a->declared.sampling;
    if (has_a_law(a) && law == PB_EPOCHS) {
        take_census(a, (sampling){law, MOST_ROWS_OF_AN_EPOCH, 20000}, 4);
    } else {
        take_census(a, (sampling){law, 1000, 10000}, 4);
        take_census(a, (sampling){law, 100000, 5000}, 2);
    }
}

void pb_check_pairs_seed(pb_audit *a)
{
    const size_t failed = pb_json_get_count(json_object_get(a->replayed, "request"), "n");
    for (size_t n = 3; n <= 300 && has_a_law(a); n *= 10)
        if ((!failed || n == failed) && ask(a, &(sampling){.n = n, .count = 20}) &&
            !pb_is_repeatable(a, "pairs"))
            pb_accuse(a, "equal seeds give different pairs, so two runs cannot be coupled");
}
