/* Cases on many rows of a table, which they borrow. */
#ifndef PB_LOAN_H
#define PB_LOAN_H

#include "property_tests/cases/table.h"
#include "theorems/claim.h"

/* Of fewer rows than the table has, both classes are among them. Under one key, a smaller choice is
 * part of a larger. */
typedef struct {
    size_t sample, population; /* rows: from 2 up to the table's */
    uint64_t key;
} pb_loan;

bool pb_takes_data(const pb_measure *measure);

/* Whether the measure has a sample or a population, and can read sparse, borrowed rows. */
bool pb_can_borrow(const pb_measure *measure);

/* Puts every point set, after the task. The first sample has its rows in the table's order, and so
 * has a population, where they are equally likely. Any other sample is drawn from the first, and a
 * neighbour has a row of the other class in place of one. */
void pb_lend_rows(pb_case *c, const pb_field *fields, const pb_table *table, const pb_loan *loan);

/* Whether the count is one that a pass over the rows makes as large as their number: n, t or T, or
 * in a claim in text the only other count, where it may stand for one of those. */
bool pb_grows_with_rows(const pb_measure *measure, const pb_field *count);

/* Gives those counts that size. Each step size becomes one number, over sqrt(t) unless a list of
 * them is to decay from it. */
void pb_lengthen(pb_case *c, const pb_measure *measure, size_t size, bool decaying);

size_t pb_most_rows(const pb_case *c, const pb_field *fields); /* of any point set */

#endif
