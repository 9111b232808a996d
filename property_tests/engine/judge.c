/* The verdict on each line, from the quantities as they stand. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "property_tests/engine/evaluation.h"

#define GROSS 1e-3 /* an excess that no rounding allowance may forgive */
#define SAME 1e-3  /* a bound this near to the trivial one equals it */
#define NOISY 0.8  /* one standard error leaves less than this share of a noisy estimate */

typedef struct {
    pb_range lhs[PB_LAYERS], rhs[PB_LAYERS];
    bool identity;
} sides;

static sides enclose(const pb_evaluation *state, const pb_parsed_line *line)
{
    const uint64_t uses = line->lhs->uses | line->rhs->uses;
    const size_t distinct = uses & state->statistical ? PB_LAYERS
                            : uses & state->inexact   ? PB_SEEN + 1
                                                      : 1;
    sides s = {.identity = line->identity};
    for (size_t layer = 0; layer < PB_LAYERS; layer++) {
        const bool same = layer >= distinct;
        s.lhs[layer] = same ? s.lhs[layer - 1] : pb_formula_range(line->lhs, state->range[layer]);
        s.rhs[layer] = same ? s.rhs[layer - 1] : pb_formula_range(line->rhs, state->range[layer]);
    }
    return s;
}

static bool exceeds(const sides *s, pb_layer layer)
{
    return s->lhs[layer].lo > s->rhs[layer].hi ||
           (s->identity && s->rhs[layer].lo > s->lhs[layer].hi);
}

/* An attained bound holds, so the comparison forgives rounding, and nothing else. */
static bool is_within(const sides *s, pb_layer layer)
{
    const pb_range lhs = s->lhs[layer], rhs = s->rhs[layer];
    const double slack = (s->lhs[PB_ROUNDED].hi - s->lhs[PB_ROUNDED].lo) +
                         (s->rhs[PB_ROUNDED].hi - s->rhs[PB_ROUNDED].lo);
    return isfinite(slack) && lhs.hi - rhs.lo <= slack * (1 + 1e-9) &&
           (!s->identity || rhs.hi - lhs.lo <= slack * (1 + 1e-9));
}

static void give_verdict(pb_line_outcome *point, const sides *s)
{
    const double excess = s->identity ? fabs(point->lhs - point->rhs) : point->lhs - point->rhs;
    const bool gross = excess > GROSS * fmax(1, fabs(point->rhs));
    point->normal = !gross && !is_within(s, PB_LIKELY) && is_within(s, PB_NORMAL);
    point->verdict = exceeds(s, PB_SURE)                                    ? PB_VIOLATED
                     : point->normal || (!gross && is_within(s, PB_LIKELY)) ? PB_HOLDS
                                                                            : PB_INCONCLUSIVE;
    point->suspect = point->statistical && exceeds(s, PB_NORMAL);
    point->clearly_over = point->statistical && exceeds(s, PB_CLEAR);
    point->decidable = exceeds(s, PB_HOPED);
    point->lhs_range = s->lhs[PB_SURE];
    point->rhs_range = s->rhs[PB_SURE];
    for (size_t k = 0; k < 2; k++) {
        point->finite_sample[k] = (k ? s->rhs : s->lhs)[PB_LIKELY];
        point->student[k] = (k ? s->rhs : s->lhs)[PB_NORMAL];
    }
    point->lhs_likely = s->lhs[point->normal ? PB_NORMAL : PB_LIKELY];
}

/* An attained lower bound is shown, if the sides are known to nine digits. */
static bool is_shown(const sides *s, bool strict)
{
    const pb_range lhs = s->lhs[PB_SURE], rhs = s->rhs[PB_SURE];
    return lhs.lo > rhs.hi || (!strict && lhs.hi >= rhs.lo &&
                               (lhs.hi - lhs.lo) + (rhs.hi - rhs.lo) <= 1e-9 * fabs(rhs.lo));
}

static void explain_undecided(pb_evaluation *state, const pb_parsed_line *line, const sides *s)
{
    const bool open = isinf(s->lhs[PB_SURE].lo) || isinf(s->rhs[PB_SURE].hi),
               over = exceeds(s, PB_NORMAL);
    const pb_layer layer = over ? PB_NORMAL : PB_LIKELY;
    const pb_range left = (line->reversed ? s->rhs : s->lhs)[layer],
                   right = (line->reversed ? s->lhs : s->rhs)[layer];
    if (state->outcome->verdict < PB_INCONCLUSIVE && (!*state->outcome->reason || over))
        snprintf(
            state->outcome->reason, sizeof state->outcome->reason,
            "on the line '%s' the left side lies in [%.6g, %.6g] and the right in [%.6g, %.6g]%s",
            pb_line_name(line->line), left.lo, left.hi, right.lo, right.hi,
            !over  ? ", which decides nothing"
            : open ? ", by Student's 99% limits. That is over the bound, but an alarm needs a "
                     "range for what is averaged, and none is known: declare one, as in E(X, "
                     "low, high)"
                   : ", by Student's 99% limits. That is over the bound, but the range of "
                     "what is averaged is too wide to prove it with these runs");
}

