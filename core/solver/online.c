#include "core/solver/online.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/pages.h"
#include "core/numeric/vector.h"
#include "core/solver/lazy_learner.h"

enum {
    FIRST_ROWS = 4 /* tell whether a stream is sparse */
};

/* ---- storage ---- */

/* Copies weights for `from` into the zeroed vector for `to`. A matrix keeps its rows apart. */
static void pad(double *wide, const pb_model *to, const double *narrow, const pb_model *from)
{
    const size_t rows = from->task->phi == &pb_outer_map ? from->d : 1,
                 columns = pb_dimension(from) / rows;
    for (size_t row = 0; row < rows; row++)
        pb_copy(wide + row * to->d, narrow + row * columns, columns);
}

/* Makes room for d features. One block holds h, the sum, g and the workspace of H. */
static pb_status widen(pb_learner *learner, size_t d, pb_error *error)
{
    pb_online wide = learner->online;
    wide.model.d = d;
    const size_t length = wide.H.dimension = pb_dimension(&wide.model);
    if (pb_model_check(&wide.model, error) != PB_OK || pb_set_check(&wide.H, error) != PB_OK)
        return PB_BAD_INPUT;
    double *block = pb_long_vector(3 * length + pb_set_work(&wide.H));
    if (!block)
        return pb_out_of_memory(error);
    if (learner->h) {
        pad(block, &wide.model, learner->h, &learner->online.model);
        pad(block + length, &wide.model, learner->sum, &learner->online.model);
    }
    free(learner->h);
    learner->h = block;
    learner->sum = block + length;
    learner->g = block + 2 * length;
    wide.H.work = block + 3 * length;
    learner->online = wide;
    return PB_OK;
}

static pb_status check(const pb_online *online, pb_error *error)
{
    if (online->s == 0)
        return pb_fail(error, PB_BAD_INPUT, "a buffer needs at least one slot");
    if (online->algorithm == PB_OLP_SC && !(online->model.sigma > 0))
        return pb_fail(error, PB_BAD_INPUT, "the steps 1/(sigma (t - 1)) need a ridge sigma > 0");
    if (online->algorithm != PB_OLP_SC && !(online->eta > 0))
        return pb_fail(error, PB_BAD_INPUT, "the step size eta must be positive");
    return PB_OK;
}

pb_status pb_learner_open(pb_learner *learner, const pb_online *online, pb_error *error)
{
    const pb_memory empty = {.buffer = {.policy = online->policy, .size = online->s}};
    const size_t d = online->model.d ? online->model.d : 1;
    *learner = (pb_learner){*online, .memory = {empty, empty}};
    if (online->algorithm == PB_OAM) {
        learner->online.model =
            (pb_model){pb_task_named("ranking"), .g = pb_surrogate_named("hinge")};
        learner->online.H = (pb_set){pb_shape_named("whole"), .size = {.W = 1}};
    }
    pb_status status = check(online, error);
    if (status == PB_OK)
        status = widen(learner, d, error);
    return status == PB_OK ? pb_learner_restart(learner, error) : status;
}

void pb_learner_close(pb_learner *learner)
{
    pb_memory_clear(&learner->memory[0]);
    pb_memory_clear(&learner->memory[1]);
    free(learner->h);
    *learner = (pb_learner){0};
}

pb_status pb_learner_restart(pb_learner *learner, pb_error *error)
{
    const pb_set *H = &learner->online.H;
    pb_memory_forget(&learner->memory[0]);
    pb_memory_forget(&learner->memory[1]);
    learner->t = 0;
    pb_zero(learner->h, H->dimension);
    pb_zero(learner->sum, H->dimension);
    pb_zero(learner->g, H->dimension);
    return pb_project(learner->h, H, error);
}

/* ---- learning ---- */

static double step_size(const pb_online *online, size_t t)
{
    switch (online->algorithm) {
    case PB_OLP:
        return online->eta / sqrt((double)t);
    case PB_OLP_SC:
        return 1 / (online->model.sigma * (double)(t - 1));
    default:
        return online->eta / 2;
    }
}

/* The features that the learner must have for z. */
static size_t features_for(const pb_online *online, const pb_point *z)
{
    return z->count ? pb_coordinate(z, z->count - 1) + 1 : online->model.d;
}

/* Of the pairs in g_t, for a buffer that stands for `count` examples. */
static double total_weight(const pb_online *online, size_t count)
{
    return online->algorithm == PB_OAM ? (double)count : 1;
}

/* g_t, for a buffer that is not empty. The ridge is the same on every pair, and is added once. */
static void find_gradient(pb_learner *learner, const pb_point *z, const pb_sample *B, size_t count)
{
    const pb_online *online = &learner->online;
    const pb_model bare = {online->model.task, online->model.g, .d = online->model.d};
    const double total = total_weight(online, count);
    for (const pb_point *z2 = B->z; z2 < B->z + B->n; z2++)
        if (bare.task->pairing(z, z2).sign != 0)
            pb_add_gradient(learner->g, 1, &bare, learner->h, z, z2);
    pb_scale(learner->g, total / (double)B->n, online->H.dimension);
    pb_axpy(learner->g, online->model.sigma, learner->h, online->H.dimension);
}

