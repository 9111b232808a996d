#include "theorems/measure/online_average.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/online_game.h"

typedef struct {
    pb_game game;
    const double *law; /* the table of two independent atoms */
    double *sum, *hbar;
} average_trial;

static void put_sum(const average_trial *a, double steps)
{
    const pb_online_problem *problem = a->game.problem;
    const double norm = pb_norm(a->sum, problem->H.dimension),
                 risk = pb_table_risk(problem, a->law, a->sum),
                 rounding = pb_loss_rounding(&problem->model, problem->kappa, norm);
    pb_require_moderate(problem->lab, 1 + risk + rounding);
    pb_put(problem->lab, "norm_of_sum", norm);
    pb_put_interval(problem->lab, "risk_of_sum",
                    pb_about(risk, rounding * (steps + pow((double)problem->atoms.n, 2))));
}

static void put_average(const average_trial *a, double steps)
{
    const pb_online_problem *problem = a->game.problem;
    const size_t length = problem->H.dimension;
    const double rounding = pb_rounding(problem->R, steps + 16 * (double)length);
    double *v = problem->work;
    pb_learner_average(a->hbar, a->game.learner);
    pb_put_interval(problem->lab, "risk",
                    pb_about(pb_table_risk(problem, a->law, a->hbar),
                             problem->rounding + problem->G * rounding));
    pb_copy(v, a->sum, length);
    pb_scale(v, 1 / steps, length);
    pb_put_interval(problem->lab, "from_mean", pb_about(pb_distance(v, a->hbar, length), rounding));
    pb_copy(v, a->hbar, length);
    pb_project_on_class(problem, v);
    pb_put_interval(problem->lab, "from_H", pb_about(pb_distance(v, a->hbar, length), rounding));
}

static void play(void *context, pb_source *source, pb_interval *out)
{
    average_trial *a = context;
    pb_game *game = &a->game;
    const pb_online_problem *problem = game->problem;
    const double steps = (double)game->stream.n - 1;
    double risk = 0, loss = 0;
    (void)out;
    pb_zero(a->sum, problem->H.dimension);
    for (pb_game_start(game, source); pb_game_meet(game); pb_game_learn(game, source)) {
        risk += pb_table_risk(problem, a->law, game->learner->h);
        loss += pb_game_loss(game, &game->past, game->learner->h);
        pb_axpy(a->sum, 1, game->learner->h, problem->H.dimension);
    }
    const double rounding = problem->rounding + pb_rounding(problem->B, steps);
    pb_put_interval(problem->lab, "mean_risk", pb_about(risk / steps, rounding));
    pb_put_interval(problem->lab, "all_pairs_loss", pb_about(loss / steps, rounding));
    put_average(a, steps);
    if (pb_needs(problem->lab, "risk_of_sum"))
        put_sum(a, steps);
    pb_judge(problem->lab);
}

static void measure(pb_lab *lab)
{
    const pb_stream stream = pb_stream_of(lab);
    const pb_online_problem problem = pb_online_problem_on(lab, &stream.atoms);
    const double n = (double)stream.n;
    pb_put_exact(lab, "n", n);
    pb_admit(lab);

    average_trial a = {pb_game_on(&problem, stream),
                       pb_population_table(&problem, &(pb_population){.atoms = stream.atoms}),
                       pb_vector(lab, problem.H.dimension), pb_vector(lab, problem.H.dimension)};
    pb_estimate(
        lab, &(pb_trial){play, &a, .cost = 1500 + a.game.cost + (n + 2) * pb_table_cost(&problem)});
}

const pb_measure pb_measure_online_average = {
    .name = "online average",
    .fields = {PB_ONLINE_FIELDS, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "stream", "the examples, in order", 2, 5, 8),
               PB_OLP_STEP_FIELD, PB_MEMORY_FIELDS, PB_SCRIPT_FIELD},
    .quantities = {PB_ONLINE_CONSTANTS,
                   {"n", "the length of the stream"},
                   {"mean_risk", "the mean over t = 2..n of L(h_{t-1}), where L is the risk on two "
                                 "independent uniform examples of the stream"},
                   {"all_pairs_loss", "the mean of A_t(h_{t-1})"},
                   {"risk", "L(hbar), for the hbar that OLP returns"},
                   {"from_mean", "the distance of OLP's hbar from (h_1 + ... + h_{n-1})/(n - 1)"},
                   {"from_H", "the distance of OLP's hbar from H"},
                   {"risk_of_sum", "L(h_1 + ... + h_{n-1})"},
                   {"norm_of_sum", "|h_1 + ... + h_{n-1}|"}},
    .run = measure,
};
