/* The subject's buffers, and the joint laws of their slots. As in the paper, B_t is the buffer that
 * step t uses: t - 1 items have been offered to it. */
#ifndef PB_SLOTS_H
#define PB_SLOTS_H

#include "theorems/quantities/inputs.h"
#include "theorems/quantities/kept.h"
#include "theorems/reference/buffer_law.h"

/* clang-format off */
#define PB_BUFFER_POLICY_FIELD \
    {.name = "policy", .meaning = "the buffer's policy", .type = PB_WORD, \
     .words = pb_lawful_policies}
/* clang-format on */

extern const pb_measure pb_measure_slots;

#endif
