/* The exact check of a certificate. With the model, it is all that a proof rests on. */
#ifndef PB_PROVE_CHECK_H
#define PB_PROVE_CHECK_H

#include "property_tests/prove/problem.h"

/* bound rhs - lhs = the weighted sum of the constraints + a sum of squares */
typedef struct {
    const pb_form *bound;
    const pb_form **weight; /* a constant for each constraint */
} pb_multipliers;

/* Why they prove nothing; NULL if they prove that lhs <= bound rhs. */
const char *pb_check_multipliers(pb_pool *pool, const pb_gram_problem *p, const pb_multipliers *y);

#endif
