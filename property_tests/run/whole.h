/* Attempts on all the rows of a table, or on as many as the budget allows. */
#ifndef PB_WHOLE_H
#define PB_WHOLE_H

#include "property_tests/cases/generate.h"
#include "property_tests/run/attempt.h"

typedef struct {
    size_t rows;            /* that are wanted */
    double work;            /* of one case */
    bool sparing;           /* a claim that cannot reach full size is to cost little */
    const char *other_task; /* to turn to, if cases of the recipe's are not decided */
} pb_whole_terms;

/* What reading each of that many rows once may cost, with the engine's share. */
double pb_cost_of_a_pass(const pb_table *table, size_t rows);

/* For a measure that can borrow: a case with a step for each row, which is drawn again until it is
 * decided. If that does not fit, it tries fewer rows with a step for each, and then all the rows
 * with fewer steps, unless the terms are sparing. The attempt keeps the last. */
void pb_try_whole(pb_attempt *attempt, const pb_question *q, pb_recipe recipe,
                  pb_whole_terms terms);

/* For a measure whose points are single examples: a case for each row, with partners from the other
 * class. The attempt keeps the worst. */
void pb_try_each_row(pb_attempt *attempt, const pb_question *q, pb_recipe recipe,
                     pb_whole_terms terms);

#endif
