/* Runs a measure: its memory, its quantities, and its early end. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "property_tests/engine/bench.h"

#define MAX_CASE_BYTES ((size_t)1 << 30)
#define MAX_WORK_OF_A_LOOK 4e9

struct pb_holding {
    struct pb_holding *older;
    void (*release)(void *);
    void *resource;
    max_align_t memory[];
};

const char *pb_verdict_name(pb_verdict verdict)
{
    static const char *const names[] = {"inapplicable", "holds", "inconclusive", "error",
                                        "violated"};
    return names[verdict];
}

static __attribute__((noreturn)) void stop(pb_lab *lab, bool is_error, const char *reason)
{
    pb_bench *bench = pb_bench_of(lab);
    bench->outcome->verdict = is_error ? PB_ERROR : PB_INAPPLICABLE;
    snprintf(bench->outcome->reason, sizeof bench->outcome->reason, "%s", reason);
    longjmp(bench->stop, 1);
}

_Noreturn void pb_bench_refuse(pb_bench *bench, const char *reason)
{
    bench->outcome->too_large = true;
    stop(&bench->lab, false, reason);
}

void pb_bench_afford(pb_bench *bench, double work)
{
    if (!(work <= PB_MAX_WORK))
        pb_bench_refuse(bench,
                        "the case needs more work than the limit of about 20 seconds a trial");
}

static struct pb_holding *hold(pb_bench *bench, size_t bytes)
{
    struct pb_holding *holding = calloc(1, sizeof *holding + bytes);
    if (holding) {
        holding->older = bench->holdings;
        bench->holdings = holding;
        bench->bytes += bytes;
    }
    return holding;
}

static void *allocate(pb_lab *lab, size_t count, size_t size)
{
    pb_bench *bench = pb_bench_of(lab);
    if ((double)count * (double)size > (double)(MAX_CASE_BYTES - bench->bytes))
        pb_bench_refuse(bench, "the case needs more memory than the limit of 1 GiB");
    struct pb_holding *holding = hold(bench, count * size);
    if (!holding)
        stop(lab, true, "out of memory");
    return holding->memory;
}

static void defer(pb_lab *lab, void (*release)(void *), void *resource)
{
    struct pb_holding *holding = resource ? hold(pb_bench_of(lab), 0) : NULL;
    if (!holding) {
        if (resource)
            release(resource);
        stop(lab, true, "out of memory");
    }
    holding->release = release;
    holding->resource = resource;
}

static void release_all(pb_bench *bench)
{
    while (bench->holdings) {
        struct pb_holding *holding = bench->holdings;
        bench->holdings = holding->older;
        if (holding->release)
            holding->release(holding->resource);
        free(holding);
    }
}

static void spend(pb_lab *lab, double cost)
{
    pb_bench_afford(pb_bench_of(lab), cost);
    pb_bench_of(lab)->outcome->work += cost;
}

size_t pb_bench_symbol(pb_bench *bench, const char *name)
{
    const size_t symbol = pb_scope_find(&bench->question->scope, name);
    if (symbol == bench->question->scope.count) {
        char reason[100];
        snprintf(reason, sizeof reason, "the measure does not declare the quantity '%s'", name);
        stop(&bench->lab, true, reason);
    }
    return symbol;
}

static void put_symbol(pb_bench *bench, size_t symbol, pb_interval x)
{
    const uint64_t bit = UINT64_C(1) << symbol;
    x.rounding *= fmax(bench->budget->coarseness, 1);
    bench->value[symbol] = x.value;
    bench->range[PB_ROUNDED][symbol] = (pb_range){x.value - x.rounding, x.value + x.rounding};
    for (size_t layer = PB_SEEN; layer < PB_LAYERS; layer++)
        bench->range[layer][symbol] = (pb_range){x.lo - x.rounding, x.hi + x.rounding};
    bench->inexact = x.lo < x.hi ? bench->inexact | bit : bench->inexact & ~bit;
    bench->statistical &= ~bit;
    bench->distribution[symbol].count = 0;
}

static void put(pb_lab *lab, const char *name, pb_interval x)
{
    put_symbol(pb_bench_of(lab), pb_bench_symbol(pb_bench_of(lab), name), x);
}

void pb_bench_put_sampled(pb_bench *bench, const char *name, pb_interval x,
                          const pb_range limits[PB_LAYERS])
{
    const size_t symbol = pb_bench_symbol(bench, name);
    put_symbol(bench, symbol, x);
    x.rounding *= fmax(bench->budget->coarseness, 1);
    for (size_t layer = PB_SEEN; layer < PB_LAYERS; layer++)
        bench->range[layer][symbol] =
            (pb_range){limits[layer].lo - x.rounding, limits[layer].hi + x.rounding};
    bench->inexact |= UINT64_C(1) << symbol;
    bench->statistical |= UINT64_C(1) << symbol;
}

/* The sum over k of 1/(k (k + 1)) is 1. */
double pb_bench_next_level(pb_bench *bench)
{
    const double k = (double)++bench->limits;
    return bench->budget->level / (2 * k * (k + 1));
}

