/* The key "worst_case" of a case file (docs/proofs.md). */
#ifndef PB_WORST_CASE_H
#define PB_WORST_CASE_H

#include "property_tests/cases/json.h"
#include "theorems/quantities/planes.h"

/* Refuses losses that are not of the class that it names. Free the result, also on failure. */
pb_status pb_read_worst_case(pb_worst_case **to, const json_t *object, pb_error *error);
void pb_free_worst_case(pb_worst_case *worst);

#endif
