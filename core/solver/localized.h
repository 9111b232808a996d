/* Iterative localization (Lei, Liu and Ying, Algorithm 2). From v_0 = 0, stage i = 1..k takes the
 * next n_i = ceil(n/2^i) rows of S as S^i, sets gamma_i = gamma/2^i, and runs SGD from v_{i-1} on
 *
 *     H_i(w) = F_{S^i}(w) + |w - v_{i-1}|^2/(gamma_i n_i),
 *
 * with steps gamma_i n_i/(t + 1). Its result v_i is the mean of the n_i iterates, the start
 * included, weighted by t. There are k = ceil(log2(n)/2) stages, and fewer than n gradients.
 *
 * The rows are taken in order, so shuffle a file that is sorted. */
#ifndef PB_LOCALIZED_H
#define PB_LOCALIZED_H

#include "core/solver/sgd.h"

/* The algorithm, or one stage of it. Every member after `gamma` is optional. */
typedef struct {
    pb_model model;
    pb_sample S; /* at least 3 rows, or 2 for a stage */
    double gamma;
    const pb_pair *pairs; /* n_i - 1 for each stage in turn, in place of draws */
    pb_pair (*draw)(pb_source *source, const pb_sample *S); /* in place of pb_draw_pair */
    /* Writes grad f(w; z, z'), in place of the model's. */
    void (*gradient)(void *context, double *gradient, const double *w, const pb_point *z,
                     const pb_point *z2);
    void *context;
} pb_localization;

size_t pb_stages(size_t n);               /* k */
size_t pb_stage_size(size_t n, size_t i); /* n_i */

/* In both, `work` has room for three vectors of the model's dimension. On sparse rows a
 * step costs their entries, unless `gradient` is given. */

/* Takes v from v_{i-1} to v_i, for a record that holds S^i and gamma_i. */
void pb_stage_run(double *v, const pb_localization *stage, pb_source *source, double *work);

/* Writes v_k. */
void pb_localization_run(double *v, const pb_localization *whole, pb_source *source, double *work);

#endif