static double get(pb_lab *lab, const char *name)
{
    return pb_bench_of(lab)->value[pb_bench_symbol(pb_bench_of(lab), name)];
}

static bool needs(pb_lab *lab, const char *name)
{
    return pb_bench_of(lab)->question->uses >> pb_bench_symbol(pb_bench_of(lab), name) & 1U;
}

static const pb_engine engine = {allocate,
                                 defer,
                                 stop,
                                 spend,
                                 put,
                                 get,
                                 needs,
                                 pb_serve_admit,
                                 pb_serve_judge,
                                 pb_serve_estimate,
                                 pb_serve_compare,
                                 pb_serve_rung};

static void put_fields(pb_bench *bench)
{
    size_t symbol = 0;
    for (const pb_field *field = bench->lab.fields; field->name; field++) {
        if (!pb_is_number(field))
            continue;
        const pb_entry *entry = pb_case_find(bench->lab.c, field->name);
        double largest = entry ? entry->value[0] : 0;
        for (size_t k = 1; entry && k < entry->rows; k++)
            largest = fmax(largest, entry->value[k]);
        put_symbol(bench, symbol++, pb_about(largest, 0));
    }
    while (symbol < bench->question->scope.count)
        put_symbol(bench, symbol++, pb_about(NAN, 0));
}

static void run_measure(pb_bench *bench)
{
    if (setjmp(bench->stop) != 0)
        return;
    bench->question->claim->measure->run(&bench->lab);
    if (!bench->judged)
        pb_serve_judge(&bench->lab);
    if (bench->outcome->verdict == PB_INAPPLICABLE)
        stop(&bench->lab, false, "no line applies");
}

void pb_evaluate(pb_outcome *outcome, const pb_question *q, const pb_case *c,
                 const pb_budget *budget)
{
    *outcome = (pb_outcome){.lines = q->lines, .work = 5000};
    for (pb_line_outcome *line = outcome->line; line < outcome->line + q->lines; line++)
        line->lhs = line->rhs = line->ratio = line->likely_ratio = line->probability = line->delta =
            NAN;
    pb_bench bench = {
        {c, q->claim->measure->fields, q->subject, &engine}, q, budget, .outcome = outcome};
    put_fields(&bench);
    run_measure(&bench);
    release_all(&bench);
}

static bool worth_another_look(const pb_outcome *outcome, bool insist)
{
    if (!outcome->sampled || outcome->work > MAX_WORK_OF_A_LOOK ||
        (outcome->verdict != PB_HOLDS && outcome->verdict != PB_INCONCLUSIVE))
        return false;
    for (size_t k = 0; k < outcome->lines; k++)
        insist = insist || outcome->line[k].suspect;
    /* A ladder is its claim's only case. */
    return insist || (outcome->rungs > 0 && outcome->verdict == PB_INCONCLUSIVE);
}

void pb_decide(pb_outcome *outcome, const pb_question *q, const pb_case *c, pb_budget *budget,
               bool insist)
{
    pb_budget share = *budget;
    share.level /= PB_LOOKS;
    pb_evaluate(outcome, q, c, &share);
    while (share.look + 1 < PB_LOOKS && worth_another_look(outcome, insist)) {
        share.look++;
        pb_evaluate(outcome, q, c, &share);
    }
    budget->look = share.look;
}

size_t pb_leading_line(const pb_outcome *outcome)
{
    const pb_verdict least = outcome->verdict >= PB_ERROR ? outcome->verdict : PB_HOLDS;
    for (size_t k = 0; k < outcome->lines; k++)
        if (outcome->line[k].verdict >= least)
            return k;
    return 0;
}

size_t pb_tightest_line(const pb_outcome *outcome)
{
    size_t best = pb_leading_line(outcome);
    for (size_t k = 0; k < outcome->lines; k++)
        if (!isnan(outcome->line[k].ratio) &&
            !(outcome->line[k].ratio <= outcome->line[best].ratio))
            best = k;
    return best;
}
