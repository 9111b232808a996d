/* Means and quantiles of a trial's outputs. */
#include <fenv.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/engine/evaluation.h"
#include "property_tests/engine/limits.h"

#define ONE_STANDARD_ERROR 0.16 /* as a one-sided level */
#define RARE 0.05               /* of an equal share */
#define FEW_SIGHTINGS 30

/* A weighted mean and variance, summed about the first sample to avoid cancellation. A walk needs
 * no variance, and starts in a far tail, so it is summed about 0. */
typedef struct {
    double origin, squares;
    pb_sum sum;
} moments;

typedef struct {
    pb_output output; /* an end of its range is dropped if a run leaves it */
    moments value, lo, hi;
    double rounding, size;
    double below, above; /* the widest gaps of any run */
    pb_atom *atom;
} tally;

typedef struct {
    pb_evaluation *state;
    const pb_trial *trial;
    size_t outputs, runs;
    pb_sum weight;
    pb_interval out[PB_MAX_OUTPUTS];
    tally tally[PB_MAX_OUTPUTS];
} estimation;

static void add_moment(moments *m, double x, double weight, bool first)
{
    m->origin = first && (weight == 1 || isinf(x)) ? x : m->origin;
    const double offset = x == m->origin ? 0 : x - m->origin;
    pb_sum_add(&m->sum, weight * offset);
    m->squares += weight * offset * offset;
}

static pb_moments moments_of(const moments *m, double total)
{
    const double offset = pb_sum_total(&m->sum) / total;
    if (isinf(m->origin) || isinf(offset))
        return (pb_moments){total, isinf(m->origin) ? m->origin : offset, 0};
    const double variance = isinf(m->squares) ? INFINITY : m->squares / total - offset * offset;
    return (pb_moments){total, m->origin + offset, fmax(variance, 0)};
}

/* A correct subject stays within the range, so a run outside it proves the range useless, and costs
 * no false alarm. */
static pb_interval within_range(pb_output *output, pb_interval x)
{
    if (x.hi + x.rounding < output->low - 1e-9 * fabs(output->low))
        output->low = -INFINITY;
    if (x.lo - x.rounding > output->high + 1e-9 * fabs(output->high))
        output->high = INFINITY;
    if (x.lo < x.hi) {
        x.lo = fmin(fmax(x.lo, output->low), x.value);
        x.hi = fmax(fmin(x.hi, output->high), x.value);
    }
    return x;
}

static void add_run(tally *t, pb_interval x, double weight, size_t run)
{
    if (t->atom) {
        t->atom[run] = (pb_atom){x.value, weight};
        t->below = fmax(t->below, x.value - x.lo);
        t->above = fmax(t->above, x.hi - x.value);
        t->rounding = fmax(t->rounding, x.rounding);
        return;
    }
    x = within_range(&t->output, x);
    add_moment(&t->value, x.value, weight, run == 0);
    add_moment(&t->lo, x.lo, weight, run == 0);
    add_moment(&t->hi, x.hi, weight, run == 0);
    t->rounding += weight * x.rounding;
    t->size += weight * (fabs(x.value) + fabs(t->value.origin));
}

static void run(void *context, pb_source *source)
{
    estimation *e = context;
    e->trial->run(e->trial->context, source, e->out);
}

static _Noreturn void end_undefined(const estimation *e, size_t k)
{
    const bool overflow = !isnan(e->out[k].value) || fetestexcept(FE_OVERFLOW);
    char reason[200];
    snprintf(reason, sizeof reason, "a run %s in '%s'", overflow ? "overflowed" : "gave NaN",
             e->tally[k].output.name);
    if (overflow)
        pb_overflowed(e->state, reason);
    pb_give_up(&e->state->lab, reason);
}

static void record(void *context, double weight)
{
    estimation *e = context;
    if (weight == 0)
        return;
    for (size_t k = 0; k < e->outputs; k++) {
        if (!isfinite(e->out[k].value) || isnan(e->out[k].lo) || isnan(e->out[k].hi) ||
            isnan(e->out[k].rounding))
            end_undefined(e, k);
        add_run(&e->tally[k], e->out[k], weight, e->runs);
    }
    pb_sum_add(&e->weight, weight);
    e->runs++;
}

static void reset(void *context)
{
    estimation *e = context;
    e->runs = 0;
    e->weight = (pb_sum){0};
    for (size_t k = 0; k < e->outputs; k++)
        e->tally[k] = (tally){.output = e->trial->outputs[k], .atom = e->tally[k].atom};
}

/* ---- means ---- */

static pb_range normal_limits(pb_moments lo, pb_moments hi, double level)
{
    const double z = gsl_cdf_tdist_Qinv(level, fmax(lo.n - 1, 1)) / sqrt(fmax(lo.n - 1, 1));
    return (pb_range){lo.mean - z * sqrt(lo.variance), hi.mean + z * sqrt(hi.variance)};
}

static pb_range finite_sample_limits(const pb_output *output, pb_moments lo, pb_moments hi,
                                     double level)
{
    return (pb_range){pb_mean_lower(lo, output->low, level),
                      pb_mean_upper(hi, output->high, level)};
}

/* Whether a population has an atom that is far rarer than the others, and that the runs may not
 * have drawn. Their spread then says nothing of the mean. */
static bool may_miss_an_atom(const pb_lab *lab, double runs)
{
    const double draws = runs * fmax(pb_case_number(lab->c, "n"), 1);
    for (const pb_field *field = lab->fields; field->name; field++) {
        const pb_entry *atoms =
            field->type == PB_POPULATION ? pb_case_find(lab->c, field->name) : NULL;
        for (size_t a = 0; atoms && a < atoms->rows; a++) {
            const double p = *pb_entry_prob(atoms, a);
            if (p > 0 && p * (double)atoms->rows < RARE && p * draws < FEW_SIGHTINGS)
                return true;
        }
    }
    return false;
}

