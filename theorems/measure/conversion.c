#include "theorems/measure/conversion.h"

#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "theorems/instances/memo.h"
#include "theorems/measure/online_game.h"
#include "theorems/quantities/population.h"

enum {
    ROUNDS = 3 /* for a run's comparator, which starts from the population's */
};

/* ---- one run of OLP ---- */

typedef struct {
    pb_online_problem problem;
    pb_population population;
    pb_game game;
    bool all_pairs, with_hindsight;
    const double *law;
    pb_interval least; /* L(h*) */
    double *best, *h;
    double cost, rounding;
} conversion;

/* The means of L(h_{t-1}), of the step's loss at h_{t-1} and at h_t, of sqrt(v_t) and of v_t. */
typedef struct {
    double risk, loss, hindsight, u, v;
} means;

static pb_tails *tails_of(conversion *c)
{
    return c->all_pairs ? &c->game.past : &c->game.buffer;
}

static means play(conversion *c, pb_source *source)
{
    pb_game *game = &c->game;
    const double steps = (double)game->stream.n - 1;
    means sum = {0};
    for (size_t i = 0; i < game->stream.n; i++)
        game->stream.atom[i] =
            pb_pick_weighted(source, c->population.probability, c->population.atoms.n);
    for (pb_game_start(game, source); pb_game_meet(game);) {
        const double v = c->all_pairs ? 1 / (double)(game->t - 1) : game->v;
        sum.risk += pb_table_risk(&c->problem, c->law, game->learner->h);
        sum.loss += pb_game_loss(game, tails_of(c), game->learner->h);
        sum.u += sqrt(v);
        sum.v += v;
        pb_game_learn(game, source);
        if (c->with_hindsight)
            sum.hindsight += pb_game_loss(game, tails_of(c), game->learner->h);
    }
    return (means){sum.risk / steps, sum.loss / steps, sum.hindsight / steps, sum.u / steps,
                   sum.v / steps};
}

/* With `compared`, it finds L(h*). */
static conversion *conversion_of(pb_lab *lab, bool all_pairs, bool compared)
{
    conversion *c = pb_allocate(lab, 1, sizeof *c);
    const size_t n = pb_count(lab, "n");
    c->population = pb_population_of(lab, "population");
    c->problem = pb_online_problem_on(lab, &c->population.atoms);
    pb_admit(lab);
    c->game = pb_game_on(&c->problem, pb_blank_stream(lab, &c->population.atoms, n));
    c->all_pairs = all_pairs;
    c->law = pb_population_table(&c->problem, &c->population);
    c->best = pb_vector(lab, c->problem.H.dimension);
    c->h = pb_vector(lab, c->problem.H.dimension);
    c->cost = c->game.cost + (double)n * pb_table_cost(&c->problem);
    c->rounding = c->problem.rounding + pb_rounding(c->problem.B, 2 * (double)n);
    if (compared)
        c->least = pb_comparator(&c->problem, c->law, c->best);
    return c;
}

/* ---- tails ---- */

/* With RS-x the bounds depend on the coins, through v_t. A run exceeds the largest of the bounds no
 * more often than its own, so each is put as the interval of the values seen. */
typedef struct {
    conversion *olp;
    pb_memo_game *memo;
    double C, rounding;
    pb_interval u, Rad;
} tail_trial;

static void include(pb_interval *range, double x)
{
    *range = pb_between(x, fmin(range->lo, x), fmax(range->hi, x), 0);
}

static void olp_tails(void *context, pb_source *source, pb_interval *out)
{
    tail_trial *trial = context;
    conversion *c = trial->olp;
    const means mean = play(c, source);
    include(&trial->u, mean.u);
    include(&trial->Rad, trial->C * mean.u);
    out[0] = pb_about(mean.risk - mean.loss, 2 * c->rounding);
    if (!tails_of(c)->table)
        return;
    pb_copy(c->h, c->best, c->problem.H.dimension);
    const pb_interval least = pb_least_risk(&c->problem, tails_of(c)->table, c->h, ROUNDS),
                      excess = pb_minus(pb_about(mean.risk, c->rounding), c->least);
    out[1] = pb_minus(excess, pb_minus(pb_about(mean.loss, c->rounding), least));
    out[2] = pb_minus(excess, pb_minus(pb_about(mean.hindsight, c->rounding), least));
}

