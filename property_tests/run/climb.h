/* Maximises lhs/rhs over the cases of any claim, inside its hypotheses. */
#ifndef PB_CLIMB_H
#define PB_CLIMB_H

#include "property_tests/cases/generate.h"
#include "property_tests/run/plan.h"

typedef struct {
    pb_recipe recipe; /* of the random starts */
    size_t line;      /* whose ratio it is */
    double work;
    bool cold; /* never start from a named instance */
} pb_climb;

/* Leaves the best case in the attempt, decided on draws that the search has not seen. */
void pb_search(pb_attempt *attempt, const pb_question *q, const pb_climb *climb);

#endif
