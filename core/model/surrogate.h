/* Surrogates g(u) >= 0 of the margin u. To add one, add a record to the table in surrogate.c. */
#ifndef PB_SURROGATE_H
#define PB_SURROGATE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    const char *formula;
    double (*value)(double u); /* on |u| <= r it is largest at -r */
    double (*slope)(double u);
    /* Upper bounds on |g'| and |g''| over |u| <= r. The argument and the result may be infinite. */
    double (*slope_bound)(double r);
    double (*curvature_bound)(double r);
    bool convex;
    bool quadratic; /* g' is affine */
} pb_surrogate;

const pb_surrogate *pb_surrogate_at(size_t k);            /* NULL past the last */
const pb_surrogate *pb_surrogate_named(const char *name); /* NULL if there is none */

#endif
