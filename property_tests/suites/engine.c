/* The engine's own promises, on small claims whose truth is known. */
#include "property_tests/cases/generate.h"
#include "property_tests/engine/limits.h"
#include "property_tests/run/verify.h"
#include "property_tests/run/witness.h"
#include "property_tests/suites/support.h"
#include "theorems/instances/small.h"
#include "theorems/measure/one_pair.h"
#include "theorems/registry.h"

SUITE(engine);

/* The mean of `draw` is x, and it is said to lie within [low, high]. */
static struct {
    double (*draw)(pb_source *source);
    double low, high;
} variable;

static void run(void *context, pb_source *source, pb_interval *out)
{
    (void)context;
    out[0] = out[1] = pb_about(variable.draw(source), 0);
}

static void measure(pb_lab *lab)
{
    pb_estimate(lab, &(pb_trial){run,
                                 NULL,
                                 30,
                                 {pb_mean_of("x", variable.low, variable.high),
                                  pb_mean_of("y", variable.low, variable.high)}});
}

static const pb_measure means = {.name = "means", .quantities = {{"x"}, {"y"}}, .run = measure};
static const pb_instance sampled = {"sampled", .trials = 200, .sampled = true};
static const pb_claim at_most_1 = {.id = "mean",
                                   .measure = &means,
                                   .lines = {{"x", "x", "1"}, {"y", "y", "1"}},
                                   .instances = {&sampled}};

static pb_attempt decide(double (*draw)(pb_source *), double low, double high, pb_question *q)
{
    pb_attempt attempt = {.budget = {7, 1e-6, .trials = 200, .sampled = true}};
    pb_error error;
    variable.draw = draw, variable.low = low, variable.high = high;
    cr_assert(pb_question_init(q, &at_most_1, NULL, &error) == PB_OK);
    pb_decide(&attempt.outcome, q, &attempt.c, &attempt.budget, false);
    return attempt;
}

static pb_attempt decided(double (*draw)(pb_source *), double low, double high)
{
    pb_question q;
    const pb_attempt attempt = decide(draw, low, high, &q);
    pb_question_clear(&q);
    return attempt;
}

static void keep(void *context, size_t k, const pb_finding *finding)
{
    (void)k;
    *(pb_finding *)context = *finding;
}

static pb_finding verified(const pb_claim *claim)
{
    pb_finding finding = {0};
    pb_error error;
    cr_assert(pb_verify(&claim, 1, &(pb_plan){PB_VERIFY, 1, PB_QUICK},
                        (pb_listener){keep, &finding}, &error) == PB_OK);
    return finding;
}

static double two(pb_source *source)
{
    (void)source;
    return 2;
}

/* ---- the false-alarm budget ---- */

Test(engine, the_attempts_on_a_claim_share_its_level)
{
    const pb_plan plan = {PB_VERIFY, 1, PB_QUICK};
    pb_question q;
    pb_error error;
    double total = 0;
    cr_assert(pb_question_init(&q, pb_claim_named("lei.h1"), NULL, &error) == PB_OK);
    for (size_t k = 0; k < pb_agenda_for(&q, &plan).total; k++) {
        pb_attempt attempt;
        pb_make_attempt(&attempt, &q, &plan, k);
        total += 2 * attempt.budget.level; /* each may be decided twice */
        pb_case_clear(&attempt.c);
    }
    cr_expect(total > 0 && total <= 1e-6 / 1024 * (1 + 1e-12), "%g", total);
    pb_question_clear(&q);
}

/* Over five looks, both ends, and the k-th interval with a share of 1/(k (k + 1)). */
Test(engine, the_looks_and_limits_of_a_case_share_its_level)
{
    const pb_attempt attempt = decided(two, 0, 2);
    for (size_t k = 1; k <= 2; k++)
        expect_close(
            attempt.outcome.line[k - 1].lhs_range.lo,
            pb_mean_lower((pb_moments){200, 2, 0}, 0, 1e-6 / 5 / 2 / (double)(k * (k + 1))), 1e-12);
}

static size_t heads(void *context, pb_source *source)
{
    (void)context, (void)source;
    return 0;
}

