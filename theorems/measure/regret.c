#include "theorems/measure/regret.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/online_game.h"
#include "theorems/reference/definition.h"

typedef struct {
    pb_game game;
    double modulus; /* of the minorants: sigma for OLP-SC, and 0 for OLP */
    double eta;     /* 0 for OLP-SC */
    bool defined;
    double *u, *h; /* the comparator, and h_{t-1} */
    double *pull;  /* the mean of modulus h_{t-1} - g_t */
    long double *exact_h, *exact_g, *term;
} regret_trial;

/* Sums over t = 2..n, or the worst step. */
typedef struct {
    double loss, loss_u, tangents, energy, drift;
    double gradient_error, step_error, step_rounding;
} totals;

/* |g_t - its definition|. Within rounding of the kink either slope is right, and it is 0. */
static double gradient_error(regret_trial *r)
{
    const pb_game *game = &r->game;
    const pb_online_problem *problem = game->problem;
    const size_t length = problem->H.dimension;
    const double near = pb_rounding(1 + problem->R * problem->kappa, 2 * (double)length);
    for (size_t k = 0; k < length; k++) {
        r->exact_h[k] = r->h[k];
        r->exact_g[k] = 0;
    }
    for (const size_t *a = game->buffer.atom; a < game->buffer.atom + game->buffer.atoms; a++) {
        const double share = pb_share_of(&game->buffer, *a);
        if (pb_define(r->term, &problem->model, r->exact_h, pb_game_head(game),
                      &problem->atoms.z[*a])
                .from_kink <= near)
            return 0;
        for (size_t k = 0; k < length; k++)
            r->exact_g[k] += share * r->term[k];
    }
    for (size_t k = 0; k < length; k++)
        problem->work[k] = (double)r->exact_g[k];
    return pb_distance(problem->work, game->learner->g, length);
}

/* Takes the learner through step t, and follows it by the definition. */
static void follow_step(regret_trial *r, totals *sum, pb_source *source)
{
    pb_game *game = &r->game;
    const pb_online_problem *problem = game->problem;
    const size_t length = problem->H.dimension;
    const double t = (double)game->t, steps = (double)game->stream.n - 1;
    const double eta = r->eta > 0 ? r->eta / sqrt(t) : 1 / (r->modulus * (t - 1));
    sum->loss += pb_game_loss(game, &game->buffer, r->h);
    sum->loss_u += pb_game_loss(game, &game->buffer, r->u);
    pb_game_learn(game, source);

    const double *g = game->learner->g;
    sum->tangents += pb_dot(g, r->h, length) - r->modulus / 2 * pb_dot(r->h, r->h, length);
    sum->energy += eta / 2 * pb_dot(g, g, length);
    pb_axpy(r->pull, -1 / steps, g, length);
    pb_axpy(r->pull, r->modulus / steps, r->h, length);
    if (r->defined)
        sum->gradient_error = fmax(sum->gradient_error, gradient_error(r));

    pb_axpy(r->h, -eta, g, length);
    pb_project_on_class(problem, r->h);
    sum->step_error = fmax(sum->step_error, pb_distance(r->h, game->learner->h, length));
    pb_copy(r->h, game->learner->h, length);
    /* An error x in h_t adds at most |x| |h_t - v|/eta_t to the telescoping sum. */
    const double rounding = pb_rounding(problem->R + eta * problem->G, 16 * (double)length);
    sum->step_rounding = fmax(sum->step_rounding, rounding);
    sum->drift += rounding * 2 * problem->R / eta;
}

/* The supremum over v in H of <pull, v> - (modulus/2)|v|^2. */
static double best_response(const regret_trial *r)
{
    const pb_online_problem *problem = r->game.problem;
    const size_t length = problem->H.dimension;
    if (r->modulus == 0)
        return pb_support(&problem->H, r->pull);
    double *v = problem->work;
    pb_copy(v, r->pull, length);
    pb_scale(v, 1 / r->modulus, length);
    pb_project_on_class(problem, v);
    return pb_dot(r->pull, v, length) - r->modulus / 2 * pb_dot(v, v, length);
}

