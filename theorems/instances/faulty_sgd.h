/* Subjects with one fault each, for controls. They wrap the core, which holds no fault switches. */
#ifndef PB_FAULTY_SGD_H
#define PB_FAULTY_SGD_H

#include "theorems/subject.h"

/* In the loss's gradient and in the solver's steps. */
extern const pb_subject pb_doubled_gradient, pb_halved_gradient, pb_negated_gradient,
    pb_zero_gradient;

extern const pb_subject pb_frozen_step;       /* eta_1 at every step */
extern const pb_subject pb_step_of_an_eighth; /* whatever it is told */
extern const pb_subject pb_swapped_averages;  /* each average has the other's weights */

extern const pb_subject pb_equal_rows_allowed; /* i = j may be drawn */
extern const pb_subject pb_last_row_unused;    /* needs n >= 3 */
extern const pb_subject pb_uncoupled_draws;    /* uniform, but they depend on the data's values */

#endif
