/* An online learner whose steps on sparse rows cost their entries. It is pb_learn for a caller who
 * wants only the result: the learner's h and sum are right only after pb_lazy_close(&lazy), which
 * must come before the learner is read or closed, and its g is not kept. */
#ifndef PB_LAZY_LEARNER_H
#define PB_LAZY_LEARNER_H

#include "core/solver/lazy.h"
#include "core/solver/online.h"

/* Open the first member, and zero the rest. */
typedef struct {
    pb_learner learner; /* its d may run ahead of the rows' */
    pb_lazy lazy;       /* opens once the rows so far suit it */
    size_t entries;     /* of those rows */
} pb_lazy_learner;

pb_status pb_learn_lazily(pb_lazy_learner *l, const pb_point *z, pb_source *source,
                          pb_error *error);

#endif
