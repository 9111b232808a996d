/* `train`, as a black box. */
#include <math.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/tally.h"
#include "property_tests/audit/tiny_run.h"
#include "property_tests/engine/limits.h"
#include "theorems/reference/definition.h"

enum {
    SEEDS = 12,
    LONG_RUN = 400,
    LATE_TRIES = 40
};

/* From the smallest, and then with each of steps, dimension, scale, rows and length varied. */
static const pb_design designs[] = {
    {"+-", 1, 1, 1, 1, 0.5},
    {"+-", 2, 1, 1, 1, 0.5},
    {"+-", 1, 3, 3, 1, 0.4375},
    {"-+-", 2, 2, 2, 1, 0.4375},
    {"+-+", 3, 3, 3, 1, 0.4375},
    {"-+-+", 5, 2, 2, 1, 0.25},
    {"+-", 1, 4, 4, 1, 1.75},
    {"++-", 2, 3, 3, 1, 3.5},
    {"+-", 2, 3, 3, 1, 1.0 / 4096},
    {"+-", 1, 1, 1, 1, 64},
    {"+-", 1, 1, 1, 256, 0.5},
    {"+-", 1, 1, 1, 1.0 / 256, 0.5},
    {"+--", 3, 2, 2, 64, 0.4375},
    {"+--", 3, 2, 2, 1.0 / 64, 0.4375},
    {"+-", 8, 2, 2, 1, 0.4375},
    {"-+-", 17, 2, 2, 1, 0.4375},
    {"+-", 67, 2, 2, 1, 0.4375},
    {"+-", 130, 2, 2, 1, 0.4375},
    {"+--+-+++--+-+--+--+-+--+-++--+-+-", 2, 1, 1, 1, 0.5},
    {"+-", 2, 6, 6, 1, 0.3125},
    {"+-", 2, 6, 40, 1, 0.3125},
    {"+-", 2, 4, 300, 1, 0.3125},
    {"+-", 1, 3, PB_TINY_STEPS, 1, 0.3125},
    {"+-", 520, 1, 1, 1, 0.5},
    {"+-", 9, 2, 2, 1, 0.4375, .sparse = true},
    {"-++", 6, 2, 2, 1, 0.4375, .sparse = true},
    {"20", 1, 1, 1, 1, 0.5},
    {"312", 2, 2, 2, 1, 0.4375},
    {"+-", 1, 2, 2, 1, 4000}, /* a margin at which exp overflows */
};

/* A gradient that is wrong on one pair in two shows within SEEDS tries but for one time in 4000,
 * and in one of the designs all but surely. */
static void check_support(pb_audit *a, pb_tiny_run *run, bool average)
{
    for (const pb_design *design = designs; design < designs + PB_LENGTH(designs); design++)
        for (size_t problem = 0; problem < a->problems && pb_is_open(a); problem++) {
            if ((average && design->steps < 3) ||
                !pb_tiny_run_init(run, &a->problem[problem], design, &a->source))
                continue;
            for (size_t k = 0; k < (design->length > 100 ? 3 : SEEDS); k++) {
                pb_tiny_run_ask(a, run, pb_draw_seed(&a->source));
                if (average)
                    pb_check_average(a, run);
            }
            pb_tiny_run_clear(run);
        }
}

static void check_start(pb_audit *a, pb_tiny_run *run)
{
    const double x = 1;
    const pb_point z[] = {{&x, NULL, 1, 1}, {&x, NULL, 1, -1}};
    const pb_sgd sgd = {a->problem[0], {z, 2, 1}, {.eta = 0.5}, .updates = 1};
    const bool flat = sgd.model.task->phi->norm(&z[0], &z[1]) == 0;
    if (flat && pb_ask_train(a, run->reply, &sgd, 1) &&
        pb_norm(run->reply, pb_dimension(&sgd.model)) != 0)
        pb_accuse(
            a,
            "the run does not start from 0: on two equal rows, which have no gradient, w[0] is %g",
            run->reply[0]);
}

/* ---- frequencies ---- */

typedef struct {
    pb_tiny_run *run;
    size_t atom[PB_MOST_OUTCOMES]; /* of each sequence: the first with the same result */
} law;

static void name_atom(char *text, size_t size, size_t atom, const void *context)
{
    const pb_tiny_run *run = ((const law *)context)->run;
    const size_t n = run->sgd.S.n;
    const pb_pair first = pb_first_pair(atom, n), second = pb_first_pair(atom / (n * (n - 1)), n);
    if (pb_norm(pb_last_of(&run->results, atom), run->results.dimension) == 0)
        snprintf(text, size, "a pair without a gradient, which must still use up a step,");
    else if (run->sgd.updates > 1)
        snprintf(text, size, "the pair (%zu, %zu) followed by (%zu, %zu)", first.i, first.j,
                 second.i, second.j);
    else
        snprintf(text, size, "the pair (%zu, %zu)%s", first.i, first.j,
                 first.i == n - 1 || first.j == n - 1 ? ", with row n-1,"
                 : first.i > first.j                  ? ", with i > j,"
                                                      : "");
}

