/* Both sides of one line at each point of a sweep: one case, with some of its sizes and numbers
 * changed. */
#ifndef PB_SWEEP_H
#define PB_SWEEP_H

#include "property_tests/cases/assignment.h"
#include "property_tests/cases/generate.h"
#include "property_tests/run/attempt.h"

typedef struct {
    const pb_question *q;
    pb_scope names;        /* that an assignment may use; see pb_sweep_names */
    pb_case base;          /* the case before any assignment */
    const pb_table *table; /* whose rows it borrows, if it does */
    size_t rows;           /* the most that it may borrow */
    uint64_t seed;
    double work; /* of each point */
    size_t points;
} pb_sweep;

/* ---- sweep_case.c ---- */

/* The numeric keys, the sizes n and d, and the quantities. Bit k of `assignable` is set if name k
 * is one of the first two kinds. */
pb_scope pb_sweep_names(const pb_question *q, uint64_t *assignable);

/* Draws the base case, on the table if there is one, so that as many of the points as possible meet
 * the hypotheses. The task and the loss may be NULL. */
void pb_draw_base(pb_sweep *sweep, const pb_assignments *points, const char *task,
                  const char *loss);

/* The case of a point, whose assignments receive the values that were used. */
pb_status pb_sweep_case(pb_case *c, pb_assignments *point, const pb_sweep *sweep, pb_error *error);

/* ---- sweep.c ---- */

/* A side as it is written, with its two-sided 99% limits. */
typedef struct {
    double value, low, high;
    bool normal; /* a limit is Student's, because the finite-sample one is far wider */
} pb_side;

typedef struct {
    pb_attempt attempt; /* its case is the caller's to put, and to clear */
    pb_side lhs, rhs;
    bool resolved;      /* unless the runs that the work allows leave a side uncertain by half */
    pb_attempt witness; /* of a violation; the caller clears its case */
} pb_swept;

/* Point k has draws of its own. */
void pb_measure_point(pb_swept *swept, const pb_sweep *sweep, size_t k);

/* On a small budget: the first line that is violated, or else the first that applies. */
size_t pb_line_to_sweep(const pb_sweep *sweep, const pb_case *c);

#endif
