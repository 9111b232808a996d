/* Where every path of the reference is known, a reply is the result of one, and has its frequency.
 */
#include "property_tests/audit/compare.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/tally.h"

enum {
    FEW_PATHS = 30 /* with more, a slight bias that many results share shows sooner in ranks */
};

_Static_assert((size_t)PB_MOST_PATHS <= (size_t)PB_MOST_OUTCOMES, "a path may be an outcome");

/* The first path that explains reply k. If none does, it says so and returns their number. */
static size_t path_of(pb_audit *a, const pb_runs *walk, pb_query *q, size_t k)
{
    const double *reply = pb_reply_to(a, q, k);
    for (size_t path = 0; reply && path < walk->count; path++)
        if (pb_largest_gap(reply, pb_result_of(walk, path), walk->length, 2 * walk->error[path]) <=
            walk->error[path])
            return path;
    if (reply) {
        q->witness = k;
        pb_show_witness(a, q);
        pb_accuse(a, "%s not the result of any of the %zu sequence%s of draws %s",
                  q->average ? "w with its average is" : "w is", walk->count,
                  walk->count == 1 ? "" : "s", pb_where(q).message);
    }
    return walk->count;
}

/* ---- frequencies ---- */

/* Paths whose results a reply cannot tell apart make one outcome, which is named after the first.
 */
typedef struct {
    const pb_runs *walk;
    pb_query *q;
    size_t outcome[PB_MOST_PATHS];
    bool has_last_row[PB_MOST_PATHS]; /* every path of the outcome */
} outcomes;

static size_t outcome_of(const outcomes *o, size_t path)
{
    while (o->outcome[path] != path)
        path = o->outcome[path];
    return path;
}

static void join_paths(outcomes *o)
{
    const pb_runs *walk = o->walk;
    for (size_t path = 0; path < walk->count; path++) {
        o->outcome[path] = path;
        for (size_t other = 0; other < path; other++) {
            const double near = walk->error[path] + walk->error[other];
            if (pb_largest_gap(pb_result_of(walk, path), pb_result_of(walk, other), walk->length,
                               2 * near) > near)
                continue;
            const size_t one = outcome_of(o, path), another = outcome_of(o, other);
            o->outcome[one > another ? one : another] = one > another ? another : one;
        }
    }
}

static void name_outcome(char *text, size_t size, size_t path, const void *context)
{
    const outcomes *o = context;
    const pb_drawn *drawn = &o->walk->drawn[path];
    const double *w = pb_result_of(o->walk, path);
    if (drawn->count == 1 && pb_norm(w, o->walk->length) == 0) {
        snprintf(text, size, "a pair without a gradient, which must still use up a step,");
        return;
    }
    int length = drawn->count == 0 ? snprintf(text, size, "the result with w[0] = %.6g", *w)
                                   : snprintf(text, size, "the result of the pair%s",
                                              drawn->count > 1 ? "s" : "");
    for (size_t k = 0; k < drawn->count && k < PB_PAIRS_KEPT; k++)
        length += snprintf(text + length, size - (size_t)length, "%s (%zu, %zu)", k ? "," : "",
                           drawn->first[k].i, drawn->first[k].j);
    snprintf(text + length, size - (size_t)length, drawn->count > PB_PAIRS_KEPT ? ", ..." : "%s",
             "");
}

static void name_row(char *text, size_t size, size_t has_last_row, const void *context)
{
    (void)context;
    snprintf(text, size, has_last_row ? "row n-1" : "a pair without row n-1");
}

static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    const outcomes *o = context;
    const size_t path = path_of(a, o->walk, o->q, tally[1].total);
    if (path == o->walk->count)
        return;
    pb_count_outcome(&tally[0], o->has_last_row[outcome_of(o, path)]);
    pb_count_outcome(&tally[1], outcome_of(o, path));
}

static void compare_frequencies(pb_audit *a, const pb_runs *walk, pb_query *q, size_t runs)
{
    outcomes o = {walk, q};
    pb_census census = {{{.outcomes = walk->drawn->count == 1 ? 2 : 0, .name = name_row},
                         {.outcomes = walk->count, .name = name_outcome}},
                        draw,
                        &o,
                        runs};
    snprintf(census.setting, sizeof census.setting, "%.*s", (int)sizeof census.setting - 1,
             pb_where(q).message);
    join_paths(&o);
    for (size_t path = 0; path < walk->count; path++) {
        const pb_pair pair = *walk->drawn[path].first;
        bool *every = &o.has_last_row[outcome_of(&o, path)];
        *every = (*every || outcome_of(&o, path) == path) &&
                 (pair.i == q->S.n - 1 || pair.j == q->S.n - 1);
    }
    for (size_t path = 0; path < walk->count; path++) {
        census.tally[0].probability[o.has_last_row[outcome_of(&o, path)]] +=
            walk->probability[path];
        census.tally[1].probability[outcome_of(&o, path)] += walk->probability[path];
    }
    pb_take_census(a, &census);
}

void pb_compare(pb_audit *a, pb_runner *runner, pb_query *q)
{
    const pb_runs *walk = &runner->walk;
    const size_t runs = q->replies > q->runs ? q->replies : q->runs;
    const bool walked = walk->count > 0 && walk->delicate == 0;
    for (size_t k = 0; walked && k < runs && pb_is_open(a); k++)
        path_of(a, walk, q, k);
    if (walked && q->whole_law && pb_is_open(a))
        compare_frequencies(a, walk, q, runs);
    if (!walked || (q->whole_law && walk->count > FEW_PATHS))
        pb_compare_ranks(a, runner, q);
}
