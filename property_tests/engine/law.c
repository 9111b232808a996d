/* The total variation between a trial's law and a reference law. */
#include <math.h>

#include "core/numeric/vector.h"
#include "property_tests/engine/evaluation.h"
#include "property_tests/engine/limits.h"

typedef struct {
    const pb_law *law;
    size_t outcome;
    pb_sum *weight; /* of each outcome, and last of all others */
} histogram;

static void run(void *context, pb_source *source)
{
    histogram *h = context;
    h->outcome = h->law->run(h->law->context, source);
}

static void record(void *context, double weight)
{
    histogram *h = context;
    pb_sum_add(&h->weight[h->outcome < h->law->outcomes ? h->outcome : h->law->outcomes], weight);
}

static void reset(void *context)
{
    histogram *h = context;
    for (size_t k = 0; k <= h->law->outcomes; k++)
        h->weight[k] = (pb_sum){0};
}

static double reference(const histogram *h, size_t k)
{
    return k < h->law->outcomes ? h->law->reference[k] : 0;
}

/* How far a probability must lie above p, from k successes in n. */
static double excess(size_t k, size_t n, double p, double level)
{
    return (double)k > p * (double)n && pb_binomial_tail(k, n, p) <= level
               ? fmax(pb_probability_lower(k, n, level) - p, 0)
               : 0;
}

/* The distance is the total excess of the outcomes, and also their total shortfall. Each has exact
 * binomial limits, joined by a union bound. An outcome off the support is a certain fault, and
 * counts at its frequency. */
static double lower_limit(const histogram *h, size_t n, double level)
{
    const double share = level / (2 * (double)(h->law->outcomes + 1));
    double over = 0, under = 0;
    for (size_t k = 0; k <= h->law->outcomes; k++) {
        const size_t count = (size_t)pb_sum_total(&h->weight[k]);
        const double p = fmin(reference(h, k), 1);
        over += p == 0 ? (double)count / (double)n : excess(count, n, p, share);
        under += excess(n - count, n, 1 - p, share);
    }
    return fmax(over, under);
}

void pb_serve_compare(pb_lab *lab, const pb_law *law)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    histogram h = {law, .weight = pb_allocate(lab, law->outcomes + 1, sizeof(pb_sum))};
    const pb_passed passed = pb_run_pass(state, &(pb_pass){run, record, reset, &h, law->cost});
    const double total = passed.exact ? 1 : (double)passed.runs;
    double distance = 0;
    for (size_t k = 0; k <= law->outcomes; k++)
        distance += fabs(pb_sum_total(&h.weight[k]) / total - reference(&h, k)) / 2;
    /* A reference may have been summed path by path. */
    const pb_interval tv = pb_about(
        distance,
        passed.rounding + pb_rounding(1, (double)(passed.exact ? passed.runs : law->outcomes)));
    if (passed.exact) {
        pb_put_interval(lab, law->name, tv);
        return;
    }
    /* Samples can refute a law, but never show that the distance is 0. */
    const pb_range likely = {lower_limit(&h, passed.runs, PB_LIKELY_LEVEL), 1};
    const pb_range sure = {lower_limit(&h, passed.runs, pb_next_level(state)), 1};
    const pb_range clear = {likely.lo > 0 ? lower_limit(&h, passed.runs, PB_CLEAR_LEVEL) : 0, 1};
    const pb_range limits[PB_LAYERS] = {[PB_SEEN] = likely, likely, clear, likely, sure, likely};
    pb_put_sampled(state, law->name, tv, limits);
}
