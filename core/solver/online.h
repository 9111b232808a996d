/* Online pairwise learners (Kar, Sriperumbudur, Jain and Karnick). They take one example at a time
 * and pair it with those in a buffer B_t, so their memory does not grow with the stream.
 *
 * OLP starts from h_0 = h_1 = Proj(0). At each step t >= 2,
 *
 *     g_t = the mean over z in B_t of grad f(h_{t-1}; z_t, z),   h_t = Proj(h_{t-1} - eta_t g_t),
 *
 * and only then is z_t offered to the buffer. With s = PB_UNBOUNDED, B_t is the whole past.
 *
 * OAM_gra (Zhao, Hoi, Jin and Yang, as we reconstruct it) keeps a buffer for each class, and
 * projects nothing. Its g_t is the sum over the other class's buffer of the gradient of
 * max(0, 1 - y_t w.(x_t - x)), times the number of that class's examples for each one kept. */
#ifndef PB_ONLINE_H
#define PB_ONLINE_H

#include "core/model/loss.h"
#include "core/numeric/set.h"
#include "core/solver/memory.h"

typedef enum {
    PB_OLP,    /* eta_t = eta/sqrt(t) */
    PB_OLP_SC, /* eta_t = 1/(sigma (t - 1)), for a loss with a ridge */
    PB_OAM     /* eta_t = eta/2, where eta is the C of Zhao et al. */
} pb_algorithm;

typedef struct {
    pb_algorithm algorithm;
    pb_model model; /* d grows to fit the rows, and may start at 0. OAM reads only d */
    pb_set H;       /* only its shape and size are read, and not by OAM */
    double eta;
    const pb_policy *policy;
    size_t s;        /* the slots of a buffer: OAM has s for each class */
    pb_offer *offer; /* optional, in place of pb_buffer_offer */
} pb_online;

/* After t examples. The vectors have the length pb_dimension(&online.model). They move when a row
 * brings new features, whose weights start at 0. */
typedef struct {
    pb_online online;
    size_t t;
    double *h, *g;       /* h_t and g_t */
    double *sum;         /* h_1 + ... + h_{t-1} */
    pb_memory memory[2]; /* OLP uses the first; OAM keeps the positives in the second */
} pb_learner;

/* Checks the settings. Close the learner even after a failure, here or later. */
pb_status pb_learner_open(pb_learner *learner, const pb_online *online, pb_error *error);
void pb_learner_close(pb_learner *learner);

/* Starts a new stream, and keeps the storage and d. */
pb_status pb_learner_restart(pb_learner *learner, pb_error *error);

/* Learns from the next example, which need not outlive the call. OAM takes two labels, of which
 * one is positive.
 * Fails if the weights overflow. */
pb_status pb_learn(pb_learner *learner, const pb_point *z, pb_source *source, pb_error *error);

/* The step alone, for a caller that keeps the buffer itself: `B` stands for `count` examples. */
pb_status pb_learner_step(pb_learner *learner, const pb_point *z, const pb_sample *B, size_t count,
                          pb_error *error);

/* The mean of the hypotheses that have been used: (h_1 + ... + h_{t-1})/(t - 1), or h_0. */
void pb_learner_average(double *hbar, const pb_learner *learner);

#endif
