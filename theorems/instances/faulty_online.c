#include "theorems/instances/faulty_online.h"

#include "core/numeric/vector.h"

static pb_status learn_with_eta(pb_learner *learner, double eta, const pb_point *z,
                                pb_source *source, pb_error *error)
{
    const pb_online right = learner->online;
    learner->online.algorithm = PB_OLP;
    learner->online.eta = eta;
    const pb_status status = pb_learn(learner, z, source, error);
    learner->online.algorithm = right.algorithm;
    learner->online.eta = right.eta;
    return status;
}

static pb_status scaled_step(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                             pb_source *source, pb_error *error)
{
    return learn_with_eta(learner, subject->factor * learner->online.eta, z, source, error);
}

const pb_subject pb_online_ascent = {.learn = scaled_step, .factor = -1};
const pb_subject pb_online_half_steps = {.learn = scaled_step, .factor = 0.5};

static pb_status sqrt_step(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                           pb_source *source, pb_error *error)
{
    (void)subject;
    return learn_with_eta(learner, 1, z, source, error);
}

const pb_subject pb_online_sqrt_steps = {.learn = sqrt_step};

static pb_status scaled_radius(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                               pb_source *source, pb_error *error)
{
    const double W = learner->online.H.size.W;
    learner->online.H.size.W *= subject->factor;
    const pb_status status = pb_learn(learner, z, source, error);
    learner->online.H.size.W = W;
    return status;
}

const pb_subject pb_online_unprojected = {.learn = scaled_radius, .factor = 1e6};

static pb_status lose_the_sum(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                              pb_source *source, pb_error *error)
{
    (void)subject;
    const pb_status status = pb_learn(learner, z, source, error);
    pb_zero(learner->sum, learner->online.H.dimension);
    return status;
}

const pb_subject pb_online_stale_sum = {.learn = lose_the_sum};

/* An empty slot has no gradient, but counts in the mean. */
static pb_status count_empty_slots(const pb_subject *subject, pb_learner *learner,
                                   const pb_point *z, pb_source *source, pb_error *error)
{
    const pb_buffer *buffer = &learner->memory[0].buffer;
    const double share = (double)buffer->filled / (double)buffer->size;
    (void)subject;
    const pb_status status = learn_with_eta(learner, share * learner->online.eta, z, source, error);
    pb_scale(learner->g, share, learner->online.H.dimension);
    return status;
}

const pb_subject pb_online_empty_slots = {.learn = count_empty_slots};

static void keep_the_latest(pb_buffer *buffer, pb_source *source)
{
    if (buffer->filled < buffer->size) {
        pb_buffer_offer(buffer, source);
        return;
    }
    for (size_t j = 0; j < buffer->size; j++)
        buffer->slot[j] = buffer->offered;
    buffer->offered++;
}

const pb_subject pb_latest_in_every_slot = {.offer = keep_the_latest};
