/* The risks and the solvers written out again from their definitions, in long double. Like
 * definition.h, this reads dense points and the settings of a record, and calls no solver. */
#ifndef PB_SOLVER_DEFINITION_H
#define PB_SOLVER_DEFINITION_H

#include "core/solver/objective.h"
#include "core/solver/online.h"
#include "core/solver/schedule.h"
#include "theorems/lab.h"
#include "theorems/reference/definition.h"

long double pb_define_step_size(const pb_schedule *schedule, size_t t);

/* H(w), pair by pair, with the hinge's kink rounded off over `width`. `gradient` has room for two
 * vectors, and the first receives that of the minorant. */
pb_minorant pb_define_objective(long double *gradient, const pb_objective *H, const long double *w,
                                double width);

/* The AUC pair by pair, if row i stands for mass[i] examples, or for one if `mass` is NULL. Unequal
 * rows whose scores tie within rounding may fall either way. Writes the number of pairs. */
pb_interval pb_define_auc(double *pairs, const double *w, const pb_sample *S, const double *mass);

/* Step t >= 2 of an online learner, on the example z and a buffer B that stands for `count`. */
typedef struct {
    size_t t, count;
    const pb_point *z;
    pb_sample B;
} pb_online_step;

/* Takes h from h_{t-1} to the point that is then projected. `g` has room for two vectors, and the
 * first receives g_t. Returns the least distance of a margin from the kink, and writes eta_t. */
double pb_define_online_step(long double *h, long double *g, double *eta, const pb_online *online,
                             const pb_online_step *step);

/* The one exception: the projection is the core's, which kar.proj.cert and solver.sets hold to its
 * definition. It rounds as the point before it does, so that point's largest entry is returned.
 * `room` is a vector, and H may be NULL. */
double pb_confine(long double *w, const pb_set *H, double *room);

#endif
