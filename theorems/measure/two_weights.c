#include "theorems/measure/two_weights.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/gradients.h"

typedef struct {
    size_t m, dimension;
    double *at[2]; /* [m x dimension] the block gradients at w, and at w2 */
} blocks;

static blocks block_gradients(pb_lab *lab, const pb_model *model, const pb_sample *S,
                              const double *const w[2])
{
    blocks g = {.m = S->n / 2, .dimension = pb_dimension(model)};
    pb_spend(lab, (double)g.m * (double)(g.m + 8) * (10 + (double)g.dimension));
    for (size_t k = 0; k < 2; k++) {
        g.at[k] = pb_vector(lab, g.m * g.dimension);
        for (size_t i = 0; i < g.m; i++)
            pb_subject_loss(lab->subject, g.at[k] + i * g.dimension, model, w[k], &S->z[i],
                            &S->z[i + g.m]);
    }
    return g;
}

static double product(const blocks *g, size_t k, size_t i, size_t j)
{
    return pb_dot(g->at[k] + i * g->dimension, g->at[k] + j * g->dimension, g->dimension);
}

/* NaN if any gradient is. */
static double longest(const blocks *g)
{
    double most = 0;
    for (size_t k = 0; k < 2; k++)
        for (size_t i = 0; i < g->m; i++) {
            const double length = sqrt(product(g, k, i, i));
            most = length > most || isnan(length) ? length : most;
        }
    return most;
}

/* The root of Q is a Euclidean length of fewer than m^2 entries, each wrong by at most `error`. */
static pb_interval squared_change(const blocks *g, double error)
{
    pb_sum Q = {0};
    for (size_t j = 0; j < g->m; j++)
        for (size_t i = 0; i < j; i++)
            pb_sum_add(&Q, pow(product(g, 0, i, j) - product(g, 1, i, j), 2));
    return pb_squared(pb_about(sqrt(pb_sum_total(&Q)), (double)g->m * error));
}

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample S = pb_points(lab, "dataset");
    const size_t dimension = pb_dimension(&model);
    const double *const w[2] = {pb_numbers(lab, "w"), pb_numbers(lab, "w2")};
    const double R = fmax(pb_norm(w[0], dimension), pb_norm(w[1], dimension)),
                 apart = pb_distance(w[0], w[1], dimension);
    pb_put_exact(lab, "n", (double)S.n);
    pb_put_exact(lab, "m", floor((double)S.n / 2));
    pb_put_interval(lab, "R", pb_about(R, pb_rounding(R, (double)dimension)));
    pb_put_interval(lab, "apart", pb_about(apart, pb_rounding(apart, (double)dimension)));
    const pb_constants k = pb_admit_ball(lab, &model, &S, R);

    const blocks g = block_gradients(lab, &model, &S, w);
    const double error = pb_gradient_rounding(&model, k.kappa, R);
    pb_put_interval(lab, "grad", pb_about(longest(&g), 2 * error));
    pb_put_interval(lab, "Q", squared_change(&g, 6 * k.G * error));
}

const pb_measure pb_measure_two_weights = {
    .name = "two weights",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 8, 64),
               PB_WEIGHTS_FIELD("w", "a point at which the gradients are taken", false),
               PB_WEIGHTS_FIELD("w2", "a second point at which the gradients are taken", false)},
    .quantities =
        {PB_CONSTANTS,
         PB_BALL_QUANTITIES,
         {"n", "the size of S"},
         {"m", "the number of blocks (z_i, z_{i+m}), floor(n/2)"},
         {"R", "the radius of the ball: the larger of |w| and |w2|"},
         {"apart", "|w - w2|"},
         {"grad", "the largest |g_i(w)| or |g_i(w2)|, for block gradients g_i"},
         {"Q", "sum_{i<j} (<g_i(w), g_j(w)> - <g_i(w2), g_j(w2)>)^2, for block gradients g_i"}},
    .run = measure,
};