static void measure_law(pb_lab *lab)
{
    pb_compare_law(lab, &(pb_law){"tv", heads, NULL, 30, (const double[]){0.5, 0.5}, 2});
}

/* Over both sides of two outcomes and of the rest. After n heads in n, the limit is level^(1/n). */
Test(engine, the_outcomes_of_a_law_share_its_level)
{
    const pb_measure law = {.name = "law", .quantities = {{"tv"}}, .run = measure_law};
    const pb_claim fair = {.id = "law", .measure = &law, .lines = {{.lhs = "tv", .rhs = "0"}}};
    pb_attempt attempt = {.budget = {7, 1e-6, .trials = 200, .sampled = true}};
    pb_question q;
    pb_error error;
    cr_assert(pb_question_init(&q, &fair, NULL, &error) == PB_OK);
    pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
    expect_close(attempt.outcome.line->lhs_range.lo, pow(1e-6 / 4 / 6, 1.0 / 200) - 0.5, 1e-9);
    pb_question_clear(&q);
}

/* It is 2 on the first stream that it meets, and 0 on every other. */
static double lucky_once(pb_source *source)
{
    static uint64_t first;
    first = first ? first : source->key;
    return source->key == first ? 2 : 0;
}

Test(engine, an_alarm_must_recur_on_fresh_draws)
{
    pb_question q;
    pb_attempt attempt = decide(lucky_once, 0, 2, &q);
    cr_assert(attempt.outcome.verdict == PB_VIOLATED);
    pb_make_witness(&attempt, &q, 1e6);
    cr_expect(attempt.outcome.verdict == PB_HOLDS);
    pb_question_clear(&q);
}

static double mostly_two(pb_source *source)
{
    return pb_coin(source, 0.1) ? -3 : 2;
}

Test(engine, a_range_that_a_run_leaves_is_dropped)
{
    const pb_attempt low = decided(mostly_two, 1.4, 2), high = decided(mostly_two, -3, 1.6);
    cr_expect(low.outcome.verdict == PB_INCONCLUSIVE && isinf(low.outcome.line->lhs_range.lo));
    cr_expect(isinf(high.outcome.line->lhs_range.hi));
}

/* ---- suspects ---- */

static double near_1_2(pb_source *source)
{
    return 1 + 0.4 * pb_uniform(source);
}

static double about_1(pb_source *source)
{
    return 2 * pb_uniform(source);
}

Test(engine, a_suspect_case_is_sampled_until_it_is_decided)
{
    const pb_attempt attempt = decided(near_1_2, -50, 2);
    cr_expect(attempt.outcome.verdict == PB_VIOLATED && attempt.budget.look > 0);
}

Test(engine, a_suspect_that_cannot_be_decided_is_no_pass_and_no_alarm)
{
    variable.draw = near_1_2, variable.low = -INFINITY, variable.high = 2;
    const pb_finding finding = verified(&at_most_1);
    cr_expect(finding.verdict == PB_INCONCLUSIVE && !finding.ok);
    expect_text(finding.reason.message, "a suspect case");
    expect_text(finding.reason.message, "E(X, low, high)");
    cr_expect(!decided(about_1, 0, 2).outcome.line->clearly_over, "a tie is not suspect");
}

/* It is 2 on the first stream that it meets. On every other it leaves its range. */
static double lucky_then_suspect(pb_source *source)
{
    return lucky_once(source) == 2 ? 2 : 1.5;
}

Test(engine, an_alarm_that_does_not_recur_may_leave_a_suspect)
{
    variable.draw = lucky_then_suspect, variable.low = 1.9, variable.high = 2;
    expect_text(verified(&at_most_1).reason.message, "a suspect case");
}

/* Its mean is 1/2, and a standard error of 200 runs is about as large. */
static double noise(pb_source *source)
{
    return 0.5 + 7 * pb_sign(source);
}

Test(engine, noise_gives_no_tightness)
{
    pb_question q;
    pb_attempt attempt = decide(noise, -7, 8, &q);
    double largest = 0;
    for (attempt.budget.key = 0; attempt.budget.key < 100; attempt.budget.key++) {
        attempt.budget.look = 0;
        pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
        largest = fmax(largest, attempt.outcome.line->ratio);
    }
    cr_expect(largest <= 0.5, "%g", largest);
    pb_question_clear(&q);
}

