/* One repetition: a split, a replaced example, and sixteen runs on one sequence of pairs. */
#include "property_tests/experiments/stability.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "core/solver/sgd.h"
#include "property_tests/experiments/common.h"

#define DENSE_SHARE 0.3 /* of stored entries, from which the dense path is the quicker */

enum {
    QUEUE = 1536, /* active pairs */
    DRAWN = 256   /* pairs at a time */
};

const double pb_stability_etas[] = {0.05, 0.25, 1, 4};
const char *const pb_stability_losses[] = {"logistic", "hinge"};

size_t pb_training_rows(size_t rows)
{
    return rows * 4 / 5;
}

pb_status pb_stability_check(const pb_sample *data, pb_error *error)
{
    if (data->n < 3)
        return pb_fail(error, PB_BAD_INPUT,
                       "the experiment needs three rows: two to pair and one to hold out");
    if (data->d > PB_MAX_WEIGHTS / PB_LANES)
        return pb_fail(error, PB_BAD_INPUT, "%zu features are past the experiment's limit of %zu",
                       data->d, PB_MAX_WEIGHTS / PB_LANES);
    return PB_OK;
}

/* S' is S with its first held-out row at `position`. */
typedef struct {
    const pb_stability *experiment;
    pb_point *z;
    pb_sample S;
    size_t position;
    double h[PB_STEP_SIZES];
} neighbours;

/* ---- the plain path ---- */

typedef struct {
    const pb_sgd *sgd;
    double sum;
} loss_sum;

static void add_loss(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)t;
    loss_sum *losses = context;
    losses->sum +=
        pb_loss(&losses->sgd->model, w, &losses->sgd->S.z[pair.i], &losses->sgd->S.z[pair.j]);
}

static void swap_in(const neighbours *s)
{
    const pb_point held = s->z[s->position];
    s->z[s->position] = s->z[s->S.n];
    s->z[s->S.n] = held;
}

static bool run_plain(pb_pass_record *records, const neighbours *s, pb_source *source)
{
    const size_t d = s->S.d;
    const uint64_t start = pb_mark(source);
    double *w = malloc(3 * d * sizeof *w), *from = w + 2 * d;
    for (size_t curve = 0; w && curve < PB_CURVES; curve++) {
        const pb_model model = {pb_task_named("auc"),
                                pb_surrogate_named(pb_stability_losses[curve / PB_STEP_SIZES]),
                                .d = d};
        pb_sgd sgd = {model, s->S, {.eta = s->h[curve % PB_STEP_SIZES]}, s->S.n, .start = from};
        loss_sum losses = {.sgd = &sgd};
        sgd.context = &losses;
        pb_zero(w, 2 * d);
        pb_rewind(source, start);
        for (pb_pass_record *record = records; record < records + s->experiment->passes; record++) {
            const uint64_t mark = pb_mark(source);
            for (size_t twin = 0; twin < 2; twin++, swap_in(s)) {
                sgd.observe = twin == 0 && curve < PB_STEP_SIZES ? add_loss : NULL;
                pb_rewind(source, mark);
                pb_copy(from, w + twin * d, d);
                pb_sgd_run(&(pb_iterates){.last = w + twin * d}, &sgd, source);
            }
            record->distance[curve] = pb_distance(w, w + d, d);
            if (curve < PB_STEP_SIZES)
                record->losses[curve] = losses.sum;
        }
    }
    const bool done = w != NULL;
    free(w);
    return done;
}

/* ---- the tuned path ---- */

static void part_ways(pb_lanes *lanes, const neighbours *s, pb_pair pair)
{
    for (size_t twin = 0; twin < 2; twin++, swap_in(s))
        if (s->z[pair.i].y > s->z[pair.j].y)
            s->experiment->kernel->lone_step(lanes, (pb_active_pair){&s->z[pair.i], &s->z[pair.j]},
                                             twin);
}

/* Only a positive against a negative moves w. Such pairs wait in a queue until it is full, or until
 * a pair hits the replaced position. */
static void run_pass(pb_lanes *lanes, const neighbours *s, const bool *positive, pb_source *source)
{
    pb_active_pair queue[QUEUE];
    const size_t n = s->S.n;
    size_t waiting = 0, picks[2 * DRAWN];
    for (size_t t = 0; t < n; t++) {
        if (t % DRAWN == 0)
            pb_pick_block(source, picks, 2 * (n - t < DRAWN ? n - t : DRAWN),
                          (const size_t[]){n, n - 1});
        const size_t i = picks[2 * (t % DRAWN)], other = picks[2 * (t % DRAWN) + 1];
        const pb_pair pair = {i, other + (other >= i)}; /* as pb_draw_pair gives it */
        const bool hit = pair.i == s->position || pair.j == s->position;
        queue[waiting] = (pb_active_pair){&s->z[pair.i], &s->z[pair.j]};
        waiting += (size_t)(positive[pair.i] > positive[pair.j]) & (size_t)!hit;
        if (hit || waiting == QUEUE || t + 1 == n) {
            s->experiment->kernel->steps(lanes, queue, waiting);
            waiting = 0;
        }
        if (hit)
            part_ways(lanes, s, pair);
    }
}

static bool run_tuned(pb_pass_record *records, const neighbours *s, pb_source *source)
{
    bool *positive = malloc(s->S.n * sizeof *positive);
    double entries = 0;
    for (size_t i = 0; positive && i < s->S.n; i++) {
        positive[i] = s->z[i].y > 0;
        entries += (double)s->z[i].count;
    }
    pb_lanes lanes = {0};
    const bool ready =
        positive &&
        pb_lanes_init(&lanes, s->S.d, entries >= DENSE_SHARE * (double)s->S.n * (double)s->S.d);
    pb_copy(lanes.h, s->h, PB_STEP_SIZES);
    for (pb_pass_record *record = records; ready && record < records + s->experiment->passes;
         record++) {
        run_pass(&lanes, s, positive, source);
        pb_lanes_distances(record->distance, &lanes);
        pb_copy(record->losses, lanes.losses, PB_STEP_SIZES);
    }
    pb_lanes_clear(&lanes);
    free(positive);
    return ready;
}

pb_status pb_stability_repeat(pb_pass_record *records, const pb_stability *experiment,
                              pb_source *source, pb_error *error)
{
    const size_t n = pb_training_rows(experiment->data.n);
    neighbours s = {.experiment = experiment, .z = pb_shuffled_rows(&experiment->data, source)};
    s.S = (pb_sample){s.z, n, experiment->data.d};
    s.position = pb_pick(source, n);
    for (size_t k = 0; k < PB_STEP_SIZES; k++)
        s.h[k] = pb_stability_etas[k] / sqrt((double)(experiment->passes * n));
    const bool done = s.z && (experiment->kernel ? run_tuned : run_plain)(records, &s, source);
    free(s.z);
    return done ? PB_OK : pb_out_of_memory(error);
}
