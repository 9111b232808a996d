/* kappa, the largest distance between a positive and a negative row, for the stability bounds. */
#ifndef PB_EXPERIMENT_KAPPA_H
#define PB_EXPERIMENT_KAPPA_H

#include "core/data/point.h"
#include "core/numeric/status.h"
#include "property_tests/cases/json.h"

/* Adds kappa, or a bound on it where the pairs are too many, to the description of a data set. The
 * rows are of norm 1 if `unit`, and otherwise their columns have no offsets. */
pb_status pb_describe_kappa(json_t *description, const pb_sample *data, bool unit, pb_error *error);

#endif
