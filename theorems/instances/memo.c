#include "theorems/instances/memo.h"

#include <math.h>
#include <string.h>

#include "theorems/instances/lin.h"
#include "theorems/registry.h"

/* ---- the problem ---- */

static size_t tail_dimension(size_t d)
{
    return d;
}

static double tail_score(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z;
    return pb_point_dot(w, z2);
}

static void tail_add(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z;
    pb_point_add(w, a, z2);
}

static double tail_norm(const pb_point *z, const pb_point *z2)
{
    (void)z;
    return sqrt(pb_difference_squared(&(pb_point){0}, z2));
}

static pb_pairing every_pair(const pb_point *z, const pb_point *z2)
{
    (void)z, (void)z2;
    return (pb_pairing){.active = true, .offset = 1, .sign = -1};
}

static const pb_feature_map tail_map = {tail_dimension, tail_score, tail_add, .norm = tail_norm};
static const pb_task memo = {"memo", "w.x'", &tail_map, every_pair, .c = 1};

PB_PROBLEM(memo) = {&memo, .g = &pb_linear_surrogate};

void pb_memo(pb_case *c)
{
    pb_case_set_word(c, "task", "memo");
    pb_case_set_word(c, "policy", "fifo");
    pb_case_set(c, "W", 1);
    pb_case_set(c, "eta", 1);
}

void pb_memo_atoms(pb_case *c)
{
    const size_t N = (size_t)pb_case_number(c, "N");
    pb_case_set_word(c, "task", "memo");
    pb_case_set_word(c, "set", "simplex");
    pb_case_set(c, "W", 1);
    for (uint32_t j = 0; j < N; j++)
        pb_case_add_point(c, "population", &(pb_point){(const double[]){1}, &j, 1, 1}, N,
                          1 / (double)N);
}

/* ---- its learner, which needs only counts ---- */

struct pb_memo_game {
    pb_lab *lab;
    pb_buffer buffer;
    size_t N, n;
    double *R;       /* [size + 1]: bounds R_m */
    size_t *value;   /* [n]: the stream */
    size_t *held;    /* [size]: the slots, as the counts know them */
    size_t *copies;  /* [n]: of each item */
    uint32_t *count; /* [N]: of each value */
    size_t *having;  /* [size + 1]: how many values have each count */
    size_t squares;  /* the sum of copies^2 */
};

/* R_m = (N/2m) E a_K, where K is Binomial(m, 1/N) and a_k is the mean distance of a walk of k signs
 * from 0. For m <= N the terms from k = 24 on sum to less than 1e-22. In general R_m <= C/sqrt(m).
 */
static double rademacher_bound(double N, double m)
{
    if (m > N)
        return sqrt(N / m) / 2;
    double probability = m / N * exp((m - 1) * log1p(-1 / N)), a = 1, mean = 0;
    for (int k = 1; k < 24 && probability > 1e-30; k++) {
        mean += probability * a;
        probability *= (m - k) / ((k + 1) * (N - 1));
        a *= k % 2 == 0 ? (k + 1.0) / k : 1;
    }
    return N / (2 * m) * mean;
}

pb_memo_game *pb_memo_game_for(pb_lab *lab, pb_buffer buffer, size_t N, size_t n, double *cost)
{
    const size_t s = buffer.size;
    const bool has_coins = strncmp(buffer.policy->name, "rsx", 3) == 0;
    pb_spend(lab, 150 * (double)s + (double)N + 10 * (double)n);
    *cost = (double)n * (80 + (double)s / (double)N) +
            (double)(n - s) * (double)s * (has_coins ? 12 : 0.7);
    pb_memo_game *game = pb_allocate(lab, 1, sizeof *game);
    buffer.slot = pb_allocate(lab, s, sizeof(size_t));
    *game = (pb_memo_game){lab,
                           buffer,
                           N,
                           n,
                           .R = pb_vector(lab, s + 1),
                           .value = pb_allocate(lab, n, sizeof(size_t)),
                           .held = pb_allocate(lab, s, sizeof(size_t)),
                           .copies = pb_allocate(lab, n, sizeof(size_t)),
                           .count = pb_allocate(lab, N, sizeof(uint32_t)),
                           .having = pb_allocate(lab, s + 1, sizeof(size_t))};
    game->having[0] = N;
    for (size_t m = 1; m <= s; m++)
        game->R[m] = rademacher_bound((double)N, (double)m);
    return game;
}

static void take(pb_memo_game *game, size_t j)
{
    const size_t item = game->held[j] = game->buffer.slot[j];
    if (item >= game->buffer.offered)
        pb_give_up(game->lab, "the buffer names an item that has not come yet");
    uint32_t *count = &game->count[game->value[item]];
    game->having[*count]--;
    game->having[++*count]++;
    game->squares += 2 * game->copies[item]++ + 1;
}

static void drop(pb_memo_game *game, size_t j)
{
    const size_t item = game->held[j];
    uint32_t *count = &game->count[game->value[item]];
    game->having[*count]--;
    game->having[--*count]++;
    game->squares -= 2 * --game->copies[item] + 1;
}

static void offer(pb_memo_game *game, pb_source *source)
{
    pb_buffer *buffer = &game->buffer;
    const size_t filled = buffer->filled;
    game->value[buffer->offered] = pb_pick(source, game->N);
    pb_subject_offer(game->lab->subject, buffer, source);
    if (buffer->filled > filled) {
        take(game, filled);
        return;
    }
    for (size_t j = 0; j < filled; j++)
        if (game->held[j] != buffer->slot[j]) {
            drop(game, j);
            take(game, j);
        }
}

pb_memo_result pb_memo_play(pb_memo_game *game, pb_source *source)
{
    const double N = (double)game->N, steps = (double)game->n - 1;
    pb_memo_result sum = {0};
    for (size_t t = 2; t <= game->n; t++) {
        offer(game, source);
        const size_t m = game->buffer.filled;
        const double root_v = sqrt((double)game->squares) / (double)m;
        for (size_t count = 0; count * game->N < m; count++)
            sum.gap += (double)game->having[count] * (1 / N - (double)count / (double)m);
        sum.u += root_v;
        sum.Rad += game->squares == m ? game->R[m] : sqrt(N) / 2 * root_v;
    }
    while (game->buffer.filled > 0)
        drop(game, --game->buffer.filled);
    game->buffer.offered = 0;
    return (pb_memo_result){sum.gap / steps, sum.u / steps, sum.Rad / steps};
}