/* ---- ratios ---- */

static double ratio_at(const sides *s, pb_layer layer)
{
    const double ratio = s->lhs[layer].lo / s->rhs[layer].hi;
    return isfinite(ratio) && s->rhs[layer].hi > 0 ? ratio : NAN;
}

static double size_of_terms(const pb_formula *formula, const double *value, size_t k)
{
    const pb_node *node = &formula->node[k];
    return node->operation == PB_ADD || node->operation == PB_SUBTRACT
               ? size_of_terms(formula, value, node->left) +
                     size_of_terms(formula, value, node->right)
               : fabs(value[k]);
}

/* Where lhs/rhs says nothing, as in a - b <= 0 or 0 <= a - b, the excess is measured against the
 * sizes of the terms. This is 0 for a line that has a ratio. */
static double scale_of(const pb_evaluation *state, const pb_parsed_line *line, double rhs)
{
    if (rhs > 0 && line->lhs->uses != 0 && !line->identity)
        return 0;
    double value[PB_MAX_NODES], size = 1e-300;
    for (size_t side = 0; side < 2; side++) {
        const pb_formula *formula = side ? line->rhs : line->lhs;
        pb_formula_values(value, formula, state->value);
        size += size_of_terms(formula, value, formula->count - 1);
    }
    return size;
}

static double nearness(pb_range lhs, pb_range rhs, bool identity, double scale)
{
    const double excess = identity ? fmax(lhs.lo - rhs.hi, rhs.lo - lhs.hi) : lhs.lo - rhs.hi;
    return fmax(scale > 0 ? 1 + excess / scale : lhs.lo / fmax(rhs.hi, 1e-300), -1e3);
}

/* Noise must not pass for progress, so a sampled line counts mostly by its 99% limit. Once it is
 * suspect, what is wanted is a case that can be decided. */
