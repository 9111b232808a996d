/* Iterative localization, run through the subject. */
#ifndef PB_LOCALIZER_H
#define PB_LOCALIZER_H

#include "core/solver/localized.h"
#include "theorems/quantities/constants.h"

/* clang-format off */
#define PB_STAGE_GAMMA_FIELD(text, largest) \
    {.name = "gamma", .meaning = (text), .type = PB_REAL, .domain = PB_POSITIVE, \
     .from = 0.002, .to = (largest), .kappa_power = -2}
/* clang-format on */

/* Localization on the subject's draws and gradients. The record's context is this struct, so it
 * must stay where it is. */
typedef struct {
    pb_localization run;
    const pb_subject *subject;
    double *v, *work;
    size_t gradients; /* taken so far, if they go through pb_count_gradients */
} pb_localizer;

/* With gamma still to be set. */
pb_localizer *pb_localizer_for(pb_lab *lab, const pb_model *model, const pb_sample *S);

/* A member for `gradient`. */
void pb_count_gradients(void *localizer, double *gradient, const double *w, const pb_point *z,
                        const pb_point *z2);

/* Of n steps, in rough nanoseconds. */
double pb_localizer_cost(const pb_model *model, size_t n);

#endif
