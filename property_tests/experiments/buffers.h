/* Test AUC against buffer size, after the experiment of Kar et al. The recipe is ours, and is in
 * docs/experiments.md. */
#ifndef PB_EXPERIMENT_BUFFERS_H
#define PB_EXPERIMENT_BUFFERS_H

#include "core/data/point.h"
#include "core/numeric/source.h"
#include "core/numeric/status.h"
#include "property_tests/cases/json.h"

/* Fails if the experiment cannot use the data. */
pb_status pb_buffers_check(const pb_sample *data, bool standardize, pb_error *error);

/* One split of data with labels +1 and -1, scaled by the recipe if `standardize`. */
pb_status pb_buffers_repeat(json_t **result, const pb_sample *data, bool standardize,
                            pb_source *source, pb_error *error);

bool pb_is_buffers_repetition(const json_t *repetition);

/* Adds "curves" to the description of a data set, from the repetitions that are not null. */
void pb_summarise_buffers(json_t *description, const json_t *repetitions);

#endif
