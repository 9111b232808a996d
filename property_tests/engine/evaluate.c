/* Runs a measure: its memory, its quantities, and its early end. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "property_tests/engine/evaluation.h"

#define MAX_CASE_BYTES ((size_t)1 << 30)
#define COST_OF_A_BYTE 0.1

struct pb_holding {
    struct pb_holding *older;
    void (*release)(void *);
    void *resource;
    max_align_t memory[];
};

/* ---- an early end ---- */

_Noreturn void pb_end_case(pb_evaluation *state)
{
    longjmp(state->stop, 1);
}

static _Noreturn void end_as(pb_evaluation *state, pb_verdict verdict, const char *reason)
{
    state->outcome->verdict = verdict;
    snprintf(state->outcome->reason, sizeof state->outcome->reason, "%s", reason);
    pb_end_case(state);
}

_Noreturn void pb_serve_stop(pb_lab *lab, bool is_error, const char *reason)
{
    end_as(pb_evaluation_of(lab), is_error ? PB_ERROR : PB_INAPPLICABLE, reason);
}

_Noreturn void pb_overflowed(pb_evaluation *state, const char *reason)
{
    state->outcome->overflow = true;
    end_as(state, PB_INCONCLUSIVE, reason);
}

_Noreturn void pb_refuse_as_too_large(pb_evaluation *state, const char *reason)
{
    state->outcome->too_large = true;
    pb_serve_stop(&state->lab, false, reason);
}

void pb_afford(pb_evaluation *state, double work)
{
    if (state->budget->limit > 0 && !(state->outcome->work + work <= state->budget->limit))
        pb_refuse_as_too_large(state, "the case needs more work than its budget");
    if (!(work <= PB_MAX_WORK))
        pb_refuse_as_too_large(
            state, "the case needs more work than the limit of about 20 seconds a trial");
}

/* ---- memory ---- */

static struct pb_holding *hold(pb_evaluation *state, size_t bytes)
{
    struct pb_holding *holding = calloc(1, sizeof *holding + bytes);
    if (holding) {
        holding->older = state->holdings;
        state->holdings = holding;
        state->bytes += bytes;
    }
    return holding;
}

void *pb_serve_allocate(pb_lab *lab, size_t count, size_t size)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    if ((double)count * (double)size > (double)(MAX_CASE_BYTES - state->bytes))
        pb_refuse_as_too_large(state, "the case needs more memory than the limit of 1 GiB");
    if (state->budget->bytes > 0 && state->bytes + count * size > state->budget->bytes)
        pb_refuse_as_too_large(state, "the case needs more memory than its budget");
    pb_spend(lab, COST_OF_A_BYTE * (double)(count * size));
    struct pb_holding *holding = hold(state, count * size);
    if (!holding)
        pb_serve_stop(lab, true, "out of memory");
    return holding->memory;
}

void pb_serve_defer(pb_lab *lab, void (*release)(void *), void *resource)
{
    struct pb_holding *holding = resource ? hold(pb_evaluation_of(lab), 0) : NULL;
    if (!holding) {
        if (resource)
            release(resource);
        pb_serve_stop(lab, true, "out of memory");
    }
    holding->release = release;
    holding->resource = resource;
}

static void release_all(pb_evaluation *state)
{
    while (state->holdings) {
        struct pb_holding *holding = state->holdings;
        state->holdings = holding->older;
        if (holding->release)
            holding->release(holding->resource);
        free(holding);
    }
}

void pb_serve_spend(pb_lab *lab, double cost)
{
    pb_afford(pb_evaluation_of(lab), cost);
    pb_evaluation_of(lab)->outcome->work += cost;
}

/* ---- quantities ---- */

size_t pb_symbol_named(pb_evaluation *state, const char *name)
{
    const size_t symbol = pb_scope_find(&state->question->scope, name);
    if (symbol == state->question->scope.count) {
        char reason[100];
        snprintf(reason, sizeof reason, "the measure does not declare the quantity '%s'", name);
        pb_serve_stop(&state->lab, true, reason);
    }
    return symbol;
}

void pb_serve_put(pb_lab *lab, size_t symbol, pb_interval x)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    const uint64_t bit = UINT64_C(1) << symbol;
    x.rounding *= fmax(state->budget->coarseness, 1);
    if (state->budget->precise && state->at_an_edge && x.value != floor(x.value))
        x.rounding += PB_ONLY_ROUNDING * fmax(1, fabs(x.value));
    state->value[symbol] = x.value;
    state->range[PB_ROUNDED][symbol] = (pb_range){x.value - x.rounding, x.value + x.rounding};
    for (size_t layer = PB_SEEN; layer < PB_LAYERS; layer++)
        state->range[layer][symbol] = (pb_range){x.lo - x.rounding, x.hi + x.rounding};
    state->inexact = x.lo < x.hi ? state->inexact | bit : state->inexact & ~bit;
    state->statistical &= ~bit;
    state->known |= bit;
    state->distribution[symbol].count = 0;
}