/* Both comparators pay 0, so the excess risk less the regret is the gap. */
static void memo_tails(void *context, pb_source *source, pb_interval *out)
{
    tail_trial *trial = context;
    const pb_memo_result mean = pb_memo_play(trial->memo, source);
    include(&trial->u, mean.u);
    include(&trial->Rad, mean.Rad);
    out[0] = out[1] = pb_about(mean.gap, trial->rounding);
}

static void prepare_olp(pb_lab *lab, pb_trial *trial, bool all_pairs, bool with_hindsight)
{
    tail_trial *tails = trial->context;
    const bool compared = trial->outputs[1].name != NULL;
    conversion *c = tails->olp = conversion_of(lab, all_pairs, compared);
    c->with_hindsight = with_hindsight;
    tails_of(c)->table = compared ? pb_blank_table(&c->problem) : NULL;
    tails->C = pb_get(lab, "C");
    trial->run = olp_tails;
    trial->cost = c->cost + (compared ? pb_least_risk_cost(&c->problem, ROUNDS) : 0);
}

static void prepare_memo(pb_lab *lab, pb_trial *trial, bool all_pairs, bool with_hindsight)
{
    tail_trial *tails = trial->context;
    const size_t n = pb_count(lab, "n"), N = pb_count(lab, "N");
    if (strcmp(pb_case_word(lab->c, "task"), "memo") != 0 || N == 0 || with_hindsight)
        pb_inapplicable(lab, with_hindsight
                                 ? "this reading of the regret needs a population"
                                 : "the case needs a population, or the task memo and N");
    pb_put_exact(lab, "B", 1);
    pb_put(lab, "C", sqrt((double)N) / 2);
    pb_admit(lab);
    pb_buffer buffer = pb_buffer_of(lab, n);
    buffer.size = all_pairs ? n : buffer.size;
    tails->memo = pb_memo_game_for(lab, buffer, N, n, &trial->cost);
    tails->rounding = pb_rounding(1, 2 * (double)n);
    trial->run = memo_tails;
}

/* The mean of min(t - 1, s)^-power. */
static double plain_mean(size_t n, size_t s, double power)
{
    double sum = (double)(n - (s < n ? s : n)) * pow((double)s, -power);
    for (size_t m = 1; m < s && m < n; m++)
        sum += pow((double)m, -power);
    return sum / (double)(n - 1);
}

static void measure_tails(pb_lab *lab, bool all_pairs)
{
    const size_t n = pb_count(lab, "n");
    const double delta = pb_get(lab, "delta");
    const bool with_hindsight = all_pairs && pb_needs(lab, "literal");
    const pb_interval none = {.lo = INFINITY, .hi = -INFINITY};
    tail_trial tails = {.u = none, .Rad = none};
    pb_trial trial = {.context = &tails, .outputs = {pb_quantile_of("gap", delta)}};
    if (with_hindsight || pb_needs(lab, "risk"))
        trial.outputs[1] = pb_quantile_of("risk", delta);
    if (with_hindsight)
        trial.outputs[2] = pb_quantile_of("literal", delta);
    (pb_numbers(lab, "population") ? prepare_olp : prepare_memo)(lab, &trial, all_pairs,
                                                                 with_hindsight);
    pb_estimate(lab, &trial);
    tails.u.rounding = pb_rounding(tails.u.hi, (double)n);
    tails.Rad.rounding = pb_rounding(tails.Rad.hi, 1000 + (double)n);
    pb_put_interval(lab, "u", tails.u);
    pb_put_interval(lab, "Rad", tails.Rad);
    if (!all_pairs)
        pb_put(lab, "u_distinct", plain_mean(n, pb_buffer_of(lab, n).size, 0.5));
}

static void all_pairs_tails(pb_lab *lab)
{
    measure_tails(lab, true);
}

static void buffer_tails(pb_lab *lab)
{
    measure_tails(lab, false);
}

/* ---- expectations ---- */

/* The buffer is oblivious, so E F_t(h*) = L(h*), and only that number is needed of h*. */
static void strong_run(void *context, pb_source *source, pb_interval *out)
{
    conversion *c = context;
    const means mean = play(c, source);
    out[0] = pb_about(mean.risk - mean.loss, 2 * c->rounding);
    out[1] = pb_minus(pb_about(mean.risk, c->rounding), c->least);
    out[2] = pb_minus(pb_about(mean.loss, c->rounding), c->least);
    out[3] = pb_about(mean.v, pb_rounding(1, (double)c->game.stream.n));
}

