/* `pairs`: uniform on the ordered pairs i != j, and independent from step to step. */
#include "property_tests/audit/tally.h"

enum {
    SMALL = 8,
    JOINT = 6,
    BUCKETS = 16
};

typedef struct {
    size_t n, count; /* of a request */
} sampling;

/* False, with an accusation, if it is no pair of distinct rows. */
static bool read_pair(pb_audit *a, pb_pair *pair, size_t k, size_t n)
{
    const json_t *given = json_array_get(json_object_get(a->reply, "pairs"), k);
    const double i = json_number_value(json_array_get(given, 0)),
                 j = json_number_value(json_array_get(given, 1));
    if (i < 0 || j < 0 || i >= (double)n || j >= (double)n)
        pb_accuse(a, "pair %zu of the reply is (%g, %g), but rows count from 0 to n-1 = %zu", k, i,
                  j, n - 1);
    else if (i == j)
        pb_accuse(a, "i = j is drawn: pair %zu of the reply is (%g, %g)", k, i, j);
    else
        *pair = (pb_pair){(size_t)i, (size_t)j};
    return pb_is_open(a);
}

static size_t number_of(pb_pair pair, size_t n)
{
    return pair.i * (n - 1) + pair.j - (pair.j > pair.i);
}

static pb_pair pair_numbered(size_t number, size_t n)
{
    const size_t i = number / (n - 1), other = number % (n - 1);
    return (pb_pair){i, other + (other >= i)};
}

static void name_row(char *text, size_t size, size_t row, const void *context)
{
    snprintf(text, size, row + 1 == ((const sampling *)context)->n ? "row n-1" : "row %zu", row);
}

static void name_order(char *text, size_t size, size_t descending, const void *context)
{
    (void)context;
    snprintf(text, size, "a pair with i %c j", descending ? '>' : '<');
}

static void name_pair(char *text, size_t size, size_t number, const void *context)
{
    const pb_pair pair = pair_numbered(number, ((const sampling *)context)->n);
    snprintf(text, size, "the pair (%zu, %zu)", pair.i, pair.j);
}

static void name_two_pairs(char *text, size_t size, size_t number, const void *context)
{
    const size_t n = ((const sampling *)context)->n;
    const pb_pair first = pair_numbered(number / (n * (n - 1)), n),
                  second = pair_numbered(number % (n * (n - 1)), n);
    snprintf(text, size, "successive pairs are not independent: (%zu, %zu) followed by (%zu, %zu)",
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

/* Rows are counted from i and j in turn, and successive pairs do not overlap, so that the draws of
 * each tally are independent. */
static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    const sampling *s = context;
    const size_t n = s->n;
    pb_pair pair = {0}, before = {0};
    if (n < 2 || !pb_ask_pairs(a, n, s->count))
        return;
    for (size_t k = 0; k < s->count && read_pair(a, &pair, k, n); k++, before = pair) {
        const size_t row = k % 2 ? pair.j : pair.i;
        pb_count_outcome(&tally[0], n <= PB_MOST_OUTCOMES ? row : row * BUCKETS / n);
        pb_count_outcome(&tally[1], pair.i > pair.j);
        pb_count_outcome(&tally[2], n <= SMALL
                                        ? number_of(pair, n)
                                        : ((pair.j + n - pair.i) % n - 1) * BUCKETS / (n - 1));
        if (n <= JOINT && k % 2 == 1)
            pb_count_outcome(&tally[3], number_of(before, n) * n * (n - 1) + number_of(pair, n));
    }
}

static void take_census(pb_audit *a, sampling s, size_t requests)
{
    const size_t n = s.n, pairs = n * (n - 1);
    pb_census census = {.draw = draw, .context = &s, .requests = requests};
    snprintf(census.setting, sizeof census.setting, "with n = %zu", n);
    pb_make_uniform(&census.tally[0], n <= PB_MOST_OUTCOMES ? n : BUCKETS,
                    n <= PB_MOST_OUTCOMES ? name_row : name_range);
    pb_make_uniform(&census.tally[1], 2, name_order);
    pb_make_uniform(&census.tally[2], n <= SMALL ? pairs : BUCKETS,
                    n <= SMALL ? name_pair : name_gap);
    for (size_t k = 0; n > SMALL && k < BUCKETS; k++) { /* the n - 1 gaps do not divide evenly */
        const size_t gaps =
            ((k + 1) * (n - 1) + BUCKETS - 1) / BUCKETS - (k * (n - 1) + BUCKETS - 1) / BUCKETS;
        census.tally[2].probability[k] = (double)gaps / (double)(n - 1);
    }
    if (n <= JOINT)
        pb_make_uniform(&census.tally[3], pairs * pairs, name_two_pairs);
    pb_take_census(a, &census);
}

static void check_seeds(pb_audit *a)
{
    for (size_t n = 3; n <= 1000; n *= 10) {
        const uint64_t mark = pb_mark(&a->source);
        json_t *first =
            pb_ask_pairs(a, n, 20) ? json_incref(json_object_get(a->reply, "pairs")) : NULL;
        pb_rewind(&a->source, mark);
        if (pb_ask_pairs(a, n, 20) && !json_equal(first, json_object_get(a->reply, "pairs")))
            pb_accuse(a, "equal seeds give different pairs, so two runs cannot be coupled");
        json_decref(first);
    }
}

void pb_audit_pairs(pb_audit *a)
{
    if (pb_begin_check(a, "pairs.law",
                       "for n = 2 to 8, pairs are uniform and successive ones independent")) {
        take_census(a, (sampling){3, 2}, 1000); /* the first pairs of many seeds */
        for (size_t n = 2; n <= SMALL; n++)
            take_census(a, (sampling){n, 1000}, 24);
    }
    if (pb_begin_check(a, "pairs.large",
                       "for n = 1000 and 100000, pairs are in range and show no gross bias")) {
        take_census(a, (sampling){1000, 10000}, 4);
        take_census(a, (sampling){100000, 5000}, 2);
    }
    if (pb_begin_check(a, "pairs.seed", "equal seeds give equal pairs"))
        check_seeds(a);
}