void pb_put_sampled(pb_evaluation *state, const char *name, pb_interval x,
                    const pb_range limits[PB_LAYERS])
{
    const size_t symbol = pb_symbol_named(state, name);
    pb_serve_put(&state->lab, symbol, x);
    x.rounding *= fmax(state->budget->coarseness, 1);
    for (size_t layer = PB_SEEN; layer < PB_LAYERS; layer++)
        state->range[layer][symbol] =
            (pb_range){limits[layer].lo - x.rounding, limits[layer].hi + x.rounding};
    state->inexact |= UINT64_C(1) << symbol;
    state->statistical |= UINT64_C(1) << symbol;
}

/* The sum over k of 1/(k (k + 1)) is 1. */
double pb_next_level(pb_evaluation *state)
{
    const double k = (double)++state->limits;
    return state->budget->level / (2 * k * (k + 1));
}

/* ---- one case ---- */

double pb_key_value(const pb_case *c, const char *name)
{
    const pb_entry *entry = pb_case_find(c, name);
    double largest = entry ? entry->value[0] : 0;
    for (size_t k = 1; entry && k < entry->rows; k++)
        largest = fmax(largest, entry->value[k]);
    return largest;
}

static void put_fields(pb_evaluation *state)
{
    size_t symbol = 0;
    for (const pb_field *field = state->lab.fields; field->name; field++) {
        if (!pb_is_number(field))
            continue;
        pb_serve_put(&state->lab, symbol++, pb_about(pb_key_value(state->lab.c, field->name), 0));
    }
    const uint64_t keys = state->known;
    while (symbol < state->question->scope.count)
        pb_serve_put(&state->lab, symbol++, pb_about(NAN, 0));
    state->known = keys;
}

static void run_measure(pb_evaluation *state)
{
    if (setjmp(state->stop) != 0)
        return;
    pb_check_sizes(state);
    feclearexcept(FE_OVERFLOW);
    state->question->claim->measure->run(&state->lab);
    if (!state->judged && !state->question->text)
        pb_serve_judge(&state->lab);
    if (state->outcome->verdict == PB_INAPPLICABLE)
        pb_serve_stop(&state->lab, false, "no line applies");
}

/* Each was judged as the denial of its lower bound. */
static void settle_lower_bounds(pb_outcome *outcome, const pb_question *q)
{
    pb_verdict verdict = PB_INAPPLICABLE;
    bool any = false;
    for (size_t k = 0; k < q->lines; k++) {
        pb_line_outcome *line = &outcome->line[k];
        const bool open = q->line[k].exists && !q->line[k].hunted &&
                          line->verdict != PB_INAPPLICABLE && line->verdict != PB_ERROR;
        any = any || open;
        if (open) {
            line->verdict = line->verdict == PB_VIOLATED ? PB_HOLDS : PB_INCONCLUSIVE;
            line->clearly_over = line->normal = false;
            line->suspect = line->suspect && line->verdict != PB_HOLDS;
            line->ratio = NAN;
        }
        if (line->verdict > verdict && !(open && line->verdict == PB_INCONCLUSIVE))
            verdict = line->verdict;
    }
    if (!any || (outcome->verdict != PB_HOLDS && outcome->verdict != PB_VIOLATED))
        return;
    outcome->verdict = verdict == PB_INAPPLICABLE ? PB_INCONCLUSIVE : verdict;
    if (verdict == PB_INAPPLICABLE)
        snprintf(outcome->reason, sizeof outcome->reason,
                 "this case does not show the lower bound");
}

void pb_evaluate(pb_outcome *outcome, const pb_question *q, const pb_case *c,
                 const pb_budget *budget)
{
    *outcome = (pb_outcome){.lines = q->lines, .work = 3000, .unmet = q->conditions};
    for (size_t k = 0; k < q->lines; k++)
        outcome->line[k] = pb_blank_line(PB_INAPPLICABLE, NAN, NAN);
    for (size_t k = 0; k < q->conditions; k++)
        outcome->balance[k] = NAN;
    pb_evaluation state = {{c, q->claim->measure->fields, q->subject, &pb_all_services.released},
                           q,
                           budget,
                           .outcome = outcome};
    put_fields(&state);
    run_measure(&state);
    fesetround(FE_TONEAREST); /* a second reading may have been cut short */
    release_all(&state);
    settle_lower_bounds(outcome, q);
    if (outcome->verdict == PB_HOLDS || outcome->verdict == PB_VIOLATED)
        *outcome->reason = 0;
}

static bool worth_another_look(const pb_outcome *outcome, const pb_budget *budget, bool insist)
{
    if (!outcome->sampled || 4 * outcome->work > pb_patience_of(budget) || outcome->overflow ||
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
    while (share.look + 1 < PB_LOOKS && worth_another_look(outcome, budget, insist)) {
        share.look++;
        pb_evaluate(outcome, q, c, &share);
    }
    budget->look = share.look;
}