static void measure_strong(pb_lab *lab)
{
    conversion *c = conversion_of(lab, false, true);
    const size_t n = c->game.stream.n;
    const double B = c->problem.B, distinct = plain_mean(n, c->game.s, 1);
    const pb_policy *policy = c->game.learner->online.policy;
    const bool repeats =
        c->game.s + 1 < n && policy != pb_policy_named("fifo") && policy != pb_policy_named("rs");
    pb_estimate(lab, &(pb_trial){strong_run,
                                 c,
                                 c->cost,
                                 {pb_mean_of("gap", -B, B), pb_mean_of("excess", 0, B),
                                  pb_mean_of("regret", -B, B),
                                  pb_mean_of("v", distinct, repeats ? 1 : distinct)}});
}

/* ---- records ---- */

/* clang-format off */
#define TAIL_FIELDS \
    PB_ONLINE_FIELDS, PB_RIDGE_FIELD, \
    {.name = "population", .meaning = "the law of an example (left out for MEMO)", \
     .type = PB_POPULATION, .optional = true, .least = 1, .most = 3, .large = 8}, \
    {.name = "N", .meaning = "for MEMO only: the number of values", .type = PB_COUNT, \
     .optional = true, .least = 2, .most = 2}, \
    PB_SIZED_FIELD(PB_COUNT, "n", "the length of the stream", 2, 4, 16), \
    PB_OLP_STEP_FIELD, PB_MEMORY_FIELDS, PB_COARSE_DELTA_FIELD
#define TAIL_QUANTITIES(loss) \
    PB_ONLINE_CONSTANTS, \
    {"u", "the mean of sqrt(v_t), where v_t sums the squared weights of the items in " loss}, \
    {"Rad", "the mean over t of a bound on the Rademacher average of the losses in " loss ": " \
            "C sqrt(v_t), or for MEMO the average itself, on at most N distinct items"}, \
    {"gap", "the (1 - delta)-quantile of the mean of L(h_{t-1}) - " loss "(h_{t-1})"}, \
    {"risk", "the (1 - delta)-quantile of the mean of L(h_{t-1}) - L(h*), less the mean regret " \
             "on the " loss}
#define STRONG_FIELDS \
    PB_ONLINE_FIELDS, PB_STRONG_RIDGE_FIELD, \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 1, 3, 5), \
    PB_SIZED_FIELD(PB_COUNT, "n", "the length of the stream", 2, 4, 0)
#define STRONG_QUANTITIES \
    PB_ONLINE_CONSTANTS, \
    {"excess", "E of the mean of L(h_{t-1}) - L(h*)"}, \
    {"regret", "E of the mean of F_t(h_{t-1}) - F_t(h*), which is at most E RegBuf"}, \
    {"gap", "E of the mean of L(h_{t-1}) - F_t(h_{t-1}): the excess risk less the regret"}, \
    {"v", "E of the mean of v_t, the sum of the squared shares of the buffer's items"}
/* clang-format on */

const pb_measure pb_measure_all_pairs_conversion = {
    .name = "all-pairs conversion",
    .fields = {TAIL_FIELDS},
    .quantities = {TAIL_QUANTITIES("A_t"),
                   {"literal", "the (1 - delta)-quantile of the mean of L(h_{t-1}) - L(h*), less a "
                               "mean regret that has A_t(h_t) in place of A_t(h_{t-1})"}},
    .run = all_pairs_tails,
};

const pb_measure pb_measure_buffer_conversion = {
    .name = "buffer conversion",
    .fields = {TAIL_FIELDS},
    .quantities = {TAIL_QUANTITIES("F_t"),
                   {"u_distinct",
                    "the mean of 1/sqrt(min(t - 1, s)), which is u if no item repeats"}},
    .run = buffer_tails,
};

const pb_measure pb_measure_strong_conversion = {
    .name = "strongly convex conversion",
    .fields = {STRONG_FIELDS},
    .quantities = {STRONG_QUANTITIES},
    .run = measure_strong,
};

const pb_measure pb_measure_strong_buffer_conversion = {
    .name = "strongly convex buffer conversion",
    .fields = {STRONG_FIELDS, PB_SIZED_FIELD(PB_COUNT, "s", "the buffer's slots", 1, 2, 0),
               PB_BUFFER_POLICY_FIELD},
    .quantities = {STRONG_QUANTITIES},
    .run = measure_strong,
};
