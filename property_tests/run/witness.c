#include "property_tests/run/witness.h"

#include <math.h>

#include "property_tests/run/shrink.h"

static bool is_confirmed(pb_attempt *attempt, const pb_question *q)
{
    /* A line that is judged run by run, and not from a statistic, fails for certain. */
    if (attempt->outcome.line[pb_leading_line(&attempt->outcome)].statistical)
        pb_decide_afresh(attempt, q, "confirm", true);
    return attempt->outcome.verdict == PB_VIOLATED;
}

pb_certificate pb_recheck(pb_attempt *attempt, const pb_question *q)
{
    const pb_certificate certificate = pb_certify(q, &attempt->c, &attempt->outcome);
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

pb_certificate pb_make_witness(pb_attempt *attempt, const pb_question *q, double work)
{
    pb_attempt small = {0};
    pb_attempt_copy(&small, attempt);
    if (q->claim->kind != PB_RATE) /* its witness is the ladder */
        pb_shrink(&small, q, work);
    if (is_confirmed(&small, q))
        pb_attempt_copy(attempt, &small);
    else
        is_confirmed(attempt, q);
    pb_case_clear(&small.c);
    return attempt->outcome.verdict == PB_VIOLATED ? pb_recheck(attempt, q) : (pb_certificate){0};
}