pb_status pb_learner_step(pb_learner *learner, const pb_point *z, const pb_sample *B, size_t count,
                          pb_error *error)
{
    const pb_online *online = &learner->online;
    const size_t d = features_for(online, z);
    const pb_status status = d > online->model.d ? widen(learner, d, error) : PB_OK;
    if (status != PB_OK || ++learner->t == 1)
        return status;
    pb_axpy(learner->sum, 1, learner->h, online->H.dimension);
    pb_zero(learner->g, online->H.dimension);
    if (B->n > 0)
        find_gradient(learner, z, B, count);
    pb_axpy(learner->h, -step_size(online, learner->t), learner->g, online->H.dimension);
    return pb_project(learner->h, &online->H, error);
}

/* The same step on h = scale v, for a learner that has room for z and whose g is 0. */
static pb_status step_lazily(pb_learner *learner, pb_lazy *h, const pb_point *z, const pb_sample *B,
                             size_t count, pb_error *error)
{
    const pb_online *online = &learner->online;
    const double eta = step_size(online, ++learner->t);
    pb_lazy_tally(h, 0, 1);
    for (const pb_point *z2 = B->z; z2 < B->z + B->n; z2++) {
        const double slope = pb_lazy_slope(h, z, z2, 0, NULL);
        if (slope != 0)
            online->model.task->phi->add(learner->g, online->model.d, slope, z, z2);
    }
    if (B->n > 0)
        pb_lazy_shrink(h, eta * online->model.sigma);
    for (const pb_point *z2 = B->z; z2 < B->z + B->n; z2++)
        if (online->model.task->pairing(z, z2).sign != 0)
            pb_lazy_take(h, -eta, total_weight(online, count) / (double)B->n, learner->g, z, z2);
    return pb_lazy_project(h, &online->H, error);
}

static pb_status learn(pb_learner *learner, pb_lazy *lazy, const pb_point *z, pb_source *source,
                       pb_error *error)
{
    const pb_online *online = &learner->online;
    const bool by_class = online->algorithm == PB_OAM;
    pb_memory *own = &learner->memory[by_class && z->y > 0];
    const pb_memory *partners = &learner->memory[by_class && z->y <= 0];
    const pb_sample B = {partners->z, .n = partners->buffer.filled};
    const size_t count = partners->buffer.offered;
    const pb_status status = lazy ? step_lazily(learner, lazy, z, &B, count, error)
                                  : pb_learner_step(learner, z, &B, count, error);
    if (status != PB_OK)
        return status;
    return pb_remember(own, z, online->offer ? online->offer : pb_buffer_offer, source, error);
}

pb_status pb_learn(pb_learner *learner, const pb_point *z, pb_source *source, pb_error *error)
{
    return learn(learner, NULL, z, source, error);
}

/* Takes a quarter more features than it needs, so that a stream whose indices keep rising is seldom
 * copied. Their weights stay 0. */
static pb_status open_lazily(pb_lazy_learner *l, size_t d, pb_error *error)
{
    pb_learner *learner = &l->learner;
    pb_model ample = learner->online.model;
    ample.d = d + d / 4;
    pb_lazy_close(&l->lazy);
    const pb_status status =
        d > learner->online.model.d
            ? widen(learner, pb_dimension(&ample) <= PB_MAX_WEIGHTS ? ample.d : d, error)
            : PB_OK;
    if (status != PB_OK)
        return status;
    pb_zero(learner->g, learner->online.H.dimension);
    l->lazy = (pb_lazy){learner->online.model, learner->h, {learner->sum}};
    return pb_lazy_open(&l->lazy) ? PB_OK : pb_out_of_memory(error);
}

pb_status pb_learn_lazily(pb_lazy_learner *l, const pb_point *z, pb_source *source, pb_error *error)
{
    const pb_online *online = &l->learner.online;
    const size_t d = features_for(online, z), t = l->learner.t;
    const bool opens = l->lazy.v ? d > online->model.d
                                 : t >= FIRST_ROWS && pb_lazy_suits(&online->model, &online->H,
                                                                    (double)l->entries / (double)t);
    const pb_status status = opens ? open_lazily(l, d, error) : PB_OK;
    l->entries += z->count;
    return status == PB_OK ? learn(&l->learner, l->lazy.v ? &l->lazy : NULL, z, source, error)
                           : status;
}

void pb_learner_average(double *hbar, const pb_learner *learner)
{
    const size_t length = learner->online.H.dimension;
    if (learner->t > 1) {
        pb_copy(hbar, learner->sum, length);
        pb_scale(hbar, 1 / (double)(learner->t - 1), length);
    } else {
        pb_copy(hbar, learner->h, length);
    }
}
