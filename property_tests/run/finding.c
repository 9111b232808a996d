#include "property_tests/run/finding.h"

#include <math.h>

#include "property_tests/run/witness.h"

#define SHORT_SHRINK 5e7 /* for a statement that is known to be false */
#define LONG_SHRINK 1.5e9

pb_verdict pb_expected_verdict(const pb_claim *claim)
{
    return claim->erratum ? PB_VIOLATED : PB_HOLDS;
}

double pb_record_ratio(pb_record record)
{
    return record.attempt ? record.attempt->outcome.line[record.line].ratio : NAN;
}

static bool counts(const pb_attempt *attempt)
{
    const pb_verdict verdict = attempt->outcome.verdict;
    return attempt->origin != PB_FROM_CONTROL && verdict != PB_INAPPLICABLE && verdict != PB_ERROR;
}

static void keep_tighter(pb_record *best, pb_record record)
{
    if (!isnan(pb_record_ratio(record)) && !(pb_record_ratio(record) <= pb_record_ratio(*best)))
        *best = record;
}

/* The largest of many estimates is too large, so only a second estimate of it is kept. */
static void estimate_afresh(const pb_finding *f, pb_origin origin, size_t line)
{
    pb_attempt *best = NULL;
    for (size_t k = 0; k < f->attempts; k++) {
        pb_attempt *a = f->attempt[k];
        if (a->origin == origin && counts(a) && a->outcome.line[line].statistical &&
            !isnan(a->outcome.line[line].ratio) &&
            (!best || a->outcome.line[line].ratio > best->outcome.line[line].ratio))
            best = a;
    }
    if (best && !best->unbiased && best->outcome.verdict != PB_VIOLATED)
        pb_decide_afresh(best, f->question, "tightness", false);
}

/* Only a case that would set a record is asked whether the solver's updates reach it. */
static void rank(pb_finding *f, pb_attempt *a)
{
    bool discounted = false;
    for (size_t k = 0; k < a->outcome.lines; k++) {
        const pb_record record = {a, k};
        const double ratio = pb_record_ratio(record);
        if (a->outcome.line[k].statistical && !a->unbiased)
            continue;
        if (!discounted && ratio > 0 &&
            !(ratio <= pb_record_ratio(f->tightest_of[a->origin]) &&
              ratio <= pb_record_ratio(f->tightest_on[k]) &&
              (a->outcome.line[k].vacuous || ratio <= pb_record_ratio(f->tightest_nonvacuous)))) {
            pb_discount_idle_lines(&a->outcome, f->question, &a->c, &a->budget);
            discounted = true;
        }
        keep_tighter(&f->tightest, record);
        keep_tighter(&f->tightest_of[a->origin], record);
        keep_tighter(&f->tightest_on[k], record);
        if (!a->outcome.line[k].vacuous)
            keep_tighter(&f->tightest_nonvacuous, record);
    }
}

static void count(pb_finding *f, pb_attempt *a)
{
    if (a->origin == PB_FROM_CONTROL) {
        f->controls.skipped += a->skipped;
        f->controls.run += !a->skipped;
        f->controls.caught += a->caught;
        return;
    }
    f->skipped += a->skipped;
    f->rising |= a->rising;
    pb_add_coverage(&f->probes, &a->probes);
    pb_add_coverage(&f->all, &a->probes);
    pb_add_coverage(&f->all, &a->others);
    if (a->origin == PB_FROM_DATA && pb_is_decided(&a->outcome))
        f->data_rows = a->reach.rows > f->data_rows ? a->reach.rows : f->data_rows;
    if (a->outcome.verdict != PB_INAPPLICABLE && a->others.cases == 0)
        pb_cover(&f->all, f->question, &a->c, &a->outcome);
    if (counts(a))
        rank(f, a);
}

static pb_attempt *first_with(const pb_finding *f, pb_verdict verdict)
{
    for (size_t k = 0; k < f->attempts; k++)
        if (f->attempt[k]->origin != PB_FROM_CONTROL && !f->attempt[k]->skipped &&
            f->attempt[k]->outcome.verdict == verdict)
            return f->attempt[k];
    return NULL;
}

/* A violation that does not survive confirmation loses its verdict, and the next one is tried.
 */
static pb_attempt *find_witness(pb_finding *f)
{
    const bool routine = f->plan->mode < PB_SEARCH && f->expected == PB_VIOLATED;
    pb_attempt *suspect = first_with(f, PB_VIOLATED);
    while (suspect) {
        pb_attempt_copy(&f->witness, suspect);
        f->certificate =
            pb_make_witness(&f->witness, f->question, routine ? SHORT_SHRINK : LONG_SHRINK);
        if (f->witness.outcome.verdict == PB_VIOLATED)
            return &f->witness;
        pb_attempt_copy(suspect, &f->witness);
        suspect = first_with(f, PB_VIOLATED);
    }
    return NULL;
}

static bool is_clearly_over(const pb_attempt *a)
{
    return a->origin != PB_FROM_CONTROL && pb_is_clearly_over(&a->outcome);
}

/* One that stays four standard errors over its bound on fresh draws, and still cannot be decided.
 */
static pb_attempt *find_suspect(const pb_finding *f)
{
    for (size_t k = 0; k < f->attempts && !first_with(f, PB_VIOLATED); k++) {
        if (is_clearly_over(f->attempt[k]) && !f->attempt[k]->budget.exact_kappa)
            pb_decide_afresh(f->attempt[k], f->question, "suspect", false);
        if (is_clearly_over(f->attempt[k]))
            pb_recheck_suspect(f->attempt[k], f->question);
        if (is_clearly_over(f->attempt[k]))
            return f->attempt[k];
    }
    return NULL;
}

