/* What the subject's buffer keeps of a stream. */
#ifndef PB_KEPT_H
#define PB_KEPT_H

#include "theorems/subject.h"

/* Room for B_t, to be drawn many times. */
typedef struct {
    const pb_subject *subject;
    pb_buffer buffer;
    size_t offered;
    double cost; /* of one draw */
} pb_kept;

/* The caller gives the buffer room for min(s, offered) slots. */
pb_kept pb_kept_for(const pb_subject *subject, const pb_policy *policy, size_t s, size_t offered);

/* Empties the buffer and offers the items. False if it ends empty or holds one never offered. */
bool pb_draw_buffer(pb_kept *kept, pb_source *source);

#endif
