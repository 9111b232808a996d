/* Vectors and values that nearly attain a problem's worst case, in doubles. */
#ifndef PB_WORST_POINT_H
#define PB_WORST_POINT_H

#include "property_tests/prove/problem.h"

typedef struct {
    size_t d;
    double *vector; /* [vectors + 1][d] */
    double *scalar; /* [scalars + 1] */
    bool at_the_cap;
} pb_worst_point;

/* Each inequality is met by the margin, and the sum of the squared vectors and of the values is
 * within the cap. Both are in the problem's natural units. */
typedef struct {
    double margin, cap;
    size_t most; /* of the solver's unknowns */
} pb_room;

bool pb_find_worst_point(pb_worst_point *x, pb_pool *pool, const pb_gram_problem *p, pb_room room);

#endif
