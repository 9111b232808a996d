/* What `train --solver olp|oam` does with a file and with a stream. */
#ifndef PB_TRAIN_ONLINE_H
#define PB_TRAIN_ONLINE_H

#include "core/solver/lazy_learner.h"
#include "property_tests/cli/train.h"

/* pb_learn_lazily, but it exits on a failure. */
void pb_training_learn(const pb_training *t, pb_lazy_learner *learner, const pb_point *z,
                       pb_source *source);

/* Learns from standard input in one pass, and sets the model's d. The learner is left with the
 * indices as they were written: feature 0 of the model is its coordinate `*first`, 0 or 1. */
void pb_training_stream(pb_training *t, pb_lazy_learner *learner, const pb_online *online,
                        size_t *first);

#endif
