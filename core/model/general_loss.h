/* A loss that is no function of a margin. It takes a surrogate's place in a model, for pb_loss,
 * pb_add_gradient and pb_sgd_run. Whatever else asks it about a margin is told NaN. */
#ifndef PB_GENERAL_LOSS_H
#define PB_GENERAL_LOSS_H

#include "core/model/loss.h"

typedef struct pb_general_loss {
    pb_surrogate g; /* its four functions are pb_no_margin */
    /* Returns f(w; z, z') without the ridge, and leaves its gradient below. */
    double (*at)(const struct pb_general_loss *f, const double *w, const pb_point *z,
                 const pb_point *z2);
    double *gradient;
} pb_general_loss;

double pb_no_margin(double u);

/* NULL for a true surrogate. */
static inline const pb_general_loss *pb_as_general(const pb_surrogate *g)
{
    return g->value == pb_no_margin ? (const pb_general_loss *)g : NULL;
}

#endif
