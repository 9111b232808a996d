/* The hypothesis sets written out again from their definitions, in long double. Like definition.h,
 * this calls nothing of the core's, nor GSL, and reads only the name and the sizes of a set. */
#ifndef PB_SET_DEFINITION_H
#define PB_SET_DEFINITION_H

#include "core/numeric/set.h"
#include "theorems/lab.h"

typedef struct {
    double outside; /* by how much v breaks the worst of the constraints, or 0 */
    double norm;    /* of v, in the norm that W bounds */
    double support; /* at v. A cone is cut off at |h|_2 <= W, so that this is finite */
} pb_set_facts;

bool pb_set_is_defined(const pb_set *H);
pb_set_facts pb_define_set(pb_lab *lab, const pb_set *H, const double *v);

/* A projection built from its answer. The first two members are given, and v and h are the caller's
 * vectors. */
typedef struct {
    const double *x; /* any numbers in [-1, 1], one for each that the set looks at */
    double lambda;   /* in (0, 1): the multiplier of the constraint */
    double *v, *h;
    double W;                 /* the radius that makes h the projection of v */
    double support, diameter; /* at v; both are infinite for a cone */
} pb_known_projection;

/* For a defined set, of which it reads all but W. A set of matrices that is given the view
 * PB_OF_VECTOR stands for the set of their spectra. */
void pb_define_projection(pb_lab *lab, pb_known_projection *known, const pb_set *H);

#endif
