/* Case files on trial: witnesses, and golden cases with the values that they must give. */
#ifndef PB_REPLAY_H
#define PB_REPLAY_H

#include "property_tests/cases/builtin.h"
#include "property_tests/cases/case_file.h"
#include "property_tests/run/attempt.h"

/* A case file that replays the attempt. */
json_t *pb_witness_file(const pb_attempt *attempt, const pb_claim *claim,
                        const pb_conjecture *conjecture);

/* Decides the file's case, on the draws that it records or else on those of attempt->budget. On
 * success the caller clears `q` and the attempt's case. */
pb_status pb_replay(pb_attempt *attempt, pb_question *q, const pb_case_file *file, pb_error *error);

/* Fails unless the outcome reproduces each value under the file's key "expected". */
pb_status pb_compare_with_expected(const pb_outcome *outcome, const pb_question *q,
                                   const json_t *document, pb_error *error);

/* The verdict is `error` if a value under the fixture's key "expected" is not reproduced. */
void pb_try_golden(pb_attempt *attempt, const pb_claim *claim, const pb_fixture *fixture);

#endif
