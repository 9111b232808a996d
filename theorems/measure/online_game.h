/* The online game of Kar et al. At step t = 2..n the learner holds h_{t-1}, meets z_t, and pays
 *
 *     A_t(h) = the mean of f(h; z_t, z) over the whole past,   or   F_t(h) = that over the buffer.
 *
 * The game reads only which items the buffer names, and works out both losses from the stream. */
#ifndef PB_ONLINE_GAME_H
#define PB_ONLINE_GAME_H

#include "theorems/measure/slots.h"
#include "theorems/quantities/online_problem.h"
#include "theorems/quantities/stream.h"

/* clang-format off */
#define PB_OLP_STEP_FIELD PB_STEP_FIELD(PB_REAL, "OLP's steps are eta/sqrt(t)")
#define PB_MEMORY_FIELDS \
    PB_SIZED_FIELD(PB_COUNT, "s", "the buffer's slots, or 0 for unbounded memory", 0, 2, 6), \
    PB_BUFFER_POLICY_FIELD
#define PB_SCRIPT_FIELD \
    {.name = "buffers", .type = PB_VECTOR, .domain = PB_POSITIVE, .optional = true, \
     .meaning = "in place of the policy: the indices in B_2, B_3, ... in a row, from 1, read in " \
                "a cycle, rounded up and capped at t - 1", \
     .most = 6, .from = 0.5, .to = 8}
#define PB_COARSE_DELTA_FIELD /* a run is dear, and 17 of them decide a tail of 1/4 */ \
    {.name = "delta", .meaning = "the probability of failure", .type = PB_REAL, \
     .domain = PB_PROBABILITY, .from = 0.25, .to = 0.95}
/* clang-format on */

/* The past or the buffer, as the atoms that it holds. */
typedef struct {
    size_t *atom, atoms;   /* each once */
    size_t *copies, items; /* of every atom of the stream, and of all together */
    double *table;         /* optional: its risk is the mean of this loss over t = 2..n */
} pb_tails;

typedef struct {
    const pb_online_problem *problem;
    pb_stream stream;    /* a trial may draw it afresh before each run */
    pb_learner *learner; /* OLP, or OLP-SC if the measure has no field eta */
    size_t s;            /* at most n */
    size_t t;            /* the coming step */
    pb_tails past, buffer;
    double v;    /* v_t: the sum of the squared shares that the items have of the buffer */
    double cost; /* of a whole run, in rough nanoseconds */

    pb_sample sparse; /* what the learner is given */
    size_t *copies;   /* of each item in the buffer */
    const double *script;
    size_t script_length, script_position;
    pb_point *scripted;
} pb_game;

/* The buffer's size and policy, from the fields above. With no field s the memory is unbounded. */
pb_buffer pb_buffer_of(pb_lab *lab, size_t n);

pb_game pb_game_on(const pb_online_problem *problem, pb_stream stream);

/* A run is: for (pb_game_start(...); pb_game_meet(...); pb_game_learn(...)). The first plays step
 * 1. The second is false after step n, and otherwise sets the tails and v for the coming step. */
void pb_game_start(pb_game *game, pb_source *source);
bool pb_game_meet(pb_game *game);
void pb_game_learn(pb_game *game, pb_source *source);

const pb_point *pb_game_head(const pb_game *game);
double pb_share_of(const pb_tails *tails, size_t atom);

/* A_t(h) or F_t(h), for the step that was last met. */
double pb_game_loss(const pb_game *game, const pb_tails *tails, const double *h);

#endif