/* The two common atoms are close together. Nearly all of the right side comes from the third. */
static void rare_and_far(pb_case *c)
{
    pb_case_add_1d(c, "population", 1e-12, 1, 0.5);
    pb_case_add_1d(c, "population", 0, 0, 0.5 - 1e-9);
    pb_case_add_1d(c, "population", 1, 2, 1e-9);
}

Test(engine, an_atom_too_rare_to_be_drawn_makes_no_suspect)
{
    const pb_instance rare = {"", rare_and_far, "ranking", "squared", .with = {{"n", 4}, {"R", 1}}};
    const pb_claim *claim = pb_claim_named("lei.h2.sym");
    pb_attempt attempt = {.budget = {7, 1e-6, .trials = 200, .sampled = true}};
    pb_question q;
    pb_error error;
    cr_assert(pb_question_init(&q, claim, NULL, &error) == PB_OK);
    cr_assert(pb_instance_case(&attempt.c, &rare, claim->measure->fields, &error) == PB_OK);
    pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
    cr_expect(attempt.outcome.line->lhs > attempt.outcome.line->rhs);
    cr_expect(!attempt.outcome.line->suspect && !attempt.outcome.line->clearly_over);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
}

static double about_a_half(pb_source *source)
{
    return pb_uniform(source);
}

static double never_seen(pb_source *source)
{
    return 1e12 * pb_coin(source, 1e-9);
}

Test(engine, a_useless_range_gives_way_to_a_labelled_normal_limit)
{
    const pb_attempt wide = decided(about_a_half, 0, 1e9), narrow = decided(about_a_half, 0, 1);
    cr_expect(wide.outcome.verdict == PB_HOLDS && wide.outcome.line->normal);
    cr_expect(narrow.outcome.verdict == PB_HOLDS && !narrow.outcome.line->normal);
    cr_expect(decided(never_seen, 0, 1e12).outcome.verdict == PB_INCONCLUSIVE);
}

/* ---- rounding ---- */

static pb_verdict verdict_on_self_bounding(const char *rhs)
{
    const pb_instance equality = {"", pb_unit_pair, .loss = "squared", .with = {{"w", -1}}};
    const pb_claim claim = {
        .id = "b1", .measure = &pb_measure_loss, .lines = {{.lhs = "grad^2", .rhs = rhs}}};
    pb_attempt attempt = {0};
    pb_question q;
    pb_error error;
    cr_assert(pb_question_init(&q, &claim, NULL, &error) == PB_OK);
    cr_assert(pb_instance_case(&attempt.c, &equality, claim.measure->fields, &error) == PB_OK);
    pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
    return attempt.outcome.verdict;
}

Test(engine, rounding_is_forgiven_and_little_more)
{
    cr_expect(verdict_on_self_bounding("2*L*f*(1 - 1e-15)") == PB_HOLDS);
    cr_expect(verdict_on_self_bounding("2*L*f*(1 - 2e-13)") == PB_VIOLATED);
}

/* ---- the order of a sample ---- */

static void cyclic_run(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                       pb_source *source)
{
    const pb_pair pairs[] = {{0, 1}, {1, 2}};
    pb_sgd cyclic = *sgd;
    (void)subject;
    cyclic.pairs = pairs;
    pb_sgd_run(out, &cyclic, source);
}

/* Theorem 1(a) is an identity for every algorithm. */
Test(engine, a_subject_that_reads_rows_in_order_gets_every_order)
{
    const pb_claim *claim = pb_claim_named("lei.thm1a");
    const pb_subject cyclic = {.train = cyclic_run};
    pb_attempt attempt = {.budget = {.paths = 100000}};
    pb_question q;
    pb_error error;
    cr_assert(pb_question_init(&q, claim, &(pb_control){.subject = &cyclic}, &error) == PB_OK);
    cr_assert(pb_instance_case(&attempt.c, claim->instances[0], claim->measure->fields, &error) ==
              PB_OK);
    pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
    cr_expect(attempt.outcome.verdict == PB_HOLDS && !attempt.outcome.sampled);
    cr_expect(attempt.outcome.line->lhs > 0);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
}
