/* The multipliers of a problem that meet all equations exactly, and the best of them in doubles.
 *
 * Column k is the weight of constraint k, and the last is the bound. The equations say that the
 * scalars cancel. They are solved in fractions for some columns, so that any values of the others,
 * rounded or not, meet them. */
#ifndef PB_FACE_H
#define PB_FACE_H

#include "property_tests/prove/check.h"

/* The natural size of each unknown, so that the solver sees numbers near 1. All are powers of 2. */
typedef struct {
    double *vector, *scalar, *column;
    double lhs;
} pb_units;

pb_units pb_units_of(pb_pool *pool, const pb_gram_problem *p);

typedef struct {
    pb_pool *pool;
    const pb_gram_problem *p;
    pb_units units;
    const bool *zero; /* optional: columns that are to be 0 */
    bool fixed;       /* the bound is to be `bound` */
    const pb_form *bound;
    const pb_form *const *kernel; /* vectors that the remaining matrix is to take to 0 */
    size_t kernels;
    const double *prefer; /* optional: the largest are solved for */
    size_t most;          /* optional: free columns, past which it is not solved */

    /* pb_open_face sets these. Column k is the form's constant plus its scalars, the free columns.
     */
    const pb_form **column;
    size_t *free, frees; /* from 1 */
} pb_face;

bool pb_open_face(pb_face *face); /* false if the equations have no solution */

/* All in the units. Vectors that no weight can tell from others are 0 in X, and left out of S. */
typedef struct {
    double *y, *slack; /* of each column; `slack` is NaN where its sign was not asked about */
    double *X, *S;     /* [vectors + 1][vectors + 1] */
} pb_estimate_of_face;

/* With a margin, the worst case meets each inequality by that much. */
bool pb_solve_face(pb_estimate_of_face *estimate, const pb_face *face, double margin);

/* With each free column as the simplest fraction within a relative tolerance of its estimate. */
pb_multipliers pb_round_on_face(const pb_face *face, const double *y, double tolerance);

/* Of a symmetric matrix, in rising order. Eigenvector k is column k. Both are NULL on failure. */
typedef struct {
    const double *value, *vector;
} pb_spectrum;

pb_spectrum pb_spectrum_of(pb_pool *pool, const double *matrix, size_t n);

/* ---- sparing.c ---- */

/* Opens the face and solves it, perhaps with more columns at 0 where that loses nothing. */
bool pb_solve_sparingly(pb_estimate_of_face *estimate, pb_face *face, double margin);

/* The solver gives the Gram matrix and the slacks, and the scalars follow by least squares. Scalar
 * 0 is what the constant 1 has become, now that rhs is 1. */
bool pb_fit_scalars(double *scalar, const pb_face *face, const pb_estimate_of_face *estimate,
                    double margin);

/* ---- weights.c ---- */

/* The least bound that could be certified. If it is within the solver's error above `wanted`, that
 * is tried too. With `only_wanted` no other will do. */
bool pb_find_multipliers(pb_multipliers *y, pb_pool *pool, const pb_gram_problem *p,
                         const pb_form *wanted, bool only_wanted);

#endif