static double closeness_of(const pb_line_outcome *point, const sides *s, double scale)
{
    double near[PB_LAYERS];
    for (size_t layer = 0; layer < PB_LAYERS; layer++)
        near[layer] = nearness(s->lhs[layer], s->rhs[layer], s->identity, scale);
    if (!point->statistical)
        return near[PB_SEEN];
    if (point->suspect)
        return 2 - 1 / fmax(near[PB_NORMAL], 1) + 2 * (1 - 1 / (1 + fmax(near[PB_HOPED], 0))) +
               point->decidable;
    return (3 * fmin(fmax(near[PB_NORMAL], 0), 1) + fmin(near[PB_ROUNDED], 1)) / 4;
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

/* ---- one line ---- */

static bool is_degenerate(pb_evaluation *state, const pb_parsed_line *line)
{
    const pb_question *q = state->question;
    return state->outcome->noted[PB_NO_GRADIENT] ||
           (q->kappa < q->scope.count && state->value[q->kappa] == 0) ||
           (line->degenerate && pb_is_true(state, line->degenerate, "a line's condition"));
}

/* A ratio above 1 is reported only for a violation: short of one, the excess is noise. */
static void weigh(pb_line_outcome *point, pb_evaluation *state, const pb_parsed_line *line)
{
    const sides s = enclose(state, line);
    const double trivial = line->trivial ? pb_formula_value(line->trivial, state->value) : NAN;
    point->statistical = ((line->lhs->uses | line->rhs->uses) & state->statistical) != 0;
    give_verdict(point, &s);
    if (line->exists)
        point->verdict = is_shown(&s, line->strict) && !point->degenerate ? PB_VIOLATED : PB_HOLDS;
    if (point->verdict == PB_INCONCLUSIVE)
        explain_undecided(state, line, &s);
    point->vacuous = point->rhs > trivial;
    point->degenerate = point->degenerate || fabs(point->rhs - trivial) < SAME * point->rhs;
    find_tail(point, state, line->lhs);
    if (point->degenerate && point->verdict != PB_VIOLATED && !point->suspect)
        return;
    point->closeness = closeness_of(point, &s, scale_of(state, line, point->rhs));
    if ((point->degenerate && point->verdict != PB_VIOLATED) || line->without_ratio ||
        !(point->rhs > 0) || state->question->claim->kind == PB_RATE)
        return;
    /* Among many cases, noise alone lifts some estimate by a few standard errors. */
    const bool noisy = s.lhs[PB_SEEN].lo < NOISY * s.lhs[PB_ROUNDED].lo;
    point->ratio = ratio_at(&s, noisy && point->verdict != PB_VIOLATED ? PB_CLEAR : PB_SEEN);
    if (point->verdict != PB_VIOLATED && !isnan(point->ratio))
        point->ratio = fmin(fmax(point->ratio, 0), 1);
}

static bool is_worse(const pb_line_outcome *point, const pb_line_outcome *worst)
{
    if (point->verdict != worst->verdict)
        return point->verdict > worst->verdict;
    if (isnan(point->ratio) != isnan(worst->ratio))
        return isnan(worst->ratio);
    return !isnan(point->closeness) && !(point->closeness <= worst->closeness);
}

/* Most points hold, and no more tightly than an earlier one. */
static bool is_of_no_interest(const pb_evaluation *state, size_t k, double lhs, double rhs)
{
    const pb_parsed_line *line = &state->question->line[k];
    const pb_line_outcome *worst = &state->outcome->line[k];
    if (worst->verdict == PB_VIOLATED &&
        ((state->budget->precise && !state->question->worst) ||
         (state->question->text && lhs - rhs <= worst->lhs - worst->rhs && !line->identity)))
        return true;
    if ((line->lhs->uses | line->rhs->uses) & state->inexact || !isfinite(lhs) || !isfinite(rhs) ||
        !(line->identity ? lhs == rhs
          : line->exists ? lhs < rhs
                         : lhs <= rhs))
        return false;
    if (isnan(worst->closeness))
        return worst->verdict == PB_HOLDS && state->outcome->noted[PB_NO_GRADIENT];
    return rhs <= 0 || worst->verdict == PB_VIOLATED ||
           (!isnan(worst->ratio) && lhs <= worst->lhs / worst->rhs * rhs * (1 + 1e-12));
}

static void judge_point(pb_evaluation *state, size_t k)
{
    const pb_parsed_line *line = &state->question->line[k];
    pb_line_outcome *worst = &state->outcome->line[k];
    const double lhs = pb_formula_value(line->lhs, state->value),
                 rhs = pb_formula_value(line->rhs, state->value);
    if (is_of_no_interest(state, k, lhs, rhs))
        return;
    pb_line_outcome point = pb_blank_line(PB_INCONCLUSIVE, lhs, rhs);
    point.degenerate = is_degenerate(state, line);
    if (isfinite(lhs) && isfinite(rhs)) {
        weigh(&point, state, line);
    } else {
        const bool on_lhs = isnan(lhs) || (isinf(lhs) && !isnan(rhs));
        char what[200];
        snprintf(what, sizeof what, "the %s side '%.150s'",
                 on_lhs != line->reversed ? "left" : "right",
                 on_lhs != line->reversed ? line->left : line->right);
        const pb_verdict verdict =
            pb_explain_undefined(state, on_lhs ? line->lhs : line->rhs, what);
        point.verdict = point.degenerate ? PB_INCONCLUSIVE : verdict;
    }
    if (is_worse(&point, worst)) {
        memcpy(point.values, state->value, sizeof point.values);
        *worst = point;
    }
}

static void judge_line(pb_evaluation *state, size_t k)
{
    const pb_parsed_line *line = &state->question->line[k];
    pb_outcome *outcome = state->outcome;
    state->judged = true;
    if (!line->when || pb_is_true(state, line->when, "a line's condition"))
        judge_point(state, k);
    if (outcome->line[k].verdict > outcome->verdict)
        outcome->verdict = outcome->line[k].verdict;
}

void pb_serve_judge(pb_lab *lab)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    if (!state->judged)
        pb_check_conditions(state);
    for (size_t k = 0; k < state->outcome->lines; k++)
        judge_line(state, k);
}

/* ---- a line of a claim in text, which is judged where it stands ---- */

/* The place of the claim's line in the question; past the last if it is not asked about. */
static size_t place_of(const pb_question *q, size_t line)
{
    const size_t first = (size_t)(q->line->line - q->claim->lines);
    return line >= first ? line - first : q->lines;
}

bool pb_serve_matters(pb_lab *lab, size_t line, const double *value)
{
    const pb_evaluation *state = pb_evaluation_of(lab);
    const pb_question *q = state->question;
    const size_t k = place_of(q, line);
    return k < q->lines &&
           !is_of_no_interest(state, k, pb_formula_value(q->line[k].lhs, value),
                              pb_formula_value(q->line[k].rhs, value)) &&
           pb_is_admitted(state, value);
}

void pb_serve_judge_line(pb_lab *lab, size_t line)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    const size_t k = place_of(state->question, line);
    if (k < state->question->lines && pb_is_admitted(state, state->value))
        judge_line(state, k);
}
