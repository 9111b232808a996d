/* Claims and findings as JSON. Every other output is made from these objects, so a merged or
 * resumed run reports exactly what an unbroken one does. */
#ifndef PB_RECORD_H
#define PB_RECORD_H

#include "property_tests/cases/json.h"
#include "property_tests/run/finding.h"

const char *pb_control_kind(const pb_control *control); /* code, formula or hypothesis */

json_t *pb_claim_summary(const pb_claim *claim); /* id, title, kind, expected, provenance */
json_t *pb_claim_record(const pb_claim *claim);  /* and all else that it states */

/* Of a statement that is known to be false: a printed slip, or a reading of ours. */
const char *pb_kind_of_erratum(const json_t *summary);

/* One line of an attempt: its sides, its method and the quantities that they use. */
json_t *pb_line_to_json(const pb_attempt *attempt, const pb_question *q, size_t line);

json_t *pb_certificate_to_json(pb_certificate certificate);
json_t *pb_finding_to_json(const pb_finding *finding);

#endif
