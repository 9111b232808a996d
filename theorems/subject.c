#include "theorems/subject.h"

#include "core/numeric/vector.h"

const pb_subject pb_core_subject = {0};

double pb_subject_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                       const double *w, const pb_point *z, const pb_point *z2)
{
    if (subject->loss)
        return subject->loss(subject, gradient, model, w, z, z2);
    pb_zero(gradient, pb_dimension(model));
    pb_add_gradient(gradient, 1, model, w, z, z2);
    return pb_loss(model, w, z, z2);
}

pb_pair pb_subject_draw(const pb_subject *subject, pb_source *source, const pb_sample *S)
{
    return subject->draw ? subject->draw(source, S) : pb_draw_pair(source, S);
}

void pb_subject_train(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                      pb_source *source)
{
    pb_sgd run = *sgd;
    run.draw = subject->draw;
    if (subject->train)
        subject->train(subject, out, &run, source);
    else
        pb_sgd_run(out, &run, source);
}

void pb_subject_offer(const pb_subject *subject, pb_buffer *buffer, pb_source *source)
{
    (subject->offer ? subject->offer : pb_buffer_offer)(buffer, source);
}

pb_status pb_subject_learn(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                           pb_source *source, pb_error *error)
{
    learner->online.offer = subject->offer;
    return subject->learn ? subject->learn(subject, learner, z, source, error)
                          : pb_learn(learner, z, source, error);
}
