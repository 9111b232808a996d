/* What the subject is, when it is not what it declares. */
#ifndef PB_DIAGNOSIS_H
#define PB_DIAGNOSIS_H

#include "property_tests/audit/design.h"

/* Adds to the accusation the variant or the slip that passes in the declaration's place, or that
 * none does. */
void pb_diagnose(pb_audit *a, pb_query *failed);

/* ---- guesses.c ---- */

/* Returns true to end the guessing. */
typedef bool pb_hearing(void *context, const pb_variant *guess);

/* Offers variants that differ from `near` in one thing. A number is fitted to the witness of the
 * query, which `near` does not explain. */
void pb_guess(pb_audit *a, const pb_variant *near, pb_query *q, pb_hearing *hear, void *context);

#endif
