#include "property_tests/audit/series.h"

#include <math.h>

#include "property_tests/audit/compare.h"
#include "property_tests/audit/tally.h"

/* In operations of a subject. Each design leads with another problem, which gets the larger shares.
 */
#define COST_OF_A_REQUEST 2.5e5
#define COST_OF_A_DESIGN 2e5
#define SHARE_OF_THE_LEAD 4

enum {
    FEWEST_RUNS = 4
};

/* From the smallest, and then with each of steps, dimension, scale and rows varied. A gradient that
 * is wrong on one pair in two shows in 12 runs but for one time in 4000. */
static const pb_design small[] = {
    {"+-", 1, 1, 1, 1, 0.5},
    {"+-", 2, 1, 1, 1, 0.5},
    {"+-", 1, 2, 2, 1, 0.4375},
    {"+-", 1, 3, 3, 1, 0.4375},
    {"-+-", 2, 1, 1, 1, 0.5},
    {"-+-", 2, 2, 2, 1, 0.4375},
    {"+-+", 3, 3, 3, 1, 0.4375},
    {"-+-+", 5, 2, 2, 1, 0.25},
    {"+-", 1, 4, 4, 1, 1.75},
    {"++-", 2, 3, 3, 1, 3.5},
    {"+-", 2, 6, 6, 1, 0.3125},
    {"+-", 2, 3, 3, 1, 1.0 / 4096},
    {"+-", 1, 1, 1, 1, 64},
    /* The first step ends on either side of the kink. */
    {"+-", 1, 2, 2, 1, 0.996, 24, .roomy = true},
    {"+-", 1, 2, 2, 1, 1.004, 24, .roomy = true},
    {"+-", 1, 2, 2, 1, 1.992, 24, .roomy = true, .batched = true},
    {"+-", 1, 2, 2, 1, 2.008, 24, .roomy = true, .batched = true},
    /* At some scale any ball and any ridge is felt. */
    {"+-", 1, 1, 1, 256, 0.5},
    {"+-", 1, 1, 1, 1.0 / 256, 0.5},
    {"+--", 3, 2, 2, 64, 0.4375},
    {"+--", 3, 2, 2, 1.0 / 64, 0.4375},
    {"+-+", 2, 3, 3, 16, 0.875},
    {"+-+", 2, 3, 3, 4, 0.875},
    {"-+-", 2, 3, 3, 1.0 / 4, 0.875},
    {"-+-", 2, 3, 3, 1.0 / 16, 0.875},
    {"+-", 2, 3, 3, 1.0 / 1024, 0.875},
    /* Few pairs of a batch have a gradient, so its results are few and far apart. */
    {"++-", 2, 2, 2, 1, 0.875, .rows = PB_TWICE_THE_BATCH, PB_LAST_REPEATED, PB_COPIED,
     .per_pair = true, .batched = true},
    {"++-", 2, 3, 3, 1.0 / 4, 0.875, .rows = PB_TWICE_THE_BATCH, PB_LAST_REPEATED, PB_COPIED,
     .per_pair = true, .batched = true},
    {"+--", 2, 3, 3, 1, 0.4375, .rows = PB_TWICE_THE_BATCH, PB_LAST_REPEATED, PB_COPIED,
     .batched = true},
    {"+-", 8, 2, 2, 1, 0.4375},
    {"-+-", 17, 2, 2, 1, 0.4375},
    {"+-", 67, 2, 2, 1, 0.4375},
    {"+-", 130, 2, 2, 1, 0.4375},
    {"+--+-+++--+-+--+--+-+--+-++--+-+-", 2, 1, 1, 1, 0.5},
    {"+-", 9, 2, 2, 1, 0.4375, .features = PB_SPARSE},
    {"-++", 6, 2, 2, 1, 0.4375, .features = PB_SPARSE},
    {"+-", 1, 2, 2, 1, 4000, .roomy = true}, /* a margin at which exp overflows */
};

