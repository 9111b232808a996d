/* The measures that plugins in C build on, against the texts that state the same claims. */
#include "property_tests/cases/generate.h"
#include "property_tests/engine/evaluate.h"
#include "property_tests/suites/support.h"
#include "theorems/instances/small.h"
#include "theorems/measure/one_pair.h"
#include "theorems/measure/stability.h"
#include "theorems/measure/twins.h"
#include "theorems/registry.h"

SUITE(measures_in_c);

static pb_outcome outcome_on(const pb_claim *claim, const pb_instance *instance)
{
    pb_question q;
    pb_case c = {0};
    pb_outcome outcome;
    pb_error error;
    cr_assert(pb_question_init(&q, claim, NULL, &error) == PB_OK, "%s", error.message);
    cr_assert(pb_instance_case(&c, instance, claim->measure->fields, &error) == PB_OK, "%s",
              error.message);
    pb_evaluate(&outcome, &q, &c, &(pb_budget){1, 1e-12, .work = 1e8});
    pb_case_clear(&c);
    pb_question_clear(&q);
    cr_assert(outcome.verdict == PB_HOLDS, "%s: %s", claim->id, outcome.reason);
    return outcome;
}

/* The instance is small enough to be walked, so both give exact values. */
static void expect_sides_of_the_text(const pb_claim *in_c, const pb_instance *instance)
{
    const pb_outcome got = outcome_on(in_c, instance),
                     wanted = outcome_on(pb_claim_named(in_c->id), instance);
    cr_expect(wanted.line->lhs > 0);
    expect_close(got.line->lhs, wanted.line->lhs, 1e-12);
    expect_close(got.line->rhs, wanted.line->rhs, 1e-12);
}

Test(measures_in_c, one_step_from_two_starts)
{
    const pb_claim claim = {
        .id = "lei.e1", .measure = &pb_measure_step, .lines = {{.lhs = "r_next", .rhs = "r"}}};
    expect_sides_of_the_text(&claim, &(pb_instance){"", pb_unit_pair, .loss = "logistic",
                                                    .with = {{"w", -1}, {"w2", 0.5}, {"eta", 1}}});
}

Test(measures_in_c, each_step_of_twin_runs)
{
    const pb_claim claim = {
        .id = "lei.thm3.step",
        .measure = &pb_measure_twin_steps,
        .lines = {{"hit", "r_next - r", "2*eta_t*sqrt(L*(f + f2))", .when = "hit"}}};
    expect_sides_of_the_text(&claim, &(pb_instance){"", pb_flip, .loss = "logistic",
                                                    .with = {{"n", 3}, {"t", 2}, {"eta", 0.25}}});
}

Test(measures_in_c, the_mean_distance_of_twin_runs)
{
    const pb_claim claim = {.id = "lei.thm6.exp",
                            .kind = PB_EXPECTATION,
                            .measure = &pb_measure_twin_runs,
                            .lines = {{.lhs = "mean_r2", .rhs = "4*G^2*e*t*(1 + 4*t/n^2)*eta^2"}}};
    expect_sides_of_the_text(&claim, &(pb_instance){"", pb_flip, .loss = "hinge",
                                                    .with = {{"n", 3}, {"t", 3}, {"eta", 0.1}}});
}

/* Each of the two steps is a hit with probability 2/3, and a hit parts the runs by 2 eta. So the
 * distance is 4 eta with probability 4/9, and its median is 2 eta. */
Test(measures_in_c, a_quantile_of_the_distance_of_twin_runs)
{
    const pb_claim claim = {.id = "median",
                            .kind = PB_TAIL,
                            .measure = &pb_measure_twin_tails,
                            .lines = {{.lhs = "r2", .rhs = "1"}}};
    const pb_instance flip = {"", pb_flip, .loss = "hinge",
                              .with = {{"n", 3}, {"t", 2}, {"eta", 0.1}, {"delta", 0.5}}};
    const pb_outcome outcome = outcome_on(&claim, &flip);
    expect_close(outcome.line->lhs, 0.2 * 0.2, 1e-12);
}

Test(measures_in_c, stability_on_average)
{
    const pb_claim claim = {.id = "lei.thm3",
                            .kind = PB_EXPECTATION,
                            .measure = &pb_measure_stability,
                            .lines = {{.lhs = "a_next", .rhs = "16*e*L*(1 + 2*t/n)/n*sum_eta2_F"}}};
    expect_sides_of_the_text(&claim, &(pb_instance){"", pb_two, .loss = "logistic",
                                                    .with = {{"n", 3}, {"t", 2}, {"eta", 0.5}}});
}
