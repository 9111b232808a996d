/* What all the attempts on one claim add up to. */
#ifndef PB_FINDING_H
#define PB_FINDING_H

#include "property_tests/certify/certify.h"
#include "property_tests/run/plan.h"

/* One line of one attempt. `attempt` is NULL if there is none. */
typedef struct {
    const pb_attempt *attempt;
    size_t line;
} pb_record;

typedef struct {
    const pb_question *question;
    const pb_plan *plan;
    pb_attempt *const *attempt; /* in the order of the agenda */
    size_t attempts;

    pb_verdict verdict, expected;
    bool ok;
    pb_error reason;           /* unless it holds or is violated */
    const pb_attempt *culprit; /* a witness, the case of an error, or a suspect case */
    pb_attempt witness;        /* room for the shrunk case, which the caller clears */
    pb_certificate certificate;
    pb_coverage all, probes; /* the second is part of the first */
    uint64_t rising;
    size_t skipped;
    size_t data_rows; /* the most in a decided case, or in a pass over single examples */
    struct {
        size_t run, caught, skipped;
    } controls;
    pb_record tightest, tightest_of[PB_ORIGINS], tightest_on[PB_MAX_LINES], tightest_nonvacuous;
} pb_finding;

/* Needs the first four members. Shrinks and confirms a violation, and estimates the best sampled
 * ratios afresh, in place. */
void pb_conclude(pb_finding *finding);

double pb_record_ratio(pb_record record); /* NaN if there is none */

pb_verdict pb_expected_verdict(const pb_claim *claim);

#endif