static void name_row(char *text, size_t size, size_t seen, const void *context)
{
    (void)context;
    snprintf(text, size, seen ? "row n-1" : "a pair without row n-1");
}

static void draw(pb_audit *a, pb_tally *tally, void *context)
{
    const law *l = context;
    const size_t sequence = pb_tiny_run_ask(a, l->run, pb_draw_seed(&a->source));
    if (sequence == l->run->results.sequences)
        return;
    pb_count_outcome(&tally[1], l->atom[sequence]);
    pb_count_outcome(&tally[0], tally[2].count[l->atom[sequence]] == 0);
}

/* False unless results are either the same or clearly apart. tally[2] is not tested: it counts, for
 * each result, the sequences that give it without row n-1. */
static bool find_law(pb_census *census, law *l, double tolerance)
{
    const pb_results *results = &l->run->results;
    const size_t n = l->run->sgd.S.n;
    pb_tally *by_row = &census->tally[0], *by_atom = &census->tally[1],
             *without = &census->tally[2];
    *by_row = (pb_tally){.outcomes = l->run->sgd.updates == 1 ? 2 : 0, .name = name_row};
    *by_atom = (pb_tally){.outcomes = results->sequences, .name = name_atom};
    *without = (pb_tally){0};
    for (size_t s = 0; s < results->sequences; s++) {
        l->atom[s] = pb_find_sequence(results, pb_last_of(results, s), 4 * tolerance, 0);
        if (l->atom[s] != pb_find_sequence(results, pb_last_of(results, s), 1e-13, 0))
            return false;
        by_atom->probability[l->atom[s]] += 1 / (double)results->sequences;
        without->count[l->atom[s]] +=
            pb_first_pair(s, n).i != n - 1 && pb_first_pair(s, n).j != n - 1;
    }
    for (size_t s = 0; s < results->sequences; s++)
        by_row->probability[without->count[s] == 0] += by_atom->probability[s];
    return true;
}

/* On the first problem that keeps clear of the kink. */
static bool init_on_any(pb_audit *a, pb_tiny_run *run, const pb_design *design)
{
    for (size_t problem = 0; problem < a->problems; problem++)
        if (pb_tiny_run_init(run, &a->problem[problem], design, &a->source))
            return true;
    return false;
}

static void check_law(pb_audit *a, pb_tiny_run *run)
{
    static const pb_design laws[] = {{"+-", 1, 1, 1, 1, 0.5},    {"+--", 2, 1, 1, 1, 0.5},
                                     {"-++", 2, 1, 1, 1, 0.5},   {"+-+-", 3, 1, 1, 1, 0.5},
                                     {"+==-+", 3, 1, 1, 1, 0.5}, {"--+---", 3, 1, 1, 1, 0.5},
                                     {"+-", 1, 2, 2, 1, 0.5},    {"+-+", 3, 2, 2, 1, 0.5}};
    law l = {.run = run};
    pb_census census = {.draw = draw, .context = &l, .requests = 1000};
    for (const pb_design *design = laws; design < laws + PB_LENGTH(laws) && pb_is_open(a);
         design++) {
        if (!init_on_any(a, run, design))
            continue;
        snprintf(census.setting, sizeof census.setting, "with n = %zu", run->sgd.S.n);
        if (find_law(&census, &l, a->tolerance))
            pb_take_census(a, &census);
        pb_tiny_run_clear(run);
    }
}

/* ---- coupling ---- */

static bool share_a_sequence(const pb_audit *a, const pb_tiny_run *run, const pb_tiny_run *other)
{
    for (size_t s = 0; (s = pb_find_sequence(&run->results, run->reply, a->tolerance, s)) <
                       run->results.sequences;
         s++)
        if (pb_is_near(&other->results, pb_last_of(&other->results, s), other->reply, a->tolerance))
            return true;
    return false;
}

/* The same data twice, then other features, then other labels too. */
static void check_coupling(pb_audit *a, pb_tiny_run *run, pb_tiny_run *other)
{
    static const char *const labels[][2] = {
        {"+-+", "+-+"}, {"+-+", "+-+"}, {"+-+-", "+-+-"}, {"+-+", "+--"}, {"+-+-", "--++"}};
    for (size_t round = 0; round < 4 * PB_LENGTH(labels) && pb_is_open(a); round++) {
        const size_t kind = round / 4;
        const uint64_t mark = pb_mark(&a->source);
        if (!init_on_any(a, run, &(pb_design){labels[kind][0], 2, 2, 2, 1, 0.4375}))
            continue;
        if (kind == 0)
            pb_rewind(&a->source, mark);
        const bool ready = init_on_any(a, other, &(pb_design){labels[kind][1], 2, 2, 2, 1, 0.4375});
        for (size_t k = 0; ready && k < SEEDS; k++) {
            const size_t seed = pb_draw_seed(&a->source);
            pb_tiny_run_ask(a, run, seed);
            pb_tiny_run_ask(a, other, seed);
            if (!share_a_sequence(a, run, other))
                pb_accuse(a,
                          kind == 0
                              ? "equal seeds give different runs on the same data, so twin runs "
                                "cannot be coupled"
                              : "the draws depend on the data's %s: with one seed, two samples of "
                                "one size get different pairs, which uncouples twin runs",
                          kind < 3 ? "values" : "labels");
        }
        pb_tiny_run_clear(run);
        pb_tiny_run_clear(other);
    }
}

