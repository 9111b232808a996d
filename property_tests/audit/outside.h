/* The outside code as the subject of a claim. */
#ifndef PB_OUTSIDE_H
#define PB_OUTSIDE_H

#include "property_tests/audit/audit.h"
#include "property_tests/run/attempt.h"

typedef struct {
    pb_subject subject; /* first, so that its address is this one's */
    pb_audit *a;
    double eta; /* if not 0, each request has this for every step, whatever the claim's are */

    /* An iterate before the last is asked for as a shorter run, and given a pair of our own. Each
     * then has the right law, but not all together: that serves a bound on a sum of means. */
    bool by_shorter_runs;

    const char *unable; /* why the claim asks for more than the protocol gives */
    const char *unfit;  /* why the case in hand cannot be sent, or its reply cannot be used */
} pb_outside;

pb_outside pb_outside_code(pb_audit *a);

/* Of one case. The claims of an audit share half of its false alarms. */
pb_budget pb_budget_for(pb_audit *a, size_t cases, size_t runs);

/* Accuses the subject of the attempt's violation, and keeps its case. */
void pb_accuse_of_claim(pb_audit *a, const pb_attempt *attempt, const pb_question *q);

#endif
