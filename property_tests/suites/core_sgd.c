/* Runs of SGD that are short enough to do by hand. */
#include "core/solver/sgd.h"
#include "property_tests/suites/support.h"

SUITE(core_sgd);

/* Both ordered pairs cost (1 - w)^2, so a step of 1/4 halves the distance to 1. */
static pb_sgd halving(size_t updates)
{
    static const double x[] = {1, 0};
    static const pb_point z[] = {{&x[0], .count = 1, .y = 1}, {&x[1], .count = 1, .y = -1}};
    return (pb_sgd){{pb_task_named("ranking"), pb_surrogate_named("squared"), .d = 1},
                    {z, 2, 1},
                    {.eta = 0.25},
                    updates};
}

typedef struct {
    double last, by_step, by_index;
    bool finished;
} result;

static result run(const pb_sgd *sgd)
{
    pb_source source = pb_source_sampling(1, 0);
    result r = {NAN, NAN, NAN};
    r.finished = pb_sgd_run(&(pb_iterates){&r.last, &r.by_step, &r.by_index}, sgd, &source);
    return r;
}

static void expect_run(const pb_sgd *sgd, double last, double by_step, double by_index)
{
    const result r = run(sgd);
    cr_expect(r.finished);
    expect_close(r.last, last, 1e-15);
    expect_close(r.by_step, by_step, 1e-15);
    expect_close(r.by_index, by_index, 1e-15);
}

Test(core_sgd, each_schedule_has_its_formula)
{
    const double list[] = {5, 6, 7, 8, 9}, wanted[] = {3, 1.5, 1.2, 0.54, 24};
    for (pb_decay decay = 0; decay <= PB_STEPS_LISTED; decay++)
        expect_close(pb_step_size(&(pb_schedule){decay, 3, list}, 4), wanted[decay], 1e-15);
    cr_expect_str_eq(pb_decay_names[PB_STEPS_PL], "pl");
    cr_expect_null(pb_decay_names[PB_STEPS_LISTED]);
}

Test(core_sgd, a_walk_meets_each_ordered_pair_once)
{
    double probability[3][3] = {0};
    pb_walk walk = {0};
    do {
        pb_source source = pb_source_walking(&walk);
        const pb_pair pair = pb_draw_pair(&source, &(pb_sample){.n = 3});
        probability[pair.i][pair.j] += pb_walk_probability(&walk);
    } while (pb_walk_next(&walk));
    for (size_t k = 0; k < 9; k++)
        expect_close(probability[k / 3][k % 3], k / 3 == k % 3 ? 0 : 1.0 / 6, 1e-15);
}

Test(core_sgd, the_averages_take_the_start_and_omit_the_last_iterate)
{
    const pb_sgd sgd = halving(3); /* 0, 1/2, 3/4, 7/8 */
    expect_run(&sgd, 0.875, 1.25 / 3, 3.25 / 6);
}

Test(core_sgd, without_updates_everything_is_the_start)
{
    pb_sgd sgd = halving(0);
    sgd.start = (const double[]){3};
    expect_run(&sgd, 3, 3, 3);
}

Test(core_sgd, the_averages_may_be_left_out)
{
    const pb_sgd sgd = halving(2);
    pb_source source = pb_source_sampling(1, 0);
    double w = NAN;
    pb_sgd_run(&(pb_iterates){.last = &w}, &sgd, &source);
    cr_expect(w == 0.75);
}

static void note(void *context, size_t t, const double *w, pb_pair pair)
{
    double(*seen)[2] = context;
    seen[t - 1][0] = w[0];
    seen[t - 1][1] = (double)pair.i;
}

Test(core_sgd, listed_pairs_are_taken_in_order_and_observed_before_the_update)
{
    double seen[3][2] = {0};
    pb_sgd sgd = halving(3);
    sgd.model.task = pb_task_named("auc"); /* so that the pair (1, 0) is idle */
    sgd.pairs = (const pb_pair[]){{0, 1}, {1, 0}, {0, 1}};
    sgd.observe = note;
    sgd.context = seen;
    cr_expect(run(&sgd).last == 0.75);
    cr_expect(seen[0][0] == 0 && seen[1][0] == 0.5 && seen[2][0] == 0.5);
    cr_expect(seen[0][1] == 0 && seen[1][1] == 1 && seen[2][1] == 0);
}

Test(core_sgd, the_start_and_every_step_are_projected)
{
    pb_sgd sgd = halving(3);
    sgd.start = (const double[]){-9};
    sgd.within = &(pb_set){pb_shape_named("l2"), 1, {.W = 0.5}}; /* -1/2, 1/4, 1/2, 1/2 */
    expect_run(&sgd, 0.5, 0.25 / 3, 1.5 / 6);
}

Test(core_sgd, a_run_that_overflows_its_projection_says_so)
{
    pb_sgd sgd = halving(1000);
    sgd.schedule.eta = 10;
    sgd.within = &(pb_set){pb_shape_named("whole"), 1, {.W = 1}};
    const result r = run(&sgd);
    cr_expect(!r.finished);
    cr_expect(isfinite(r.last), "the run ends at the first failure");
}
