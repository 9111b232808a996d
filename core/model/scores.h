/* The scores <w, x> of a sample in order, which saves a loop over its pairs. */
#ifndef PB_SCORES_H
#define PB_SCORES_H

#include "core/data/point.h"
#include "core/numeric/status.h"

/* <w, x> = score + rest to twice the precision of a double, so that the difference of two scores
 * keeps its digits when a column has a large offset. */
typedef struct {
    double y, score, rest;
} pb_scored;

/* <w, x - x'> */
static inline double pb_lead(const pb_scored *z, const pb_scored *z2)
{
    return (z->score - z2->score) + (z->rest - z2->rest);
}

static inline bool pb_scores_less(const pb_scored *z, const pb_scored *z2)
{
    return z->score != z2->score ? z->score < z2->score : z->rest < z2->rest;
}

/* At least one row, by increasing score. */
typedef struct {
    const pb_scored *row;
    size_t n;
} pb_scores;

/* Every label in `high` is above every label in `low`. */
typedef void pb_comparison(void *context, pb_scores high, pb_scores low);

/* Calls `compare` so that each pair with y > y' is met once. With K labels, a row takes part in at
 * most ceil(log2 K) calls. */
pb_status pb_compare_by_label(pb_comparison *compare, void *context, const double *w,
                              const pb_sample *S, pb_error *error);

#endif
