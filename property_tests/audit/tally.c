#include "property_tests/audit/tally.h"

#include <math.h>

#include "property_tests/engine/limits.h"

#define SUSPECT 0.005

enum {
    LOOKS = 3,
    MOST_REPLAYED = 1 << 18
};

void pb_count_outcome(pb_tally *tally, size_t outcome)
{
    tally->count[outcome]++;
    tally->total++;
}

void pb_make_uniform(pb_tally *tally, size_t outcomes,
                     void (*name)(char *, size_t, size_t, const void *))
{
    tally->outcomes = outcomes;
    tally->name = name;
    for (size_t k = 0; k < outcomes; k++)
        tally->probability[k] = 1 / (double)outcomes;
}

/* Two-sided, and multiplied by the number of outcomes. */
static double p_value(const pb_tally *t, size_t k)
{
    const double p = fmin(t->probability[k], 1);
    const size_t count = t->count[k];
    const double tail = (double)count > p * (double)t->total
                            ? pb_binomial_tail(count, t->total, p)
                            : pb_binomial_tail(t->total - count, t->total, 1 - p);
    return 2 * (double)t->outcomes * tail;
}

/* Of the outcomes that fail, one that never occurs is the plainest to tell. */
static size_t worst_outcome(const pb_tally *t, double level)
{
    size_t worst = 0;
    for (size_t k = 0; k < t->outcomes; k++) {
        if (t->count[k] == 0 && p_value(t, k) <= level)
            return k;
        worst = p_value(t, k) < p_value(t, worst) ? k : worst;
    }
    return worst;
}

static void accuse(pb_audit *a, const pb_census *census, const pb_tally *t, size_t k)
{
    char name[256];
    t->name(name, sizeof name, k, census->context);
    if (t->count[k] == 0)
        pb_accuse(a, "%s is never drawn %s: 0 times in %zu, where %.0f are due", name,
                  census->setting, t->total, t->probability[k] * (double)t->total);
    else
        pb_accuse(
            a,
            "%s is drawn too %s %s: a share of %.4f in %zu draws, where the definition gives %.4f",
            name, (double)t->count[k] > t->probability[k] * (double)t->total ? "often" : "rarely",
            census->setting, (double)t->count[k] / (double)t->total, t->total, t->probability[k]);
}

size_t pb_runs_of_replay(const pb_audit *a, size_t otherwise)
{
    const size_t runs = pb_json_get_count(a->replayed, "runs");
    return runs > 0 && runs <= MOST_REPLAYED ? runs : otherwise;
}

void pb_take_census(pb_audit *a, pb_census *census)
{
    const size_t requests = pb_runs_of_replay(a, census->requests);
    bool suspect = true;
    for (size_t look = 0, made = 0; look < LOOKS && suspect; look++) {
        for (; made < requests << 2 * look && pb_is_open(a); made++)
            census->draw(a, census->tally, census->context);
        suspect = false;
        for (const pb_tally *t = census->tally;
             t < census->tally + PB_MOST_TALLIES && pb_is_open(a); t++) {
            const size_t k = worst_outcome(t, pb_level(a));
            if (t->outcomes > 0 && p_value(t, k) <= pb_level(a)) {
                accuse(a, census, t, k);
                pb_json_put(a->check, "runs", pb_json_count(made));
            }
            suspect = suspect || (t->outcomes > 0 && p_value(t, k) <= SUSPECT);
        }
    }
}
