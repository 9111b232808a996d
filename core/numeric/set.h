/* Closed convex hypothesis sets H, each with its Euclidean projection, support function and
 * diameter. To add one, add a record to the table in set.c. */
#ifndef PB_SET_H
#define PB_SET_H

#include "core/numeric/body.h"
#include "core/numeric/status.h"

/* What must lie in the body. A matrix is square, and stored row by row. */
typedef enum {
    PB_OF_VECTOR,
    PB_OF_ENTRIES,
    PB_OF_COLUMN_NORMS,
    PB_OF_EIGENVALUES /* and the matrix is symmetric */
} pb_view;

typedef struct {
    const char *name;
    const char *formula;
    pb_view view;
    const pb_body *body;
} pb_shape;

const pb_shape *pb_shape_at(size_t k);            /* NULL past the last */
const pb_shape *pb_shape_named(const char *name); /* NULL if there is none */

/* A view: it owns nothing. No call allocates; each may overwrite `work`. */
typedef struct {
    const pb_shape *shape;
    size_t dimension; /* the length of h */
    pb_size size;
    double *work; /* [pb_set_work] */
} pb_set;

/* Fails unless W is positive, the dimension suits the shape, and q >= 1 where it is read. */
pb_status pb_set_check(const pb_set *H, pb_error *error);
size_t pb_set_work(const pb_set *H);

/* Replaces v by the nearest point of H. Fails, and leaves v alone, if |v|^2 is not finite. */
pb_status pb_project(double *v, const pb_set *H, pb_error *error);

/* The supremum of <h, v> over H, which may be infinite. NaN if |v|^2 is not finite. */
double pb_support(const pb_set *H, const double *v);

/* Euclidean, and infinite for an unbounded set. */
double pb_diameter(const pb_set *H);

#endif
