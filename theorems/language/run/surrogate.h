/* A surrogate that is written as text. */
#ifndef PB_TEXT_SURROGATE_H
#define PB_TEXT_SURROGATE_H

#include "theorems/language/program.h"

typedef struct {
    pb_surrogate surrogate; /* first, so that the two have one address */
    pb_program program;
    const pb_syntax *syntax, *declared[3]; /* where it has convexity, a slope and a curvature */
    bool convex;
    double slope, curvature; /* infinite unless declared */
} pb_text_surrogate;

/* Tries what it declares, and adds it to the losses (losses.h). Surrogates go in the reverse order.
 */
const pb_surrogate *pb_load_surrogate(pb_reading *r, pb_text_surrogate *g);
void pb_unload_surrogate(const pb_surrogate *g);

const pb_text_surrogate *pb_text_of_surrogate(const pb_surrogate *g); /* NULL for one in C */

/* ---- derivative.c ---- */

enum {
    PB_MAX_SURROGATE_REGISTERS = 512
};

/* g(u), and its derivative from the right. NaN if it takes over 2000 operations. */
typedef struct {
    double value, slope;
} pb_dual;

pb_dual pb_surrogate_at_margin(const pb_program *program, double u);

#endif
