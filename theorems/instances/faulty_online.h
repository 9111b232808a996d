/* Online learners with one fault each, for controls. */
#ifndef PB_FAULTY_ONLINE_H
#define PB_FAULTY_ONLINE_H

#include "theorems/subject.h"

extern const pb_subject pb_online_ascent;      /* OLP adds the gradient */
extern const pb_subject pb_online_half_steps;  /* OLP halves it */
extern const pb_subject pb_online_sqrt_steps;  /* OLP-SC takes the steps 1/sqrt(t) */
extern const pb_subject pb_online_unprojected; /* the radius of H is in effect infinite */
extern const pb_subject pb_online_stale_sum;   /* the running sum is never updated */
extern const pb_subject pb_online_empty_slots; /* the gradient is a mean over all s slots */
extern const pb_subject
    pb_latest_in_every_slot; /* a full buffer becomes s copies of the new item */

#endif
