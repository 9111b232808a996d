/* The subject: the code on trial. Measures reach a loss, a sampler, a buffer or a solver only
 * through it.
 *
 * A member that is NULL stands for the core's. A faulty subject for a control sets one member to a
 * thin wrapper. Constants such as G and L come from the problem, never from the subject. */
#ifndef PB_SUBJECT_H
#define PB_SUBJECT_H

#include "core/solver/online.h"
#include "core/solver/sgd.h"

typedef struct pb_subject {
    /* Returns f(w; z, z') and writes its gradient. */
    double (*loss)(const struct pb_subject *subject, double *gradient, const pb_model *model,
                   const double *w, const pb_point *z, const pb_point *z2);
    pb_pair (*draw)(pb_source *source, const pb_sample *S);
    void (*train)(const struct pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                  pb_source *source);
    void (*offer)(pb_buffer *buffer, pb_source *source);
    pb_status (*learn)(const struct pb_subject *subject, pb_learner *learner, const pb_point *z,
                       pb_source *source, pb_error *error);
    double factor; /* for a wrapper that scales something */
} pb_subject;

extern const pb_subject pb_core_subject;

double pb_subject_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                       const double *w, const pb_point *z, const pb_point *z2);
pb_pair pb_subject_draw(const pb_subject *subject, pb_source *source, const pb_sample *S);
void pb_subject_train(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                      pb_source *source);
void pb_subject_offer(const pb_subject *subject, pb_buffer *buffer, pb_source *source);
pb_status pb_subject_learn(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                           pb_source *source, pb_error *error);

#endif
