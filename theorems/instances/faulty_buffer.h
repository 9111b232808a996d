/* Buffers with one fault each, for controls. Once full they ignore the policy that is asked for. */
#ifndef PB_FAULTY_BUFFER_H
#define PB_FAULTY_BUFFER_H

#include "theorems/subject.h"

/* RS-x. The two marked * leave every single slot uniform. */
extern const pb_subject pb_no_repopulation;        /* coins at the first overflow too */
extern const pb_subject pb_repopulation_in_place;  /* * reads slots that it has overwritten */
extern const pb_subject pb_clock_from_zero;        /* coins of probability 1/(t - 1) */
extern const pb_subject pb_one_coin;               /* * replaces all slots or none */
extern const pb_subject pb_slots_with_replacement; /* RS-x^2 may choose a slot twice */

/* RS. */
extern const pb_subject pb_shy_reservoir; /* accepts with probability s/(t + 1) */
extern const pb_subject
    pb_evicts_in_turn; /* accepts rightly, but item i may only take slot i mod s */
extern const pb_subject pb_always_replacing; /* accepts every item */

/* Any policy. */
extern const pb_subject pb_short_fill;   /* the last slot is never filled */
extern const pb_subject pb_total_recall; /* draws every slot afresh from items long dropped */

#endif
