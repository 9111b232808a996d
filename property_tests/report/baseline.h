/* What a run has lost since an earlier one: a claim, a verdict, a control or its edge. */
#ifndef PB_BASELINE_H
#define PB_BASELINE_H

#include "core/numeric/status.h"
#include "property_tests/cases/json.h"

/* The share of its tightness that a claim must keep. Seeds move a sampled figure by less. */
#define PB_KEPT_TIGHTNESS 0.9

/* The first version that counts tightness as this one does. */
#define PB_TIGHTNESS_SINCE "0.2.0"

/* Whether it has what every release writes of a claim that was tried. */
bool pb_is_claim_result(const json_t *claim);

/* Fails unless the document is a result that a run could fall short of. */
pb_status pb_check_baseline(const json_t *baseline, pb_error *error);

const json_t *pb_claim_in(const json_t *baseline, const char *id); /* NULL if it is not there */
bool pb_owes_tightness(const json_t *baseline);

/* Gives a claim that has lost something a list "lost" of sentences, and makes it fail. `seed` is
 * this run's. */
void pb_compare_with_baseline(json_t *claim, const json_t *baseline, const char *seed);

/* What stands in a result for a claim of the baseline that no longer exists. */
json_t *pb_vanished_claim(const char *id);

#endif
