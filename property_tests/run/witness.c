#include "property_tests/run/witness.h"

#include <math.h>

#include "property_tests/run/shrink.h"
#include "theorems/reference/ball_definition.h"

#define SLIGHT 1e-6

static bool is_confirmed(pb_attempt *attempt, const pb_question *q)
{
    /* A line that is judged run by run, and not from a statistic, fails for certain. */
    if (attempt->outcome.line[pb_leading_line(&attempt->outcome)].statistical)
        pb_decide_afresh(attempt, q, "confirm", true);
    return attempt->outcome.verdict == PB_VIOLATED;
}

/* The same text on the same draws, in balls. */
static void evaluate_in_balls(pb_outcome *outcome, const pb_attempt *attempt, const pb_question *q)
{
    pb_budget budget = attempt->budget;
    budget.level /= PB_LOOKS;
    budget.precise = true;
    pb_evaluate(outcome, q, &attempt->c, &budget);
    flint_cleanup();
}

void pb_recheck_suspect(pb_attempt *attempt, const pb_question *q)
{
    pb_outcome second;
    if (!q->text)
        return;
    evaluate_in_balls(&second, attempt, q);
    bool cleared = (second.verdict == PB_HOLDS || second.verdict == PB_INCONCLUSIVE) &&
                   !second.overflow && !second.too_large && !second.noted[PB_FAR_FROM_ARB];
    for (size_t k = 0; k < second.lines; k++)
        cleared = cleared && !second.line[k].clearly_over;
    if (cleared)
        attempt->outcome = second;
}

/* What balls clear does not count towards tightness. */
static pb_certificate read_in_balls(pb_attempt *attempt, const pb_question *q)
{
    pb_outcome *first = &attempt->outcome, second;
    evaluate_in_balls(&second, attempt, q);
    const bool stands = second.verdict == PB_VIOLATED, far = second.noted[PB_FAR_FROM_ARB];
    const pb_line_outcome *line = &second.line[pb_leading_line(stands ? &second : first)];
    const bool proved = stands && !line->statistical && !second.noted[PB_NOT_RIGOROUS];
    const pb_certificate certificate = {proved ? PB_CERTIFIED
                                        : !stands && far && q->subject == &pb_core_subject
                                            ? PB_CODE_AT_FAULT
                                            : PB_UNCERTIFIED,
                                        line->lhs, line->rhs};
    first->work = second.work += first->work;
    if (second.too_large || (far && !stands))
        return certificate;
    for (size_t k = 0; k < second.lines; k++)
        if (first->line[k].verdict == PB_VIOLATED && second.line[k].verdict != PB_VIOLATED)
            second.line[k].ratio = second.line[k].closeness = NAN;
    *first = second;
    return certificate;
}

/* A claim may use kappa either way round, so no alarm rests on a bound for it. False if the alarm
 * is gone. */
static bool stands_with_exact_kappa(pb_attempt *attempt, const pb_question *q)
{
    pb_outcome *outcome = &attempt->outcome, exact;
    if (!outcome->noted[PB_KAPPA_IS_A_BOUND])
        return true;
    attempt->budget.exact_kappa = true;
    pb_decide(&exact, q, &attempt->c, &attempt->budget, false);
    if (!exact.too_large) {
        *outcome = exact;
        return outcome->verdict == PB_VIOLATED;
    }
    for (pb_line_outcome *line = outcome->line; line < outcome->line + outcome->lines; line++)
        if (line->verdict == PB_VIOLATED) {
            *line = pb_blank_line(PB_INCONCLUSIVE, line->lhs, line->rhs);
            line->clearly_over = true;
        }
    outcome->verdict = PB_INCONCLUSIVE;
    snprintf(outcome->reason, sizeof outcome->reason,
             "it is violated with an upper bound in place of kappa, and its rows have too many "
             "pairs to find kappa itself");
    return false;
}

pb_certificate pb_recheck(pb_attempt *attempt, const pb_question *q)
{
    if (!stands_with_exact_kappa(attempt, q))
        return (pb_certificate){0};
    const pb_certificate certificate = q->text ? read_in_balls(attempt, q)
                                       : pb_case_lender(&attempt->c)
                                           ? (pb_certificate){0}
                                           : pb_certify(q, &attempt->c, &attempt->outcome);
    if (certificate.ruling == PB_CLEARED) {
        pb_outcome *outcome = &attempt->outcome;
        outcome->line[pb_leading_line(outcome)] =
            pb_blank_line(PB_INCONCLUSIVE, certificate.lhs, certificate.rhs);
        snprintf(outcome->reason, sizeof outcome->reason,
                 "it is over the bound by rounding alone, as ball arithmetic shows");
        outcome->verdict = PB_INCONCLUSIVE;
        for (size_t k = 0; k < outcome->lines; k++)
            outcome->verdict = outcome->line[k].verdict > outcome->verdict
                                   ? outcome->line[k].verdict
                                   : outcome->verdict;
        return outcome->verdict == PB_VIOLATED ? pb_recheck(attempt, q) : certificate;
    }
    if (certificate.ruling == PB_CODE_AT_FAULT) {
        pb_error error;
        const pb_line_outcome *line = &attempt->outcome.line[pb_leading_line(&attempt->outcome)];
        pb_fail(&error, PB_FAILED,
                "the code is at fault: it gives lhs %.9g and rhs %.9g, but by the definition they "
                "are %.9g and %.9g",
                line->lhs, line->rhs, certificate.lhs, certificate.rhs);
        pb_attempt_fail(attempt, error.message);
    }
    return certificate;
}

void pb_recheck_if_slight(pb_attempt *attempt, const pb_question *q)
{
    const pb_line_outcome *line = &attempt->outcome.line[pb_leading_line(&attempt->outcome)];
    if (q->text && attempt->outcome.verdict == PB_VIOLATED && !line->statistical &&
        !attempt->outcome.noted[PB_KAPPA_IS_A_BOUND] &&
        fabs(line->lhs - line->rhs) <= SLIGHT * fmax(1, fabs(line->rhs)))
        pb_recheck(attempt, q);
}

/* Shrinking may turn a true violation into one that is luck, or rounding. */
pb_certificate pb_make_witness(pb_attempt *attempt, const pb_question *q, double work)
{
    pb_recheck_if_slight(attempt, q);
    if (attempt->outcome.verdict != PB_VIOLATED)
        return (pb_certificate){0};
    pb_attempt small = {0};
    pb_attempt_copy(&small, attempt);
    if (q->claim->kind != PB_RATE) /* its witness is the ladder */
        pb_shrink(&small, q, work);
    pb_certificate certificate =
        is_confirmed(&small, q) ? pb_recheck(&small, q) : (pb_certificate){0};
    if (small.outcome.verdict >= PB_ERROR)
        pb_attempt_copy(attempt, &small);
    else
        certificate = is_confirmed(attempt, q) ? pb_recheck(attempt, q) : (pb_certificate){0};
    pb_case_clear(&small.c);
    return certificate;
}
