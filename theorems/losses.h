/* The losses that a case may name: the core's surrogates, and those that files have added. */
#ifndef PB_LOSSES_H
#define PB_LOSSES_H

#include "core/model/pointwise.h"
#include "theorems/field.h"

enum {
    PB_MAX_ADDED_LOSSES = 32
};

/* An added loss hides the core's of the same name. */
const pb_surrogate *pb_loss_at(size_t k);            /* NULL past the last */
const pb_surrogate *pb_loss_named(const char *name); /* NULL if there is none */
bool pb_is_added_loss(const pb_surrogate *g);

/* A surrogate's functions take no context, so the added ones are known to the whole process. Each
 * has a slot, which is NULL while it is free. */
extern const pb_surrogate *pb_added_loss[PB_MAX_ADDED_LOSSES];

/* What a witness of `prove` names. It stands in for the losses that the file has
 * (quantities/planes.h). */
#define PB_WORST_CASE "worst-case"
extern const pb_surrogate pb_worst_case_surrogate;

/* The loss field of a measure whose task is pb_pointwise_task. */
const char *pb_pointwise_loss_at(size_t k);
/* clang-format off */
#define PB_POINTWISE_LOSS_FIELD \
    {.name = "loss", .meaning = "the surrogate", .type = PB_LOSS, .word_at = pb_pointwise_loss_at}
/* clang-format on */

#endif
