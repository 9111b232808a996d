/* Bounded memory of a stream (Kar, Sriperumbudur, Jain and Karnick): which s items to keep.
 *
 * A buffer sees only the numbers 0, 1, 2, ... of the items, so every policy is stream-oblivious,
 * and the learner keeps the rows. After an offer each slot holds the new item or one that some slot
 * held before: s + 1 rows are enough for ever. Items may repeat.
 *
 * To add a policy, add a record to the table in buffer.c. */
#ifndef PB_BUFFER_H
#define PB_BUFFER_H

#include "core/numeric/source.h"

typedef struct pb_policy pb_policy;

/* Set the first three members and zero the rest. */
typedef struct {
    const pb_policy *policy;
    size_t *slot;   /* the caller's array; the first `filled` entries are in use */
    size_t size;    /* s >= 1 */
    size_t filled;  /* min(offered, s) */
    size_t offered; /* and hence the number of the next item */
} pb_buffer;

struct pb_policy {
    const char *name;
    const char *summary;
    /* Offers the t-th item, whose number is t - 1, to s full slots. So t > s. */
    void (*replace)(size_t *slot, size_t s, size_t t, pb_source *source);
};

const pb_policy *pb_policy_at(size_t k);            /* NULL past the last */
const pb_policy *pb_policy_named(const char *name); /* NULL if there is none */

/* Offers the next item. The first s fill the slots in order, and draw nothing. */
void pb_buffer_offer(pb_buffer *buffer, pb_source *source);

#endif
