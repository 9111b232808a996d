#include "property_tests/prove/sdp.h"

#include <dsdp/dsdp5.h>
#include <math.h>

#include "core/numeric/vector.h"

#define GAP 1e-10

/* The nonzeros of a table, by its rows. DSDP borrows them, and subtracts all but the first row. */
typedef struct {
    int *start, *place;
    double *value;
} sparse;

static sparse sparse_of(pb_pool *pool, const double *table, size_t rows, size_t width)
{
    size_t count = 0;
    for (size_t k = 0; k < rows * width; k++)
        count += table[k] != 0;
    const sparse s = {pb_take(pool, rows + 1, sizeof(int)), pb_take(pool, count + 1, sizeof(int)),
                      pb_take(pool, count + 1, sizeof(double))};
    for (size_t j = 0, at = 0; j < rows; s.start[++j] = (int)at)
        for (size_t k = 0; k < width; k++)
            if (table[j * width + k] != 0) {
                s.place[at] = (int)k;
                s.value[at++] = j == 0 ? table[k] : -table[j * width + k];
            }
    return s;
}

static int load(DSDP solver, SDPCone *matrix, LPCone *rows, pb_pool *pool, const pb_sdp *sdp)
{
    const int side = (int)sdp->side, variables = (int)sdp->variables;
    const sparse M = sparse_of(pool, sdp->M, sdp->variables + 1, pb_packed(sdp->side, 0)),
                 r = sparse_of(pool, sdp->r, sdp->variables + 1, sdp->rows);
    int failed =
        side > 0 && (DSDPCreateSDPCone(solver, 1, matrix) || SDPConeSetBlockSize(*matrix, 0, side));
    for (int j = 0; j <= variables && !failed; j++)
        failed = (j > 0 && DSDPSetDualObjective(solver, j, -sdp->cost[j])) ||
                 (M.start[j + 1] > M.start[j] &&
                  SDPConeSetASparseVecMat(*matrix, 0, j, side, 1, 0, M.place + M.start[j],
                                          M.value + M.start[j], M.start[j + 1] - M.start[j]));
    return failed ||
           (sdp->rows > 0 && (DSDPCreateLPCone(solver, rows) ||
                              LPConeSetData(*rows, (int)sdp->rows, r.start, r.place, r.value)));
}

static bool solve(pb_sdp_solution *solution, pb_pool *pool, const pb_sdp *sdp)
{
    DSDP solver = NULL;
    SDPCone matrix = NULL;
    LPCone rows = NULL;
    double *X = NULL, *x = NULL;
    int count = 0;
    if (DSDPCreate((int)sdp->variables, &solver))
        return false;
    const bool solved =
        !(load(solver, &matrix, &rows, pool, sdp) || DSDPSetGapTolerance(solver, GAP) ||
          DSDPSetMaxIts(solver, 120) || DSDPSetup(solver) || DSDPSolve(solver) ||
          DSDPComputeX(solver) || DSDPGetY(solver, solution->z + 1, (int)sdp->variables) ||
          (matrix && SDPConeGetXArray(matrix, 0, &X, &count)) ||
          (rows && LPConeGetXArray(rows, &x, &count)));
    pb_copy(solution->X, X, solved && X ? pb_packed(sdp->side, 0) : 0);
    pb_copy(solution->x, x, solved && x ? sdp->rows : 0);
    DSDPDestroy(solver);
    return solved;
}

bool pb_solve_sdp(pb_sdp_solution *solution, pb_pool *pool, const pb_sdp *sdp)
{
    bool solved = true;
    *solution = (pb_sdp_solution){pb_take(pool, sdp->variables + 1, sizeof(double)),
                                  pb_take(pool, pb_packed(sdp->side, 0) + 1, sizeof(double)),
                                  pb_take(pool, sdp->rows + 1, sizeof(double))};
    *solution->z = 1;
    if (sdp->variables > 0 && sdp->side + sdp->rows > 0) {
#pragma omp critical(pb_dsdp) /* it has global state */
        solved = solve(solution, pool, sdp);
    }
    return solved && isfinite(pb_norm(solution->z, sdp->variables + 1));
}
