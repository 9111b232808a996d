#include "theorems/measure/online_game.h"

#include <math.h>

#include "core/numeric/vector.h"

pb_buffer pb_buffer_of(pb_lab *lab, size_t n)
{
    const size_t s = pb_field_named(lab->fields, "s") ? pb_count(lab, "s") : 0;
    return (pb_buffer){pb_policy_named(pb_lawful_policies[pb_choice(lab, "policy")]),
                       .size = s > 0 && s < n ? s : n};
}

static pb_learner *learner_of(const pb_online_problem *problem, size_t n)
{
    pb_lab *lab = problem->lab;
    const pb_buffer buffer = pb_buffer_of(lab, n);
    pb_online online = {PB_OLP_SC, problem->model, problem->H, .policy = buffer.policy,
                        .s = buffer.size < n ? buffer.size : PB_UNBOUNDED};
    if (pb_field_named(lab->fields, "eta")) {
        online.algorithm = PB_OLP;
        online.eta = pb_get(lab, "eta");
    }
    pb_require_moderate(lab, online.algorithm == PB_OLP ? online.eta : online.model.sigma);
    return pb_learner_for(lab, &online);
}

/* ---- tails ---- */

static pb_tails room_for_tails(pb_lab *lab, size_t atoms)
{
    return (pb_tails){pb_allocate(lab, atoms, sizeof(size_t)),
                      .copies = pb_allocate(lab, atoms, sizeof(size_t))};
}

static void add_tail(pb_tails *tails, size_t atom)
{
    if (tails->copies[atom]++ == 0)
        tails->atom[tails->atoms++] = atom;
    tails->items++;
}

static void clear_tails(pb_tails *tails)
{
    while (tails->atoms > 0)
        tails->copies[tails->atom[--tails->atoms]] = 0;
    tails->items = 0;
}

double pb_share_of(const pb_tails *tails, size_t atom)
{
    return (double)tails->copies[atom] / (double)tails->items;
}

/* ---- the game ---- */

pb_game pb_game_on(const pb_online_problem *problem, pb_stream stream)
{
    pb_lab *lab = problem->lab;
    const size_t atoms = stream.atoms.n, s = pb_buffer_of(lab, stream.n).size;
    const double step = 100 + problem->projection_cost + (double)s * (15 + problem->pair_cost);
    return (pb_game){
        problem,
        stream,
        learner_of(problem, stream.n),
        s,
        .past = room_for_tails(lab, atoms),
        .buffer = room_for_tails(lab, atoms),
        .cost = (double)stream.n * step,
        .sparse = pb_sparse_copy(lab, &stream.atoms),
        .copies = pb_allocate(lab, stream.n, sizeof(size_t)),
        .script = pb_numbers(lab, "buffers"),
        .script_length = pb_length(lab, "buffers"),
        .scripted = pb_allocate(lab, s, sizeof(pb_point)),
    };
}

static size_t head_atom(const pb_game *game)
{
    return game->stream.atom[game->t - 1];
}

const pb_point *pb_game_head(const pb_game *game)
{
    return &game->stream.atoms.z[head_atom(game)];
}

static size_t slots_filled(const pb_game *game)
{
    return game->t - 1 < game->s ? game->t - 1 : game->s;
}

/* The item in slot j of B_t, counted from 0. */
static size_t item_in(const pb_game *game, size_t j)
{
    if (game->script) {
        const double index = game->script[(game->script_position + j) % game->script_length];
        return (size_t)fmin(ceil(index), (double)(game->t - 1)) - 1;
    }
    const pb_buffer *buffer = &game->learner->memory[0].buffer;
    if (buffer->filled != slots_filled(game) || buffer->slot[j] >= game->t - 1)
        pb_give_up(game->problem->lab, "the buffer does not hold min(t - 1, s) items of the past");
    return buffer->slot[j];
}

static void add_to_table(const pb_game *game, const pb_tails *tails)
{
    const size_t atoms = game->stream.atoms.n;
    for (const size_t *a = tails->atom; tails->table && a < tails->atom + tails->atoms; a++)
        tails->table[head_atom(game) * atoms + *a] +=
            pb_share_of(tails, *a) / (double)(game->stream.n - 1);
}

bool pb_game_meet(pb_game *game)
{
    if (++game->t > game->stream.n)
        return false;
    const size_t filled = slots_filled(game);
    size_t squares = 0;
    add_tail(&game->past, game->stream.atom[game->t - 2]);
    clear_tails(&game->buffer);
    for (size_t j = 0; j < filled; j++) {
        const size_t item = item_in(game, j);
        add_tail(&game->buffer, game->stream.atom[item]);
        squares += 2 * game->copies[item]++ + 1; /* (k + 1)^2 - k^2 */
    }
    for (size_t j = 0; j < filled; j++)
        game->copies[item_in(game, j)] = 0;
    game->v = (double)squares / (double)(filled * filled);
    add_to_table(game, &game->past);
    add_to_table(game, &game->buffer);
    return true;
}

static void follow_script(pb_game *game, const pb_point *z)
{
    const pb_sample B = {game->scripted, .n = slots_filled(game)};
    pb_error error;
    for (size_t j = 0; j < B.n; j++)
        game->scripted[j] = game->sparse.z[game->stream.atom[item_in(game, j)]];
    game->script_position += B.n;
    if (pb_learner_step(game->learner, z, &B, game->t - 1, &error) != PB_OK)
        pb_give_up(game->problem->lab, error.message);
}

void pb_game_learn(pb_game *game, pb_source *source)
{
    const pb_point *z = &game->sparse.z[head_atom(game)];
    if (game->script)
        follow_script(game, z);
    else
        pb_feed(game->problem->lab, game->learner, z, source);
}

void pb_game_start(pb_game *game, pb_source *source)
{
    const size_t atoms = game->stream.atoms.n;
    pb_start_stream(game->problem->lab, game->learner);
    clear_tails(&game->past);
    pb_zero(game->past.table, game->past.table ? atoms * atoms : 0);
    pb_zero(game->buffer.table, game->buffer.table ? atoms * atoms : 0);
    game->t = 1;
    game->script_position = 0;
    pb_game_learn(game, source);
}

double pb_game_loss(const pb_game *game, const pb_tails *tails, const double *h)
{
    const pb_online_problem *problem = game->problem;
    double loss = pb_ridge(&problem->model, h);
    for (const size_t *a = tails->atom; a < tails->atom + tails->atoms; a++)
        loss += pb_share_of(tails, *a) *
                pb_loss(&problem->bare, h, pb_game_head(game), &problem->atoms.z[*a]);
    return loss;
}
