/* Hypotheses and verdicts, from the quantities as they stand. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "property_tests/engine/evaluation.h"

#define GROSS 1e-3

/* An unknown truth is an error: NaN is never a pass, nor a reason to skip a line. */
static bool is_true(pb_evaluation *state, const pb_formula *formula)
{
    const double truth = pb_formula_value(formula, state->value);
    if (isnan(truth))
        pb_give_up(&state->lab, "a hypothesis or a line's condition is NaN");
    return truth != 0;
}

void pb_serve_admit(pb_lab *lab)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    const pb_question *q = state->question;
    for (size_t k = 0; k < PB_MAX_HYPOTHESES; k++)
        if (q->hypothesis[k] && !is_true(state, q->hypothesis[k])) {
            char reason[sizeof state->outcome->reason];
            snprintf(reason, sizeof reason, "the hypothesis '%s' fails: %s",
                     q->claim->hypotheses[k].name, q->claim->hypotheses[k].formula);
            pb_inapplicable(lab, reason);
        }
    state->admitted = true;
}

typedef struct {
    pb_range lhs[PB_LAYERS], rhs[PB_LAYERS];
} sides;

static sides enclose(const pb_evaluation *state, const pb_parsed_line *line, bool inexact)
{
    sides s;
    for (size_t layer = 0; layer < PB_LAYERS; layer++) {
        const bool same = layer > 0 && !inexact;
        s.lhs[layer] = same ? s.lhs[0] : pb_formula_range(line->lhs, state->range[layer]);
        s.rhs[layer] = same ? s.rhs[0] : pb_formula_range(line->rhs, state->range[layer]);
    }
    return s;
}

static bool exceeds(const sides *s, pb_layer layer, bool identity)
{
    return s->lhs[layer].lo > s->rhs[layer].hi || (identity && s->rhs[layer].lo > s->lhs[layer].hi);
}

/* An attained bound holds, so the comparison forgives rounding, and nothing else. */
static pb_verdict verdict_of(const sides *s, bool identity, bool inexact)
{
    if (exceeds(s, PB_SURE, identity))
        return PB_VIOLATED;
    const pb_range lhs = s->lhs[PB_LIKELY], rhs = s->rhs[PB_LIKELY];
    const double slack = (s->lhs[PB_ROUNDED].hi - s->lhs[PB_ROUNDED].lo) +
                         (s->rhs[PB_ROUNDED].hi - s->rhs[PB_ROUNDED].lo);
    const bool within = lhs.hi - rhs.lo <= slack && (!identity || rhs.hi - lhs.lo <= slack);
    return isfinite(slack) && (within || !inexact) ? PB_HOLDS : PB_INCONCLUSIVE;
}

/* A ratio above 1 is reported only for a violation: short of one, the excess is noise. */
static double ratio_at(const sides *s, pb_layer layer, pb_verdict verdict)
{
    const double ratio = s->lhs[layer].lo / s->rhs[layer].hi;
    if (!isfinite(ratio) || !(s->rhs[layer].hi > 0))
        return NAN;
    return verdict == PB_VIOLATED || layer == PB_LIKELY ? ratio : fmin(fmax(ratio, 0), 1);
}

static void find_tail(pb_line_outcome *point, const pb_evaluation *state, const pb_formula *lhs)
{
    if (lhs->count > 1 || lhs->node->operation != PB_SYMBOL ||
        state->distribution[lhs->node->symbol].count == 0)
        return;
    const pb_distribution *law = &state->distribution[lhs->node->symbol];
    double above = 0;
    for (size_t k = 0; k < law->count && law->atom[k].value > point->rhs; k++)
        above += law->atom[k].weight;
    point->probability = above / law->total;
    point->delta = law->delta;
}

static void weigh(pb_line_outcome *point, pb_evaluation *state, const pb_parsed_line *line)
{
    const uint64_t uses = line->lhs->uses | line->rhs->uses;
    const bool inexact = (uses & state->inexact) != 0, identity = line->line->identity;
    const sides s = enclose(state, line, inexact);
    point->verdict = verdict_of(&s, identity, inexact);
    /* An allowance that forgives a gross excess has decided nothing. */
    const double excess = identity ? fabs(point->lhs - point->rhs) : point->lhs - point->rhs;
    if (point->verdict == PB_HOLDS && excess > GROSS * fmax(1, fabs(point->rhs)))
        point->verdict = PB_INCONCLUSIVE;
    point->lhs_range = s.lhs[PB_SURE];
    point->rhs_range = s.rhs[PB_SURE];
    point->statistical = (uses & state->statistical) != 0;
    point->suspect = point->statistical && exceeds(&s, PB_LIKELY, identity);
    point->vacuous = line->trivial && point->rhs > pb_formula_value(line->trivial, state->value);
    find_tail(point, state, line->lhs);
    if (point->rhs > 0 && state->question->claim->kind != PB_RATE &&
        !(line->degenerate && is_true(state, line->degenerate))) {
        point->ratio = ratio_at(&s, PB_SEEN, point->verdict);
        point->likely_ratio = ratio_at(&s, PB_LIKELY, point->verdict);
    }
}

static bool is_worse(const pb_line_outcome *point, const pb_line_outcome *worst)
{
    if (point->verdict != worst->verdict)
        return point->verdict > worst->verdict;
    return !isnan(point->ratio) && !(point->ratio <= worst->ratio);
}

static void judge_line(pb_line_outcome *worst, pb_evaluation *state, const pb_parsed_line *line)
{
    const double lhs = pb_formula_value(line->lhs, state->value),
                 rhs = pb_formula_value(line->rhs, state->value);
    const bool finite = isfinite(lhs) && isfinite(rhs),
               within = line->line->identity ? lhs == rhs : lhs <= rhs;
    if (finite && within && !state->inexact && worst->verdict != PB_INAPPLICABLE &&
        (rhs <= 0 || lhs <= worst->ratio * rhs))
        return; /* it holds, and no more tightly than an earlier point */
    pb_line_outcome point = {
        PB_ERROR, lhs, rhs, .ratio = NAN, .likely_ratio = NAN, .probability = NAN, .delta = NAN};
    if (finite)
        weigh(&point, state, line);
    else
        snprintf(state->outcome->reason, sizeof state->outcome->reason,
                 "the %s side of the line '%s' is %s", isfinite(lhs) ? "right" : "left",
                 pb_line_name(line->line), isnan(lhs) || isnan(rhs) ? "NaN" : "infinite");
    if (is_worse(&point, worst)) {
        memcpy(point.values, state->value, sizeof point.values);
        *worst = point;
    }
}

void pb_serve_judge(pb_lab *lab)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    pb_outcome *outcome = state->outcome;
    if (!state->admitted)
        pb_serve_admit(lab);
    state->judged = true;
    for (size_t k = 0; k < outcome->lines; k++) {
        const pb_parsed_line *line = &state->question->line[k];
        if (!line->when || is_true(state, line->when))
            judge_line(&outcome->line[k], state, line);
        if (outcome->line[k].verdict > outcome->verdict)
            outcome->verdict = outcome->line[k].verdict;
    }
}
