/* The exact maximum of a quadratic, convex or not, over a ball. */
#ifndef PB_TRUST_REGION_H
#define PB_TRUST_REGION_H

#include "theorems/lab.h"

/* w^T Q w + 2 q^T w + c on R^d. Q is symmetric, row by row. */
typedef struct {
    size_t d;
    double *Q, *q, c;
    double *work;
    void *eigen;
} pb_quadratic;

pb_quadratic pb_quadratic_on(pb_lab *lab, size_t d); /* d >= 1 */

/* The maximum over |w| <= R. Overwrites Q. */
double pb_quadratic_maximum(pb_quadratic *f, double R);

#endif
