/* What a run has lost since an earlier one: a claim, a verdict, a control or its edge. */
#ifndef PB_BASELINE_H
#define PB_BASELINE_H

#include "property_tests/cases/json.h"

/* The share of its tightness that a claim must keep. Seeds move a sampled figure by less. */
#define PB_KEPT_TIGHTNESS 0.9

/* Gives each claim that has lost something a list "lost" of sentences, and makes it fail. */
void pb_compare_with_baseline(json_t *claim, const json_t *before, bool same_seed);

/* What stands in a result for a claim of the baseline that no longer exists. */
json_t *pb_vanished_claim(const char *id);

#endif
