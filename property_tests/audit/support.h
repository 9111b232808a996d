/* What a tiny run of SGD can return, by its definition. Like theorems/reference/run_support.h, but
 * for a black box: it keeps the pairs behind each result, follows long runs in which only a few
 * steps matter, and can follow a mistaken definition too, which is how a fault gets its name. */
#ifndef PB_AUDIT_SUPPORT_H
#define PB_AUDIT_SUPPORT_H

#include "core/solver/sgd.h"

typedef enum {
    PB_AS_DEFINED,
    PB_PREVIOUS_STEP,
    PB_FIRST_STEP,
    PB_EQUAL_ROWS
} pb_mistake;

/* What follows w in a result: the average as defined, and then as it has been mistaken. */
typedef enum {
    PB_STEP_WEIGHTED,
    PB_UNIFORM,
    PB_UNDIVIDED,
    PB_SHIFTED,
    PB_AVERAGES
} pb_averaging;

/* A step below this share of the largest is taken not to move w. */
#define PB_NEGLIGIBLE 1e-14

typedef struct {
    size_t sequences, dimension; /* all sequences of pairs are equally likely */
    double *result;              /* [sequences x (1 + PB_AVERAGES) x dimension], for free() */
    double scale;                /* the largest entry of any iterate */
    bool delicate; /* rounding could change a run: near the kink, or at a steep slope */
} pb_results;

pb_results pb_results_of(const pb_sgd *sgd, pb_mistake mistake);
pb_pair pb_first_pair(size_t sequence, size_t n);

const double *pb_last_of(const pb_results *results, size_t sequence);
const double *pb_average_of(const pb_results *results, size_t sequence, pb_averaging averaging);

/* Whether no entry differs by more than tolerance times the scale. */
bool pb_is_near(const pb_results *results, const double *x, const double *y, double tolerance);

/* The first sequence from `from` on that ends near w; `sequences` if there is none. */
size_t pb_find_sequence(const pb_results *results, const double *w, double tolerance, size_t from);

#endif
