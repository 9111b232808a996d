/* The gradients g_k(w) of a smooth loss on a list of pairs, as functions on the ball |w| <= R.
 *
 * Without a ridge, g_k(w) = g'(offset_k + <w, p_k>) p_k with p_k = sign phi. So all happens in the
 * span of the p_k, whatever the dimension. Pairs with equal gradients form one group. */
#ifndef PB_GRADIENTS_H
#define PB_GRADIENTS_H

#include "theorems/quantities/constants.h"

#define PB_NO_GRADIENT SIZE_MAX

/* For the quantities of any measure that calls pb_admit_ball, beside PB_CONSTANTS. */
/* clang-format off */
#define PB_BALL_QUANTITIES \
    {"d", "the dimension of w; for a metric, of the symmetric matrices"}, \
    {"M", "L R + b', which bounds |grad f| on the ball |w| <= R if f is L-smooth there"}
/* clang-format on */

double pb_free_weights(const pb_model *model); /* the quantity d */

/* The case is inapplicable if M^4 could overflow. */
void pb_require_moderate_ball(pb_lab *lab, pb_constants k, double R);

/* Puts the constants of the pairs of S on the ball, and checks the hypotheses and the above. */
pb_constants pb_admit_ball(pb_lab *lab, const pb_model *model, const pb_sample *S, double R);

typedef struct {
    const pb_surrogate *g;
    double R;
    size_t groups, rank, dimension;
    size_t *group;    /* of each pair, or PB_NO_GRADIENT */
    size_t *copies;   /* [groups] the pairs in each */
    double *offset;   /* [groups] */
    double *features; /* [groups x dimension] the p_k, in the coordinates of w */
    double *p;        /* [groups x rank] the same, in an orthonormal basis of the span */
    size_t *pivot;    /* [rank] group pivot[a] is 0 past coordinate a */
} pb_gradients;

pb_gradients pb_gradients_of(pb_lab *lab, const pb_model *model, const pb_sample *S,
                             const pb_pair *pairs, size_t count, double R);

#endif