static const pb_design laws[] = {
    {"+-", 1, 1, 1, 1, 0.5},
    {"+--", 2, 1, 1, 1, 0.5},
    {"-++", 2, 1, 1, 1, 0.5},
    {"+-+-", 3, 1, 1, 1, 0.5},
    {"+==-+", 3, 1, 1, 1, 0.5},
    {"--+---", 3, 1, 1, 1, 0.5},
    {"+-", 1, 2, 2, 1, 0.5},
    {"+-+", 3, 2, 2, 1, 0.5},
    {"+++---", 0, 1, 1, 1, 0.5, 500, .features = PB_MARKED},
    {"++--", 0, 2, 2, 1, 0.25, 500, .features = PB_MARKED},
    {"+-", 1, 5, 5, 1, 0.125, 300},
    {"-+-", 0, 3, 3, 1, 0.25, 500, .features = PB_MARKED},
    {"+-+", 2, 2, 2, 1, 2.5, 300, .roomy = true}, /* the second step may have no gradient */
    {"+-", 0, 1, 1, 1, 0.25, 200, .rows = PB_TWICE_THE_BATCH, .features = PB_MARKED,
     .batched = true},
    {"+-", 0, 1, 1, 1, 0.25, 300, .rows = PB_PAIRS_FOR_A_BATCH, .features = PB_MARKED,
     .batched = true},
    /* Draws that come again every 2, 3, 4, 6 or 12 steps add up. */
    {"+-+-", 0, 8, 85, 1, 1.0 / 64, 60, .features = PB_MARKED},
    {"+-", 0, 0, 2, 1, 1.0 / 64, 24, PB_EVEN, PB_IN_EPOCHS, PB_PAIRS_FOR_A_BATCH,
     .features = PB_MARKED},
    {"+-", 0, 0, 12, 1, 1.0 / 64, 60, PB_HALF_EPOCHS, PB_IN_EPOCHS, PB_PAIRS_FOR_A_BATCH,
     .features = PB_MARKED},
};

static const pb_design graded[] = {
    {"20", 1, 1, 1, 1, 0.5},
    {"312", 2, 2, 2, 1, 0.4375},
    {"0213", 3, 1, 1, 1, 0.5, 200},
};

static const pb_design long_runs[] = {
    {"+-", 2, 6, 40, 1, 0.3125, 12},
    {"+-", 2, 4, 300, 1.0 / 4, 0.875, 6},
    {"+-", 1, 0, 400, 1, 0.1, 8, PB_EVEN},                /* w counts the steps */
    {"+-", 1, 0, 400, 1, 4.7, 4, PB_EVEN, .roomy = true}, /* it settles at the kink */
    {"+-", 1, 2, 1, 1, 0.4375, 12, PB_AT_JUMP},
    {"+-", 1, 2, 2, 1, 0.4375, 12, PB_AT_JUMP},
    {"+-", 1, 2, 3, 1, 0.4375, 12, PB_AT_JUMP},
    {"+-+--", 3, 0, 700, 1, 20, 6, PB_UNEVEN},
    {"+-", 1, 3, 2500, 1.0 / 2, 0.625, 6, .once = true},
    {"+-", 1, 3, 1100, 1.0 / 2, 0.625, 6},
    {"+-+-", 0, 0, 2500, 1, 1.0 / 64, 12, PB_EVEN, PB_IN_PAIRS, .features = PB_MARKED,
     .once = true},
    /* These places are multiples of most periods, counted from 1 and from 0. */
    {"+-", 1, 1, 1000, 1, 0.25, 16, PB_LAST, .once = true},
    {"+-", 1, 1, 1001, 1, 0.25, 16, PB_LAST, .once = true},
    {"+-", 1, 1, 1024, 1, 0.25, 16, PB_LAST, .once = true},
    {"+-", 1, 1, 1025, 1, 0.25, 16, PB_LAST, .once = true},
    {"+-", 1, 1, 1680, 1, 0.25, 16, PB_LAST, .once = true},
    {"+-", 1, 1, 1681, 1, 0.25, 16, PB_LAST, .once = true},
};

