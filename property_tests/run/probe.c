#include "property_tests/run/probe.h"

#include <math.h>

#include "theorems/borrowed.h"

#define MOST_NUMBERS 2e5 /* in a case, so that its witness stays a few megabytes */
#define MOST_COUNT 4e6
#define COST_OF_A_NUMBER 12 /* to expand it and check it */
#define INSIDE 1e-12 /* how far inside an edge a case is put, so that it is not by rounding */

enum {
    SECANT_STEPS = 7,
    TRIES = 6
};

/* A measure may loop over a count without declaring it, so each count is charged as well. */
static bool fits(pb_prober *s, const pb_pattern *p)
{
    const double numbers = pb_pattern_numbers(p, s->scales.fields), limit = s->budget.limit;
    double largest = 0;
    for (size_t k = 0; k < s->scales.count; k++)
        if (s->scales.scale[k].kind == PB_SCALE_OF_COUNT)
            largest = fmax(largest, pb_size_along(p, &s->scales, k));
    const double cost = COST_OF_A_NUMBER * numbers + largest;
    const bool fitting = limit == 0 || pb_case_lender(&p->small) ||
                         (numbers <= MOST_NUMBERS && largest <= MOST_COUNT && cost <= limit);
    s->spent += 2500 + (fitting ? cost : 0);
    return fitting;
}

static bool evaluate(pb_prober *s, const pb_pattern *p, const pb_budget *budget)
{
    pb_error error;
    s->outcome.verdict = PB_INAPPLICABLE;
    s->outcome.unmet = s->q->conditions;
    s->outcome.too_large = p->small.failed || !fits(s, p);
    if (s->outcome.too_large)
        return false;
    pb_expand(&s->c, p, s->scales.fields);
    if (pb_case_check(&s->c, s->scales.fields, &error) != PB_OK)
        return false;
    pb_evaluate(&s->outcome, s->q, &s->c, budget);
    s->spent += s->outcome.work;
    return s->outcome.verdict != PB_INAPPLICABLE;
}

bool pb_probe(pb_prober *s, const pb_pattern *p)
{
    const bool applies = evaluate(s, p, &s->budget);
    if (applies)
        pb_cover(&s->coverage, s->q, &s->c, &s->outcome);
    return applies;
}

void pb_pursue(pb_prober *prober)
{
    pb_budget budget = prober->budget;
    budget.level *= PB_LOOKS;
    budget.limit = 0;
    if (pb_is_suspect(&prober->outcome) && prober->outcome.verdict < PB_ERROR) {
        pb_decide(&prober->outcome, prober->q, &prober->c, &budget, false);
        prober->budget.look = budget.look;
        prober->spent += prober->outcome.work;
    }
}

/* ---- the edge of the hypotheses ---- */

typedef struct {
    pb_prober *s;
    const pb_pattern *from;
    pb_pattern moved;
    size_t scale, hypothesis;
} edge;

/* The balance of the hypothesis, after the scale is moved by that much. */
static double balance_at(edge *e, double amount)
{
    pb_budget budget = e->s->budget;
    budget.hypotheses_only = true;
    pb_pattern_copy(&e->moved, e->from);
    pb_rescale(&e->moved, &e->s->scales, e->scale, amount);
    e->s->outcome.balance[e->hypothesis] = NAN;
    evaluate(e->s, &e->moved, &budget);
    return e->s->outcome.balance[e->hypothesis];
}

static bool is_met(const edge *e, double balance)
{
    return !isnan(balance) && e->s->outcome.unmet > e->hypothesis;
}

/* Most hypotheses compare products of powers, so the balance is linear in the amount, and the
 * secant method lands at once. A count needs a whole step inside. */
static bool find_edge(edge *e, double balance)
{
    double before = 0, amount = -0.7;
    for (size_t step = 0; step < SECANT_STEPS; step++) {
        const double next = balance_at(e, amount);
        if (isnan(next) || next == balance || fabs(next) < INSIDE / 10)
            break;
        const double secant = amount - next * (amount - before) / (next - balance);
        before = amount;
        balance = next;
        amount = fmin(fmax(secant, amount - 12), amount + 12);
    }
    static const double margins[] = {INSIDE, 0, 1e-4, 0.11, 0.7};
    for (size_t k = 0; k < PB_LENGTH(margins) && before != 0; k++)
        if (is_met(e, balance_at(e, amount + copysign(margins[k], amount))))
            return true;
    return false;
}

bool pb_meet_hypotheses(pb_prober *s, pb_pattern *p, bool keep_points)
{
    edge e = {s, p, .hypothesis = s->outcome.unmet};
    double balance = e.hypothesis < s->q->conditions ? s->outcome.balance[e.hypothesis] : NAN;
    bool met = false;
    for (size_t tried = 0; tried < TRIES && !isnan(balance) && !met && s->scales.count > 0;
         tried++) {
        e.scale = tried == 0 && pb_coin(&s->source, 0.7) ? s->remedy
                                                         : pb_pick(&s->source, s->scales.count);
        const pb_scale_kind kind = s->scales.scale[e.scale].kind;
        if ((keep_points && kind != PB_SCALE_OF_COUNT && kind != PB_SCALE_OF_NUMBERS) ||
            !find_edge(&e, balance))
            continue;
        pb_pattern_swap(p, &e.moved);
        s->remedy = e.scale;
        e.hypothesis = s->outcome.unmet;
        met = s->outcome.verdict != PB_INAPPLICABLE;
        balance = e.hypothesis < s->q->conditions ? s->outcome.balance[e.hypothesis] : NAN;
    }
    pb_case_clear(&e.moved.small);
    return met;
}