static void put_mean(estimation *e, const tally *t, pb_passed passed)
{
    const pb_output *output = &t->output;
    const double total = pb_sum_total(&e->weight);
    const pb_moments lo = moments_of(&t->lo, total), hi = moments_of(&t->hi, total);
    const pb_interval mean = {moments_of(&t->value, total).mean, lo.mean, hi.mean,
                              (t->rounding + 2 * passed.rounding * t->size) / total};
    if (passed.exact) {
        pb_put_interval(&e->state->lab, output->name, mean);
        return;
    }
    const double level = pb_next_level(e->state);
    pb_moments hoped_lo = lo, hoped_hi = hi;
    hoped_lo.n = hoped_hi.n = fmax(passed.hoped, total);
    pb_range limits[PB_LAYERS] = {
        [PB_SEEN] = {lo.mean - sqrt(lo.variance / total), hi.mean + sqrt(hi.variance / total)},
        [PB_NORMAL] = normal_limits(lo, hi, pb_doubt_of(e->state->budget)),
        [PB_CLEAR] = normal_limits(lo, hi, PB_CLEAR_LEVEL),
        [PB_LIKELY] = finite_sample_limits(output, lo, hi, pb_doubt_of(e->state->budget)),
        [PB_SURE] = finite_sample_limits(output, lo, hi, level),
        [PB_HOPED] = finite_sample_limits(output, hoped_lo, hoped_hi, level)};
    if (output->statistic == PB_NORMAL_MEAN) {
        limits[PB_LIKELY] = limits[PB_NORMAL];
        limits[PB_SURE] = limits[PB_HOPED] = normal_limits(lo, hi, level);
        e->state->outcome->approximate = true;
    } else if (may_miss_an_atom(&e->state->lab, total)) {
        limits[PB_SEEN] = limits[PB_NORMAL] = limits[PB_CLEAR] = limits[PB_LIKELY];
    } else if (t->size == 0) { /* every run gave 0, which says nothing of a rare event */
        limits[PB_NORMAL] = limits[PB_CLEAR] = limits[PB_LIKELY];
    }
    pb_put_sampled(e->state, output->name, mean, limits);
}

/* ---- quantiles ---- */

static int from_the_top(const void *a, const void *b)
{
    const pb_atom *p = a, *q = b;
    return p->value != q->value ? pb_ascending(&q->value, &p->value)
                                : pb_ascending(&p->weight, &q->weight);
}

/* The least x with P(X > x) <= delta. */
static double quantile(const pb_distribution *law, double delta)
{
    pb_sum above = {0};
    size_t k = 0;
    for (; k + 1 < law->count; k++) {
        pb_sum_add(&above, law->atom[k].weight);
        if (pb_sum_total(&above) > delta * law->total)
            break;
    }
    return law->atom[k].value;
}

/* Order statistics: to compare these with a threshold is to make the exact binomial test. */
static pb_range quantile_limits(const tally *t, size_t n, double level)
{
    const size_t from_top = pb_quantile_rank(n, t->output.delta, level),
                 from_bottom = pb_quantile_rank(n, 1 - t->output.delta, level);
    return (pb_range){from_bottom ? t->atom[n - from_bottom].value - t->below : -INFINITY,
                      from_top ? t->atom[from_top - 1].value + t->above : INFINITY};
}

static void put_quantile(estimation *e, const tally *t, pb_passed passed)
{
    const char *name = t->output.name;
    qsort(t->atom, e->runs, sizeof *t->atom, from_the_top);
    const pb_distribution law = {t->atom, e->runs, pb_sum_total(&e->weight), t->output.delta};
    /* A tail that equals delta but for rounding may fall on either side of it. */
    const double x = quantile(&law, law.delta * (1 + 2 * passed.rounding)),
                 high = quantile(&law, law.delta * (1 - 2 * passed.rounding));
    const pb_interval value = {x, x - t->below, high + t->above, t->rounding};
    if (passed.exact) {
        pb_put_interval(&e->state->lab, name, value);
    } else {
        pb_range limits[PB_LAYERS] = {
            [PB_SEEN] = quantile_limits(t, e->runs, ONE_STANDARD_ERROR),
            [PB_CLEAR] = quantile_limits(t, e->runs, PB_CLEAR_LEVEL),
            [PB_LIKELY] = quantile_limits(t, e->runs, pb_doubt_of(e->state->budget)),
            [PB_SURE] = quantile_limits(t, e->runs, pb_next_level(e->state))};
        limits[PB_NORMAL] = limits[PB_HOPED] = limits[PB_LIKELY];
        pb_put_sampled(e->state, name, value, limits);
    }
    e->state->distribution[pb_symbol_named(e->state, name)] = law;
}

void pb_serve_estimate(pb_lab *lab, const pb_trial *trial)
{
    estimation e = {.state = pb_evaluation_of(lab), .trial = trial};
    double cost = trial->cost;
    for (; trial->outputs[e.outputs].name; e.outputs++)
        cost += trial->outputs[e.outputs].statistic == PB_QUANTILE ? 150 : 25;
    for (size_t k = 0; k < e.outputs; k++)
        if (trial->outputs[k].statistic == PB_QUANTILE)
            e.tally[k].atom = pb_allocate(lab, pb_most_runs(e.state, cost), sizeof(pb_atom));
    reset(&e);
    const pb_passed passed = pb_run_pass(e.state, &(pb_pass){run, record, reset, &e, cost});
    for (const tally *t = e.tally; t < e.tally + e.outputs; t++)
        (t->atom ? put_quantile : put_mean)(&e, t, passed);
}
