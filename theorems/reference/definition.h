/* The losses written out again from their definitions, in long double. This is the reference that
 * the core is held to, so it calls nothing of the core's and reads only names from a model. */
#ifndef PB_DEFINITION_H
#define PB_DEFINITION_H

#include "core/model/loss.h"

typedef struct {
    long double value;
    long double margin;
    double from_kink; /* |margin - 1| for the hinge on an active pair, else infinite */
    double length;    /* of the margin's gradient on an active pair, else 0 */
} pb_defined;

/* False for a task or surrogate that has no definition here. */
bool pb_is_defined(const pb_model *model);

/* f(w; z, z'). Writes the gradient, with the hinge's derivative 0 at its kink. */
pb_defined pb_define(long double *gradient, const pb_model *model, const long double *w,
                     const pb_point *z, const pb_point *z2);

#endif