static const pb_design large[] = {
    {"+-", 520, 2, 2, 1, 0.4375, 8},
    {"+-", 300, 3, 3, 1.0 / 4, 0.875, 8},
    {"+-", 2, 3, 3, 1, 0.625, 16, .rows = 300, .features = PB_COPIED},
    {"+-", 8, 0, 1000, 1, 1.0 / 64, 12, PB_EVEN, PB_IN_PAIRS, 300, PB_SORTED, PB_MARKED},
    {"+-", 8, 0, 2000, 1, 1.0 / 64, 16, PB_EVEN, PB_IN_PAIRS, 1100, .features = PB_MARKED,
     .once = true},
    {"-------+", 10, 0, 2000, 1, 1.0 / 64, 16, PB_EVEN, PB_IN_PAIRS, 200, PB_SORTED, PB_MARKED,
     .once = true},
    {"+-", 0, 0, 1200, 1, 1.0 / 64, 12, PB_EVEN, PB_IN_PAIRS, 80, .features = PB_MARKED,
     .once = true},
    {"+--", 12, 0, 300, 1, 30, 8, PB_UNEVEN, .rows = 200},
    {"+-", 140, 0, 60, 1, 8, 6, PB_UNEVEN, .rows = 12},
    {"+-", 130, 3, 3, 1.0 / 2, 0.875, 8, .rows = 130, .features = PB_COPIED, .once = true},
};

/* Only a sampler that has epochs, or might have, is asked for as many pairs as these take. */
static const pb_design large_epochs[] = {
    {"+-", 8, 0, 2, 1, 1.0 / 64, 6, PB_EVEN, PB_IN_EPOCHS, 23, .features = PB_MARKED},
    {"+-", 4, 0, 1, 1, 1.0 / 64, 4, PB_EVEN, PB_IN_EPOCHS, 130, .features = PB_MARKED,
     .once = true},
    {"+-", 12, 0, 6, 1, 1.0 / 64, 12, PB_HALF_EPOCHS, PB_IN_EPOCHS, 23, .features = PB_MARKED,
     .once = true},
    {"+-", 12, 0, 4, 1, 1.0 / 64, 12, PB_HALF_EPOCHS, PB_IN_EPOCHS, 70, .features = PB_MARKED,
     .once = true},
};

#define DESIGNS(list) list, PB_LENGTH(list)

static const pb_series all[] = {
    {"train.support", DESIGNS(small), 12},
    {"train.law", DESIGNS(laws), 1000, true},
    {"train.law", DESIGNS(small), 24, true, .unless_walked = true},
    {"train.labels", DESIGNS(graded), 12, true, .on_all = true},
    {"train.long", DESIGNS(long_runs), 0, true},
    {"train.large", DESIGNS(large), 0, true},
    {"train.large", DESIGNS(large_epochs), 0, true},
};

const pb_series *pb_series_at(size_t k)
{
    return k < PB_LENGTH(all) ? &all[k] : NULL;
}

/* ---- going through one ---- */

/* Most subjects shuffle a whole epoch, however little of it the run takes. */
static double cost_of(const pb_runner *runner)
{
    const double n = (double)runner->query->S.n;
    return runner->cost + (runner->reference->shuffles ? 8 * n * n : 0);
}

static size_t runs_for(const pb_audit *a, size_t wanted, double share, double cost)
{
    const double of_many = wanted > 100 && share < SHARE_OF_THE_LEAD ? 8 : 1;
    const size_t runs = (size_t)fmin((double)wanted / of_many, share * COST_OF_A_DESIGN / cost);
    return (size_t)fmax((double)pb_at_effort(a, runs),
                        fmin((double)wanted, runs > 8 ? 8 : FEWEST_RUNS));
}

