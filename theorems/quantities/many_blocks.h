/* The suprema of supremum.h on thousands of sparse pairs, each a group of its own, in time that is
 * linear in their entries. They are enclosed more loosely: from below by three points of the ball,
 * and from above by the centre and a Lipschitz term. */
#ifndef PB_MANY_BLOCKS_H
#define PB_MANY_BLOCKS_H

#include "theorems/quantities/constants.h"

typedef struct {
    pb_model model;
    pb_sample S;
    const pb_pair *pair;
    size_t count;
    double R;
    double *length;    /* [count] |p_k| */
    double size, bend; /* the sums of bounds on |g_k|, and on its Lipschitz constant */
    double own;        /* the sum of |g_k|^2 is at least this on the ball */
    double *w, *sum;
    double cost; /* of one call below */
} pb_many_blocks;

pb_many_blocks pb_many_blocks_of(pb_lab *lab, const pb_model *model, const pb_sample *S,
                                 const pb_pair *pairs, size_t count, double R);

/* For signs e_k: sup |sum_k e_k g_k(w)|, and sup sum_{i<j} e_i e_j <g_i(w), g_j(w)>. */
typedef struct {
    pb_interval norm, chaos;
} pb_signed_suprema;

pb_signed_suprema pb_suprema_of_many(const pb_many_blocks *b, const double *sign);

#endif