/* ---- a long run ---- */

/* On two rows with a constant step, w depends only on how many steps had a gradient: all of them,
 * or a binomial number if one of the two pairs is inactive. */
static void check_long_run(pb_audit *a, pb_tiny_run *run, const pb_model *problem)
{
    const double x[] = {1, 0};
    const pb_point z[] = {{&x[0], NULL, 1, 1}, {&x[1], NULL, 1, -1}};
    const pb_sgd sgd = {*problem, {z, 2, 1}, {.eta = 1.0 / 4096}, .updates = LONG_RUN};
    const double share = problem->task->pairing(&z[1], &z[0]).active ? 1 : 0.5;
    long double w[PB_TINY_WEIGHTS] = {0}, gradient[PB_TINY_WEIGHTS];
    if (!pb_ask_train(a, run->reply, &sgd, pb_draw_seed(&a->source)))
        return;
    for (size_t k = 0; k <= LONG_RUN; k++) {
        const bool likely = fmin(pb_binomial_tail(k, LONG_RUN, share),
                                 pb_binomial_tail(LONG_RUN - k, LONG_RUN, 1 - share)) > 1e-10;
        if (likely && fabsl(w[0] - run->reply[0]) <= 4 * a->tolerance * fabsl(w[0]))
            return;
        pb_define(gradient, problem, w, &z[0], &z[1]);
        for (size_t at = 0; at < pb_dimension(problem); at++)
            w[at] -= sgd.schedule.eta * gradient[at];
    }
    pb_accuse(a,
              "after %d equal steps on two rows, w is %.9g, which no likely number of updates "
              "gives: steps are lost or changed late in a run (%s, %s)",
              LONG_RUN, run->reply[0], problem->task->name, problem->g->name);
}

/* For AUC a lost step looks like an inactive pair, unless it is lost every time. These places are
 * multiples of most small periods, counted from 1 and from 0. */
static void check_late_steps(pb_audit *a, pb_tiny_run *run)
{
    static const size_t places[] = {1000, 1001, 1024, 1025, 1680, 1681};
    const size_t count = PB_LENGTH(places);
    size_t taken = 0; /* bit k: step k has drawn the pair (0, 1) */
    if (!init_on_any(a, run,
                     &(pb_design){"+-", 1, count, places[count - 1], 1, 0.25, .places = places}))
        return;
    for (size_t k = 0; k < LATE_TRIES && taken + 1 < run->results.sequences && pb_is_open(a); k++)
        taken |= run->results.sequences - 1 - pb_tiny_run_ask(a, run, pb_draw_seed(&a->source));
    for (size_t k = 0; k < count; k++)
        if (!(taken >> k & 1U))
            pb_accuse(a, "step %zu never moves w, in %d runs: steps are lost late in a run",
                      places[k], LATE_TRIES);
    pb_tiny_run_clear(run);
}

/* Each check leans on the one before, so a fault is reported once. */
static void audit(pb_audit *a, pb_tiny_run *run, pb_tiny_run *other)
{
    if (!pb_begin_check(a, "train.support",
                        "every result is that of some sequence of pairs, at varied steps, sizes, "
                        "scales and lengths"))
        return;
    check_start(a, run);
    check_support(a, run, false);
    if (!pb_is_open(a))
        return;
    if (pb_begin_check(a, "train.law", "the pairs behind the results are uniform and independent"))
        check_law(a, run);
    if (pb_is_open(a) &&
        pb_begin_check(
            a, "train.long",
            "a long run takes a likely number of steps, and loses none at a round number")) {
        for (size_t k = 0; k < 4 * a->problems; k++)
            check_long_run(a, run, &a->problem[k / 4]);
        check_late_steps(a, run);
    }
    if (pb_begin_check(a, "train.average", "the average is the step-weighted mean of w_1..w_t")) {
        if (!a->gives_average)
            pb_pass_over(a, "the subject gives no average");
        check_support(a, run, true);
    }
    if (pb_begin_check(a, "train.coupling", "equal seeds give equal pairs, whatever the data"))
        check_coupling(a, run, other);
    pb_audit_claim(a, "lei.thm6.exp", NULL);
    pb_audit_claim(a, "lei.d1a", "average");
}

void pb_audit_training(pb_audit *a)
{
    pb_tiny_run run = {0}, other = {0};
    audit(a, &run, &other);
}