/* False if the design does not suit the problem. */
static bool try_design(pb_audit *a, const pb_series *series, const pb_design *design,
                       pb_posing posing, pb_series_result *progress)
{
    const size_t problem = (size_t)(posing.problem - a->problem);
    const double share = posing.most_cost / COST_OF_A_REQUEST;
    pb_posed posed = pb_pose(&posing, design, &a->source);
    pb_query *q = posed.query;
    if (!q)
        progress->cause = posed.cause;
    if (q && !(series->unless_walked && posed.runner->walk.count > 0)) {
        q->runs =
            runs_for(a, design->runs ? design->runs : series->runs, share, cost_of(posed.runner));
        if (posed.runner->walk.count == 1 && posed.runner->cost > COST_OF_A_DESIGN / FEWEST_RUNS)
            q->runs = 1; /* the reference draws nothing */
        q->whole_law = series->whole_law;
        pb_compare(a, posed.runner, q);
        progress->tried[problem]++;
        if (!pb_is_open(a))
            progress->failed = q, posed.query = NULL;
    }
    pb_clear_posed(&posed);
    return q;
}

/* The problems are a table of tasks by losses. A costly design goes to some diagonals of it, so
 * that it meets each task and each loss. */
static bool is_on_diagonal(const pb_audit *a, size_t problem, size_t design)
{
    size_t losses = 1;
    while (losses < a->problems && a->problem[losses].task == a->problem->task)
        losses++;
    const size_t tasks = a->problems / losses, side = tasks < losses ? tasks : losses;
    return side <= 1 || (problem / losses + problem % losses + design) % side == 0;
}

void pb_go_through(pb_audit *a, const pb_series *series, const pb_posing *model,
                   pb_series_result *progress)
{
    const pb_model *first = model->problem ? model->problem : a->problem;
    const size_t problems = model->problem ? 1 : a->problems;
    const bool has_epochs = a->asked.file || model->reference->variant.sampling == PB_EPOCHS,
               thorough = a->asked.effort == PB_THOROUGH;
    pb_posing posing = *model;
    for (size_t k = 0; k < series->designs && (series->design != large_epochs || has_epochs); k++) {
        const pb_design *design = &series->design[k];
        const bool costly = series->whole_law && !series->on_all && !thorough && !model->problem;
        bool leads = true;
        if (design->pace == PB_LAST && a->asked.effort == PB_QUICK)
            continue;
        for (size_t turn = 0; turn < problems && pb_is_open(a) && (leads || !design->once);
             turn++) {
            const size_t p = (turn + (series->whole_law ? k : 0)) % problems;
            posing.problem = first + p;
            posing.most_cost =
                COST_OF_A_REQUEST * (leads ? SHARE_OF_THE_LEAD : fmin(4 / (double)problems, 1));
            if ((leads || !costly || is_on_diagonal(a, p, k)) &&
                try_design(a, series, design, posing, progress))
                leads = thorough;
        }
    }
}

void pb_replay_run(pb_audit *a, const pb_reference *reference, bool whole_law, bool average)
{
    const json_t *twin = json_object_get(a->replayed, "twin");
    pb_query *q = pb_query_of_request(a, json_object_get(a->replayed, "request"));
    if (!q)
        return;
    q->twin = twin ? pb_query_of_request(a, twin) : NULL;
    q->average = average;
    q->runs = pb_runs_of_replay(a, whole_law ? 1000 : 1);
    q->whole_law = q->runs > 1;
    if (twin && !(q->twin && pb_dimension(&q->twin->model) == pb_dimension(&q->model)))
        pb_reject(a, "the requests to replay are no twins");
    pb_runner *runner = pb_is_open(a) ? pb_new_runner(reference, q) : NULL;
    if (runner)
        pb_walk_reference(runner);
    if (runner && runner->ending != PB_RAN)
        pb_reject(a, "the request to replay has no result: %s", runner->cause.message);
    else if (runner)
        pb_compare(a, runner, q);
    pb_free_runner(runner);
    pb_free_query(q);
}
