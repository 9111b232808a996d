/* Walks every path of a trial when they are few enough, and samples otherwise. */
#include <float.h>
#include <math.h>

#include "property_tests/engine/evaluation.h"

#define OVERHEAD 60 /* of one run */

#define FEWEST_RUNS 16
#define USUAL_RUNS 2e4 /* at most, unless an instance or a later look asks for more */
#define MOST_RUNS 8e6

static double fewest_runs(const pb_budget *budget)
{
    return budget->fewest ? (double)budget->fewest : FEWEST_RUNS;
}

static size_t path_limit(const pb_budget *budget, double cost)
{
    return budget->sampled ? 0
                           : (size_t)fmin(fmax(fmax((double)budget->paths, fewest_runs(budget)),
                                               budget->work / (cost + OVERHEAD)),
                                          fmin(MOST_RUNS, 3 * PB_MAX_WORK / (cost + OVERHEAD)));
}

static size_t sample_size(const pb_budget *budget, double cost)
{
    const double fitting =
        fmin(fmax(budget->work / (cost + OVERHEAD), fewest_runs(budget)), USUAL_RUNS);
    return (size_t)fmin((budget->trials ? (double)budget->trials : floor(fitting)) *
                            pow(4, budget->look),
                        MOST_RUNS);
}

size_t pb_most_runs(const pb_evaluation *state, double cost)
{
    const size_t paths = path_limit(state->budget, cost),
                 samples = sample_size(state->budget, cost);
    return paths > samples ? paths : samples;
}

/* The first path foretells the size of the tree. If it misleads, the walk stops at the limit. */
static pb_passed walk_paths(const pb_pass *pass, size_t limit)
{
    pb_walk walk = {0};
    pb_passed passed = {0};
    size_t deepest = 0;
    while (!passed.exact && passed.runs < limit) {
        pb_source source = pb_source_walking(&walk);
        pass->run(pass->context, &source);
        if (walk.broken || (passed.runs++ == 0 && walk.paths > (double)limit))
            return passed;
        pass->record(pass->context, pb_walk_probability(&walk));
        deepest = walk.depth > deepest ? walk.depth : deepest;
        passed.exact = !pb_walk_next(&walk);
    }
    passed.rounding = (double)(deepest + 4) * (2 * DBL_EPSILON + walk.rounding);
    return passed;
}

pb_passed pb_run_pass(pb_evaluation *state, const pb_pass *pass)
{
    const pb_budget *budget = state->budget;
    pb_afford(state, fewest_runs(budget) * pass->cost);
    const uint64_t key = pb_subkey(budget->key, "", state->passes++ * PB_LOOKS + budget->look);
    pb_outcome *outcome = state->outcome;
    pb_passed passed = walk_paths(pass, path_limit(budget, pass->cost));
    outcome->work += (double)passed.runs * (pass->cost + OVERHEAD);
    if (!passed.exact) {
        pb_afford(state, (double)sample_size(budget, pass->cost) * pass->cost);
        pass->reset(pass->context);
        passed = (pb_passed){.runs = sample_size(budget, pass->cost), .rounding = 8 * DBL_EPSILON};
        passed.hoped = fmin(MOST_RUNS / 2, pb_patience_of(budget) / 4 / (pass->cost + OVERHEAD));
        for (size_t trial = 0; trial < passed.runs; trial++) {
            pb_source source = pb_source_sampling(key, trial);
            pass->run(pass->context, &source);
            pass->record(pass->context, 1);
        }
        outcome->work += (double)passed.runs * (pass->cost + OVERHEAD);
        outcome->sampled = true;
    }
    outcome->runs = passed.runs > outcome->runs ? passed.runs : outcome->runs;
    return passed;
}
