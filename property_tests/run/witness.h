/* From a violated case to a witness that can be trusted. */
#ifndef PB_WITNESS_H
#define PB_WITNESS_H

#include "property_tests/certify/certify.h"
#include "property_tests/run/attempt.h"

/* Shrinks the attempt, confirms it on fresh draws if it was sampled, and certifies it where that is
 * possible. If it does not survive, its verdict changes. */
pb_certificate pb_make_witness(pb_attempt *attempt, const pb_question *q, double work);

/* Certifies a violated attempt, and changes its verdict if Arb clears the case. */
pb_certificate pb_recheck(pb_attempt *attempt, const pb_question *q);

/* The same, for a claim in text, where the excess is so small that it may be rounding. */
void pb_recheck_if_slight(pb_attempt *attempt, const pb_question *q);

/* A case of a claim in text ceases to be suspect, if balls show that only rounding made it so. */
void pb_recheck_suspect(pb_attempt *attempt, const pb_question *q);

#endif
