/* Pairwise SGD (Lei, Liu and Ying, Algorithm 1):
 *
 *     w_1 = 0;   w_{t+1} = w_t - eta_t grad f(w_t; z_i, z_j),
 *
 * where each step draws (i, j) uniformly from the ordered pairs with i != j. A pair whose gradient
 * is zero still uses up a step. */
#ifndef PB_SGD_H
#define PB_SGD_H

#include "core/model/loss.h"
#include "core/numeric/set.h"
#include "core/numeric/source.h"
#include "core/solver/schedule.h"

/* Reads only the size of S, which is at least 2. Equal draws therefore couple twin runs. */
pb_pair pb_draw_pair(pb_source *source, const pb_sample *S);

/* Of a sampling source: the same pairs as `count` draws, but sooner. */
void pb_draw_pairs(pb_source *source, const pb_sample *S, pb_pair *pairs, size_t count);

/* Called before update t, with w = w_t. */
typedef void pb_observer(void *context, size_t t, const double *w, pb_pair pair);

/* Every member after `updates` is optional. */
typedef struct {
    pb_model model;
    pb_sample S;
    pb_schedule schedule;
    size_t updates;
    const double *start;                                    /* in place of w_1 = 0 */
    const pb_pair *pairs;                                   /* [updates], in place of draws */
    pb_pair (*draw)(pb_source *source, const pb_sample *S); /* in place of pb_draw_pair */
    pb_observer *observe;
    void *context;
    const pb_set *within; /* w_1 and every later iterate are projected on it */
} pb_sgd;

/* The caller's vectors, of the model's dimension. After t updates the averages run over w_1..w_t:
 * they include the start and omit the last iterate. They may be NULL, which saves their work. */
typedef struct {
    double *last;          /* w_{t+1} */
    double *step_average;  /* sum eta_j w_j / sum eta_j */
    double *index_average; /* sum j w_j / sum j */
} pb_iterates;

/* False if an iterate grew too large to project. The run ends there, and `out` means nothing.
 * On sparse rows a step costs their entries, unless it is observed or its set is no Euclidean ball.
 */
bool pb_sgd_run(const pb_iterates *out, const pb_sgd *sgd, pb_source *source);

#endif