static void put_totals(const regret_trial *r, const totals *sum)
{
    const pb_online_problem *problem = r->game.problem;
    pb_lab *lab = problem->lab;
    const double steps = (double)r->game.stream.n - 1, length = (double)problem->H.dimension;
    const double of_gradient =
        pb_gradient_rounding(&problem->model, problem->kappa, problem->R) * (double)(r->game.s + 1);
    const double of_loss =
        problem->rounding + pb_rounding(problem->B + problem->G * problem->R, steps);
    const double regret = sum->tangents / steps + best_response(r), energy = sum->energy / steps;
    pb_put_interval(
        lab, "regret",
        pb_about(regret, sum->drift / steps + 4 * (of_loss + problem->R * of_gradient)));
    pb_put_interval(lab, "energy", pb_about(energy, pb_rounding(energy, steps + length)));
    pb_put_interval(lab, "buffer_loss", pb_about(sum->loss / steps, of_loss));
    pb_put_interval(lab, "regret_u", pb_about((sum->loss - sum->loss_u) / steps, 2 * of_loss));
    pb_put_interval(lab, "gradient_error", pb_about(sum->gradient_error, of_gradient));
    pb_put_interval(lab, "step_error", pb_about(sum->step_error, sum->step_rounding));
}

static void play(void *context, pb_source *source, pb_interval *out)
{
    regret_trial *r = context;
    pb_game *game = &r->game;
    const size_t length = game->problem->H.dimension;
    (void)out;
    pb_game_start(game, source);
    pb_zero(r->pull, length);
    pb_zero(r->h, length);
    pb_project_on_class(game->problem, r->h);
    totals sum = {.step_error = pb_distance(r->h, game->learner->h, length)};
    while (pb_game_meet(game))
        follow_step(r, &sum, source);
    put_totals(r, &sum);
    pb_judge(game->problem->lab);
}

static void measure(pb_lab *lab)
{
    const pb_stream stream = pb_stream_of(lab);
    const pb_online_problem problem = pb_online_problem_on(lab, &stream.atoms);
    const size_t length = problem.H.dimension;
    pb_put_exact(lab, "n", (double)stream.n);
    pb_put_exact(lab, "defined", pb_is_defined(&problem.model));
    pb_admit(lab);

    const bool strong = !pb_field_named(lab->fields, "eta");
    long double *exact = pb_allocate(lab, 3 * length, sizeof *exact);
    regret_trial r = {pb_game_on(&problem, stream),
                      .modulus = strong ? problem.model.sigma : 0,
                      .eta = strong ? 0 : pb_get(lab, "eta"),
                      .defined = pb_is_defined(&problem.model),
                      .u = pb_vector(lab, length),
                      .h = pb_vector(lab, length),
                      .pull = pb_vector(lab, length),
                      .exact_h = exact,
                      .exact_g = exact + length,
                      .term = exact + 2 * length};
    pb_copy(r.u, pb_numbers(lab, "u"), pb_length(lab, "u"));
    pb_require_moderate(lab, 1 + pb_norm(r.u, length));
    pb_project_on_class(&problem, r.u);
    const double tails = fmin((double)r.game.s, (double)stream.atoms.n);
    const double step =
        80 + problem.projection_cost + tails * problem.pair_cost * (r.defined ? 8 : 2);
    pb_estimate(lab, &(pb_trial){play, &r, .cost = 1500 + r.game.cost + (double)stream.n * step});
}

/* clang-format off */
#define FIELDS \
    PB_ONLINE_FIELDS, PB_STREAM_FIELDS, PB_MEMORY_FIELDS, PB_SCRIPT_FIELD, \
    PB_WEIGHTS_FIELD("u", "a comparator, which is projected on H", true)
#define QUANTITIES(minorant) \
    PB_ONLINE_CONSTANTS, \
    {"n", "the length of the stream"}, \
    {"defined", "1 if the loss has a reference definition, else 0"}, \
    {"buffer_loss", "the mean over t = 2..n of the buffer's loss F_t(h_{t-1})"}, \
    {"regret_u", "the mean over t = 2..n of F_t(h_{t-1}) - F_t(u), for the buffer's loss F_t"}, \
    {"regret", "the mean regret against the best point of H, with the buffer's loss F_t replaced " \
               "by " minorant ": at least RegBuf"}, \
    {"energy", "the mean of eta_t |g_t|^2/2"}, \
    {"gradient_error", "the furthest that a g_t lies from its definition"}, \
    {"step_error", "the furthest that an h_t lies from Proj(h_{t-1} - eta_t g_t)"}
/* clang-format on */

const pb_measure pb_measure_regret = {
    .name = "regret",
    .fields = {FIELDS, PB_RIDGE_FIELD, PB_OLP_STEP_FIELD},
    .quantities = {QUANTITIES("its tangent at h_{t-1}")},
    .run = measure,
};

const pb_measure pb_measure_strong_regret = {
    .name = "strongly convex regret",
    .fields = {FIELDS, PB_STRONG_RIDGE_FIELD},
    .quantities = {QUANTITIES("its tangent at h_{t-1} plus (sigma/2)|h - h_{t-1}|^2")},
    .run = measure,
};
