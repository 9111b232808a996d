/* A semidefinite program, solved in doubles by DSDP (Benson and Ye, 2008). Nothing trusts the
 * answer: DSDP reports convergence on problems that have no solution. */
#ifndef PB_SDP_H
#define PB_SDP_H

#include "property_tests/prove/form.h"

/* Minimise <cost, z>, such that M_0 + sum z_j M_j is semidefinite and each r_0 + sum z_j r_j >= 0,
 * for j = 1..variables. A symmetric matrix is its lower triangle, row by row. */
typedef struct {
    size_t variables, side, rows;
    const double *M;    /* [variables + 1][side (side + 1)/2] */
    const double *r;    /* [variables + 1][rows] */
    const double *cost; /* [variables + 1] */
} pb_sdp;

/* X and x are the multipliers of the matrix and of the rows. */
typedef struct {
    double *z; /* [variables + 1], and z_0 = 1 */
    double *X, *x;
} pb_sdp_solution;

static inline size_t pb_packed(size_t i, size_t j)
{
    return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
}

/* False if it gave no finite answer. */
bool pb_solve_sdp(pb_sdp_solution *solution, pb_pool *pool, const pb_sdp *sdp);

#endif
