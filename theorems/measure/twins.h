/* Twin runs of SGD on neighbouring samples S and S', with the same draws. */
#ifndef PB_TWINS_H
#define PB_TWINS_H

#include "theorems/quantities/constants.h"

extern const pb_measure pb_measure_twin_steps; /* judged at every step of every path */
extern const pb_measure pb_measure_twin_paths; /* the same, from 0 and with a constant step */
extern const pb_measure pb_measure_twin_runs;  /* the mean of the distance at the end */
extern const pb_measure pb_measure_twin_tails; /* its quantile */

/* clang-format off */
#define PB_NEIGHBOUR_FIELDS \
    PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 3, 64), \
    {.name = "dataset2", .meaning = "S', which differs from S in one position", \
     .type = PB_NEIGHBOUR}

#define PB_STEP_QUANTITIES \
    {"r", "|w - w'| before the step"}, \
    {"r_next", "|w - w'| after the step"}, \
    {"change", "how far the step moves w - w'"}
/* clang-format on */

typedef struct {
    pb_sgd sgd[2];   /* on S and on S' */
    size_t position; /* where they differ */
    double kappa;    /* over both */
} pb_twins;

/* From the fields dataset, dataset2, eta and t. */
pb_twins pb_twins_of(pb_lab *lab);

/* Writes the last iterate of each run. */
void pb_twins_run(pb_lab *lab, double *const last[2], const pb_twins *twins, pb_source *source);

typedef struct {
    const double *w, *w2, *next, *next2;
    double eta;
} pb_twin_step;

/* Puts PB_STEP_QUANTITIES, and returns the larger of |w| and |w'|. */
double pb_put_step(pb_lab *lab, const pb_model *model, double kappa, const pb_twin_step *step);

#endif
