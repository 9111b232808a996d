/* Subjects whose one fault shows only past some size, for controls. */
#ifndef PB_FAULTY_AT_SCALE_H
#define PB_FAULTY_AT_SCALE_H

#include "core/data/prepare.h"
#include "core/solver/erm.h"
#include "theorems/subject.h"

extern const pb_subject pb_64_features;         /* gradients and updates ignore the others */
extern const pb_subject pb_256_steps;           /* SGD ends there */
extern const pb_subject pb_unobserved_shortcut; /* SGD projects only if it has an observer */
extern const pb_subject pb_partner_window;      /* j is one of the 16 rows after i */
extern const pb_subject pb_64_slots;            /* a learner reads no more of its buffer */
extern const pb_subject pb_8_bit_clock;         /* a buffer's policy sees no t past s + 256 */

/* pb_subject has no member for the routines below. Each is the core's, but for one of these. */
extern const pb_subject pb_256_rows;     /* a risk, an AUC, a minimiser or a scaling sees no more */
extern const pb_subject pb_2_passes;     /* the minimiser ends there */
extern const pb_subject pb_diagonal_psd; /* past 8 x 8, a projection reads only the diagonal */
extern const pb_subject pb_16_bit_picks; /* a pick has 16 random bits */
extern const pb_subject pb_float_sums;   /* a dot product of over 64 terms has single precision */

extern const pb_subject pb_last_row_unread; /* by the minimiser, at any size */

double pb_subject_dot(const pb_subject *subject, const double *x, const double *y, size_t d);
size_t pb_subject_pick(const pb_subject *subject, pb_source *source, size_t k);
pb_status pb_subject_project(const pb_subject *subject, double *v, const pb_set *H,
                             pb_error *error);
pb_status pb_subject_risk(const pb_subject *subject, double *risk, const pb_model *model,
                          const double *w, const pb_sample *S, pb_error *error);
pb_status pb_subject_auc(const pb_subject *subject, double *auc, const double *w,
                         const pb_sample *S, pb_error *error);
pb_erm_result pb_subject_erm(const pb_subject *subject, double *w, const pb_objective *H,
                             pb_erm_limits limits, double *work);
pb_status pb_subject_scale(const pb_subject *subject, pb_dataset *data, pb_scaling scaling,
                           pb_error *error);

#endif
