/* A sample of a few distinct rows, each repeated in a block, and a w. The definition of a risk
 * takes a pass over the pairs of the distinct rows, while the core sees all n. */
#ifndef PB_BLOCKS_H
#define PB_BLOCKS_H

#include "core/solver/objective.h"
#include "theorems/solver/rows.h"

/* clang-format off */
#define PB_BLOCKS_FIELDS(many) \
    PB_PROBLEM_FIELDS(2, many), \
    PB_SIZED_FIELD(PB_COUNT, "distinct", "the number of distinct rows", 2, 6, 16), \
    PB_OPTIONAL_FIELD("R", "about |w|, in units of 1/kappa", 0.1, 10)
#define PB_ORDINARY_BLOCKS \
    PB_ORDINARY_ROWS, PB_ORDINARY_RIDGE, {"a loss within double precision", "R <= 100"}, \
    {"a row in every block", "distinct <= n"}
/* clang-format on */

typedef struct {
    pb_rows rows;            /* the distinct ones */
    pb_objective H, defined; /* the core's and the definition's */
    double *w;               /* the core's, of norm at most R */
    double R;
    long double *exact;    /* the definition's w */
    long double *gradient; /* room for two vectors */
} pb_blocks;

/* With `weighted`, a row stands for one to three examples. */
pb_blocks pb_blocks_of(pb_lab *lab, bool weighted);

double *pb_defined_weights(pb_lab *lab, const pb_blocks *p); /* `exact`, as doubles */

/* Of a mean of losses over n^2 pairs, summed a row at a time. */
double pb_blocks_rounding(const pb_blocks *p);

/* Of one pass over the pairs, in rough nanoseconds. */
double pb_defined_pass_cost(const pb_blocks *p);
double pb_core_pass_cost(const pb_blocks *p);

#endif
