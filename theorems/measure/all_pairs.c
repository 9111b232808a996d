#include "theorems/measure/all_pairs.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/online_game.h"
#include "theorems/quantities/population.h"

enum {
    ROUNDS = 3 /* for the buffer's comparator, which starts from that of all pairs */
};

typedef struct {
    pb_game game;
    pb_interval least; /* the minimum over H of the mean of A_t */
    double *best, *h;  /* where it was found, and room for another point */
} all_pairs_trial;

/* The table of the A_t depends on the stream alone. */
static const double *table_of_the_past(const pb_online_problem *problem, const pb_stream *stream)
{
    const size_t atoms = stream->atoms.n;
    double *table = pb_blank_table(problem), *seen = pb_vector(problem->lab, atoms);
    pb_spend(problem->lab, (double)stream->n * (double)(atoms + 10));
    for (size_t i = 0; i < stream->n; seen[stream->atom[i++]]++)
        if (i > 0)
            pb_axpy(table + stream->atom[i] * atoms, 1 / ((double)i * (double)(stream->n - 1)),
                    seen, atoms);
    return table;
}

static void play(void *context, pb_source *source, pb_interval *out)
{
    all_pairs_trial *a = context;
    pb_game *game = &a->game;
    const pb_online_problem *problem = game->problem;
    const double steps = (double)game->stream.n - 1;
    double on_past = 0, on_buffer = 0;
    for (pb_game_start(game, source); pb_game_meet(game); pb_game_learn(game, source)) {
        on_past += pb_game_loss(game, &game->past, game->learner->h) / steps;
        on_buffer += pb_game_loss(game, &game->buffer, game->learner->h) / steps;
    }
    pb_copy(a->h, a->best, problem->H.dimension);
    const double rounding = problem->rounding + pb_rounding(problem->B, 2 * steps);
    const pb_interval least = pb_least_risk(problem, game->buffer.table, a->h, ROUNDS);
    out[0] = pb_minus(pb_about(on_past, rounding), a->least);
    out[1] = out[2] = pb_minus(out[0], pb_minus(pb_about(on_buffer, rounding), least));
}

static void measure(pb_lab *lab)
{
    const pb_stream stream = pb_stream_of(lab);
    const pb_online_problem problem = pb_online_problem_on(lab, &stream.atoms);
    const double n = (double)stream.n, delta = pb_get(lab, "delta");
    pb_put_exact(lab, "n", n);
    pb_put(lab, "f", fmax(n - pb_get(lab, "s") - 1, 0) / (n - 1));
    pb_put_exact(lab, "uniform", pb_buffer_of(lab, stream.n).policy != pb_policy_named("fifo"));
    pb_admit(lab);

    all_pairs_trial a = {pb_game_on(&problem, stream), .best = pb_vector(lab, problem.H.dimension),
                         .h = pb_vector(lab, problem.H.dimension)};
    a.game.buffer.table = pb_blank_table(&problem);
    a.least = pb_comparator(&problem, table_of_the_past(&problem, &stream), a.best);
    const double cost = a.game.cost + n * (double)(stream.atoms.n + 2) * problem.pair_cost +
                        pb_least_risk_cost(&problem, ROUNDS);
    /* A_t and F_t differ at a share f of the steps, by at most B, for learner and comparator. */
    const double most = 2 * problem.B * pb_get(lab, "f");
    pb_estimate(lab, &(pb_trial){play,
                                 &a,
                                 cost,
                                 {pb_quantile_of("regret", delta), pb_quantile_of("price", delta),
                                  pb_mean_of("mean_price", -most, most)}});
}

const pb_measure pb_measure_all_pairs = {
    .name = "all-pairs regret",
    .fields = {PB_ONLINE_FIELDS, PB_RIDGE_FIELD, PB_STREAM_FIELDS, PB_OLP_STEP_FIELD,
               PB_SIZED_FIELD(PB_COUNT, "s", "the buffer's slots", 1, 2, 4), PB_BUFFER_POLICY_FIELD,
               PB_COARSE_DELTA_FIELD},
    .quantities = {PB_ONLINE_CONSTANTS,
                   {"n", "the length of the stream"},
                   {"f", "the share of the steps at which the buffer is not the whole past"},
                   {"uniform", "1 if the buffer is a uniform sample of the past, else 0"},
                   {"regret", "the (1 - delta)-quantile of Reg: the mean over t = 2..n of "
                              "A_t(h_{t-1}), less the least mean of A_t over H"},
                   {"price", "the (1 - delta)-quantile of Reg - RegBuf: the mean regret on all "
                             "pairs less the mean regret on the buffer"},
                   {"mean_price",
                    "E (Reg - RegBuf): the expected regret on all pairs less that on the buffer"}},
    .run = measure,
};
