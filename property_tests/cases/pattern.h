/* A pattern is a small case with a rule that makes a large one of it. A search changes the few
 * numbers of the small case, and so keeps the structure of the large one at any size. */
#ifndef PB_PATTERN_H
#define PB_PATTERN_H

#include "theorems/field.h"

/* How x in R^d goes to m blocks of d features. The rows of a set come in copies, counted by c. */
typedef enum {
    PB_LIFT_ORTHOGONAL, /* copy c lies in block c */
    PB_LIFT_ECHO,       /* x stands in every block */
    PB_LIFT_SIGNS,      /* the same, with the signs of row c of a Hadamard matrix */
    PB_LIFT_PAD,        /* the other blocks are 0 */
    PB_LIFTS
} pb_lift;

/* Zeros leave the small case as it is, and must stand for its rows if they are borrowed. A row of a
 * sample whose `prob` is 1 is not repeated. */
typedef struct {
    pb_case small;
    double log_rows[PB_MAX_FIELDS]; /* of the factor by which a sample or a list is lengthened */
    bool in_blocks;                 /* a row's copies stand together, and do not take turns */
    double log_blocks;              /* of m */
    pb_lift lift;
    double decay; /* a single step eta stands for the list of eta/j^decay */
} pb_pattern;

void pb_pattern_copy(pb_pattern *to, const pb_pattern *from);
void pb_pattern_swap(pb_pattern *a, pb_pattern *b);

/* Of the large case: the rows of field k, the blocks m, and about how many numbers it holds. */
size_t pb_pattern_rows(const pb_pattern *p, const pb_field *fields, size_t k);
size_t pb_pattern_blocks(const pb_pattern *p);
double pb_pattern_numbers(const pb_pattern *p, const pb_field *fields);

void pb_expand(pb_case *large, const pb_pattern *p, const pb_field *fields); /* clears it first */

#endif
