/* What an online learner remembers: a buffer, and its own copies of the rows that the slots name.
 *
 * A sparse row stays sparse. Storage is taken as the slots fill and is then used again, so it never
 * exceeds that of s + 1 of the longest rows. */
#ifndef PB_MEMORY_H
#define PB_MEMORY_H

#include "core/data/point.h"
#include "core/numeric/status.h"
#include "core/solver/buffer.h"

#define PB_UNBOUNDED SIZE_MAX /* a size that no stream fills, and that needs no policy */

typedef void pb_offer(pb_buffer *buffer, pb_source *source);

/* Set the buffer's policy and size, and zero the rest. */
typedef struct {
    pb_buffer buffer;
    pb_point *z;         /* [buffer.filled]: the example in each slot */
    size_t *row_of;      /* [buffer.filled]: the row that it is a view of */
    struct pb_row *rows; /* [room] */
    size_t room;         /* of each array */
    size_t spare;        /* a row that no slot uses */
} pb_memory;

/* Offers z to the buffer through `offer`, such as pb_buffer_offer, and keeps what the slots name.
 */
pb_status pb_remember(pb_memory *memory, const pb_point *z, pb_offer *offer, pb_source *source,
                      pb_error *error);

void pb_memory_forget(pb_memory *memory); /* starts a new stream, and keeps the storage */
void pb_memory_clear(pb_memory *memory);

#endif
