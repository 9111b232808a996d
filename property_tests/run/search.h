/* Maximises lhs/rhs over the cases of any claim, inside its hypotheses, at growing sizes. */
#ifndef PB_SEARCH_H
#define PB_SEARCH_H

#include "property_tests/run/climb.h"

/* Hears of the work done since it last heard, and of the best case so far, from any thread. */
typedef struct {
    void (*hear)(void *context, double work, double ratio, const pb_sizes *largest);
    void *context;
} pb_progress;

/* `all` gives the question, the recipe, the line, and the whole work. Leaves a violation, an error,
 * a suspect case or else the best case in the attempt, decided on draws that the search has not
 * seen. The result does not depend on the number of threads. */
void pb_search(pb_attempt *attempt, const pb_climb *all, pb_progress progress);

#endif
