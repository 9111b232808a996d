/* The subject's buffers, and the joint laws of their slots. As in the paper, B_t is the buffer that
 * step t uses: t - 1 items have been offered to it. */
#ifndef PB_SLOTS_H
#define PB_SLOTS_H

#include "theorems/quantities/inputs.h"
#include "theorems/reference/buffer_law.h"

/* clang-format off */
#define PB_BUFFER_POLICY_FIELD \
    {.name = "policy", .meaning = "the buffer's policy", .type = PB_WORD, \
     .words = pb_lawful_policies}

/* For the quantities of any measure that calls pb_sample_buffer_of. */
#define PB_BUFFER_QUANTITIES \
    {"t", "the step: t - 1 items have been offered"}, \
    {"uniform", "1 if the policy keeps a uniform sample of the past (all but FIFO), else 0"}, \
    {"distinct", "1 if no item is ever kept twice (FIFO and RS), else 0"}

#define PB_OVERFLOWED {"the buffer has overflowed", "t >= s + 2"}
#define PB_UNIFORM_POLICY {"a uniform sample", "uniform"}
/* clang-format on */

/* Room for B_t, to be drawn many times. */
typedef struct {
    const pb_subject *subject;
    pb_buffer buffer;
    size_t offered;
    double cost; /* of one draw */
} pb_kept;

/* From the fields `policy` and `s`. */
pb_kept pb_sample_buffer_of(pb_lab *lab, size_t offered);

/* Empties the buffer and offers the items. False if it ends empty or holds one never offered. */
bool pb_draw_buffer(pb_kept *kept, pb_source *source);

extern const pb_measure pb_measure_slots;

#endif
