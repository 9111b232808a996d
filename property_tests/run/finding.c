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

static void rank(pb_finding *f, const pb_attempt *a)
{
    for (size_t k = 0; k < a->outcome.lines; k++) {
        const pb_record record = {a, k};
        if (a->outcome.line[k].statistical && !a->unbiased)
            continue;
        keep_tighter(&f->tightest, record);
        keep_tighter(&f->tightest_of[a->origin], record);
        keep_tighter(&f->tightest_on[k], record);
        if (!a->outcome.line[k].vacuous)
            keep_tighter(&f->tightest_nonvacuous, record);
    }
}

static void count(pb_finding *f, const pb_attempt *a)
{
    if (a->origin == PB_FROM_CONTROL) {
        f->controls.skipped += a->skipped;
        f->controls.run += !a->skipped;
        f->controls.caught += a->outcome.verdict == PB_VIOLATED;
    } else if (a->skipped) {
        f->skipped++;
    } else {
        f->cases += a->cases;
        f->with_verdict[a->outcome.verdict]++;
        if (counts(a))
            rank(f, a);
    }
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

static const char *why_inapplicable(const pb_finding *f)
{
    for (size_t k = 0; k < f->attempts; k++)
        if (f->attempt[k]->origin != PB_FROM_CONTROL && *f->attempt[k]->outcome.reason)
            return f->attempt[k]->outcome.reason;
    if (f->skipped > 0)
        return "its instances need more effort";
    if (f->question->claim->kind == PB_RATE && f->plan->mode == PB_VERIFY_DATA)
        return "a rate is tried only on its named instances";
    return f->plan->task || f->plan->loss ? "it has no case of this task and loss"
                                          : "it takes no data";
}

static void give_verdict(pb_finding *f)
{
    const pb_attempt *broken = first_with(f, PB_ERROR);
    /* A violation that was expected must not hide an error. */
    if (broken && (!f->culprit || f->expected == PB_VIOLATED)) {
        f->verdict = PB_ERROR;
        f->culprit = broken;
        f->reason = broken->outcome.reason;
    } else if (f->culprit) {
        f->verdict = PB_VIOLATED;
    } else if (f->with_verdict[PB_HOLDS] + f->with_verdict[PB_INCONCLUSIVE] > 0) {
        const pb_attempt *undecided =
            f->with_verdict[PB_HOLDS] > 0 ? NULL : first_with(f, PB_INCONCLUSIVE);
        f->verdict = undecided ? PB_INCONCLUSIVE : PB_HOLDS;
        f->reason = undecided && *undecided->outcome.reason ? undecided->outcome.reason : NULL;
    } else {
        f->reason = why_inapplicable(f);
    }
}

/* A data file or a search need not decide a claim, nor break a false one. */
static bool is_as_expected(const pb_finding *f)
{
    if (f->verdict == PB_ERROR || f->controls.caught < f->controls.run)
        return false;
    if (f->verdict == PB_VIOLATED || (f->plan->mode == PB_VERIFY && !pb_is_narrowed(f->plan)))
        return f->verdict == f->expected;
    return true;
}

void pb_conclude(pb_finding *f)
{
    f->expected = f->plan->bound ? PB_HOLDS : pb_expected_verdict(f->question->claim);
    for (size_t line = 0; line < f->question->lines; line++) {
        estimate_afresh(f, PB_FROM_RANDOM, line);
        estimate_afresh(f, PB_FROM_DATA, line);
    }
    f->culprit = find_witness(f);
    for (size_t k = 0; k < f->attempts; k++)
        count(f, f->attempt[k]);
    /* A sampled violation gets no second estimate above, but its witness had fresh draws. */
    for (size_t line = 0; f->culprit && line < f->witness.outcome.lines; line++)
        keep_tighter(&f->tightest, (pb_record){&f->witness, line});
    give_verdict(f);
    f->ok = is_as_expected(f);
}