static const char *why_inapplicable(const pb_finding *f)
{
    for (size_t k = 0; k < f->attempts; k++)
        if (f->attempt[k]->origin != PB_FROM_CONTROL && *f->attempt[k]->outcome.reason)
            return f->attempt[k]->outcome.reason;
    if (f->all.degenerate > 0)
        return "no other case was drawn";
    if (f->skipped > 0)
        return "its instances need more effort";
    if (f->question->claim->kind == PB_RATE && f->plan->mode == PB_VERIFY_DATA)
        return "a rate is tried only on its named instances";
    return f->plan->task || f->plan->loss ? "it has no case of this task and loss"
                                          : "it takes no data";
}

static void rule(pb_finding *f, pb_verdict verdict, const char *prefix, const char *reason)
{
    f->verdict = verdict;
    pb_fail(&f->reason, PB_OK, "%s%s", prefix, reason);
}

/* Says which lower bound no case has shown, and how near one came. False if all are shown. */
static bool lacks_a_lower_bound(pb_finding *f)
{
    const pb_question *q = f->question;
    for (size_t k = 0; k < q->lines; k++) {
        const pb_line_outcome *best = NULL;
        for (size_t j = 0; j < f->attempts && q->line[k].exists && !(f->all.lines >> k & 1U); j++) {
            const pb_line_outcome *line = &f->attempt[j]->outcome.line[k];
            if (counts(f->attempt[j]) && line->verdict == PB_INCONCLUSIVE &&
                (!best || isnan(best->closeness) || line->closeness > best->closeness))
                best = line;
        }
        if (best) {
            const bool reversed = q->line[k].reversed;
            pb_fail(&f->reason, PB_OK,
                    "no case shows the line '%s' beyond doubt. The nearest has %.6g on the left "
                    "and %.6g on the right",
                    pb_line_name(q->line[k].line), reversed ? best->rhs : best->lhs,
                    reversed ? best->lhs : best->rhs);
            return true;
        }
    }
    return false;
}

static void give_verdict(pb_finding *f, const pb_attempt *suspect)
{
    const pb_attempt *broken = first_with(f, PB_ERROR), *undecided = first_with(f, PB_INCONCLUSIVE);
    /* A violation that was expected must not hide an error. */
    if (broken && (!f->culprit || f->expected == PB_VIOLATED)) {
        f->culprit = broken;
        rule(f, PB_ERROR, "", broken->outcome.reason);
    } else if (f->culprit) {
        f->verdict = PB_VIOLATED;
    } else if (suspect) {
        f->culprit = suspect;
        rule(f, PB_INCONCLUSIVE, "a suspect case could not be decided: ", suspect->outcome.reason);
    } else if (lacks_a_lower_bound(f)) {
        f->verdict = PB_INCONCLUSIVE;
    } else if (f->all.decided > 0) {
        f->verdict = PB_HOLDS;
    } else if (f->all.undecided > 0) {
        rule(f, PB_INCONCLUSIVE, "no case could be decided: ",
             undecided           ? undecided->outcome.reason
             : f->all.overflowed ? f->all.overflow
                                 : "each needs more runs than a probe has");
    } else {
        rule(f, PB_INAPPLICABLE,
             f->all.degenerate == 0
                 ? ""
                 : "only degenerate cases meet the hypotheses, such as those where no pair has a "
                   "gradient; elsewhere ",
             why_inapplicable(f));
    }
}

/* A data file or a choice of losses need not decide every claim, and a search need not break a
 * false one. */
static bool is_as_expected(const pb_finding *f)
{
    const pb_plan *plan = f->plan;
    if (f->verdict == PB_ERROR || f->controls.caught < f->controls.run)
        return false;
    if (f->verdict == PB_VIOLATED || (plan->mode == PB_VERIFY && !pb_is_narrowed(plan)))
        return f->verdict == f->expected;
    if (f->verdict == PB_INCONCLUSIVE && f->expected == PB_HOLDS)
        return !f->culprit && plan->mode < PB_SEARCH && pb_is_as_stated(&plan->conjecture);
    return true;
}

void pb_conclude(pb_finding *f)
{
    f->expected =
        f->plan->conjecture.bound || *f->plan->conjecture.assume || *f->plan->conjecture.waive
            ? PB_HOLDS
            : pb_expected_verdict(f->question->claim);
    for (size_t line = 0; line < f->question->lines; line++) {
        estimate_afresh(f, PB_FROM_RANDOM, line);
        estimate_afresh(f, PB_FROM_DATA, line);
    }
    /* A violation that is not confirmed may leave a suspect, and a suspect may prove a violation.
     */
    f->culprit = find_witness(f);
    const pb_attempt *suspect = find_suspect(f);
    f->culprit = f->culprit ? f->culprit : find_witness(f);
    for (size_t k = 0; k < f->attempts; k++)
        count(f, f->attempt[k]);
    /* A sampled violation gets no second estimate above, but its witness had fresh draws. */
    for (size_t line = 0; f->culprit && line < f->witness.outcome.lines; line++)
        keep_tighter(&f->tightest, (pb_record){&f->witness, line});
    give_verdict(f, suspect);
    f->ok = is_as_expected(f);
}
