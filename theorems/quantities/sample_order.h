/* Whether the order of a sample can matter to the subject. */
#ifndef PB_SAMPLE_ORDER_H
#define PB_SAMPLE_ORDER_H

#include "theorems/quantities/population.h"

/* True only of subjects that are known to pick their rows uniformly: the core, and the faulty ones
 * that change its steps and nothing else. */
bool pb_ignores_order(const pb_subject *subject);

/* Draws n atoms independently. A walk visits only sorted samples if the subject ignores their
 * order, and all of them if not. */
void pb_draw_sample(const pb_subject *subject, pb_sampler *sampler, pb_source *source);

#endif
