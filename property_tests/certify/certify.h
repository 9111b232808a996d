/* A second opinion on a violation, in Arb's ball arithmetic. It computes the quantities again from
 * the case and the definitions, and calls nothing of the solver's or of the measures'. */
#ifndef PB_CERTIFY_H
#define PB_CERTIFY_H

#include "property_tests/engine/evaluate.h"

typedef enum {
    PB_UNCERTIFIED,  /* Arb has no reading of this case, or cannot separate the sides */
    PB_CERTIFIED,    /* lhs > rhs is proved */
    PB_CLEARED,      /* lhs <= rhs is proved, or a hypothesis fails: the alarm came from rounding */
    PB_CODE_AT_FAULT /* lhs <= rhs is proved, and the code's values are far from the true ones */
} pb_ruling;

typedef struct {
    pb_ruling ruling;
    double lhs, rhs; /* the midpoints of their balls */
} pb_certificate;

/* Rules on the leading line of a violated outcome. */
pb_certificate pb_certify(const pb_question *q, const pb_case *c, const pb_outcome *outcome);

#endif
