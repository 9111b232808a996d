/* What a claim's cases add up to, on small claims about one coin, whose truth is known. */
#include <stdatomic.h>

#include "property_tests/report/record.h"
#include "property_tests/run/verify.h"
#include "property_tests/suites/support.h"
#include "theorems/quantities/constants.h"

SUITE(findings);

/* The quantities that are not measured. */
static struct {
    double kappa, heads, rounding;
} given = {1, 1, 0};

static void toss(void *context, pb_source *source, pb_interval *out)
{
    (void)context;
    out[0] = pb_about(pb_coin(source, 0.25) ? given.heads : 0, given.rounding);
}

/* It leaves the hypotheses to the engine. */
static void measure(pb_lab *lab)
{
    pb_put_exact(lab, "kappa", given.kappa);
    pb_estimate(lab, &(pb_trial){toss, NULL, 30, {pb_mean_of("x", 0, 1)}});
}

static const pb_measure coin = {
    .name = "coin", .quantities = {{"kappa", PB_KAPPA}, {"x", "1/4"}}, .run = measure};
static const pb_instance walked = {.name = "walked"};

static void keep(void *context, size_t k, const pb_finding *finding)
{
    (void)k;
    *(json_t **)context = pb_finding_to_json(finding);
}

/* The claim is about the coin, unless it names a measure. It lasts until the next call. */
static const json_t *finding_on(pb_claim claim)
{
    static json_t *finding;
    pb_error error;
    claim.id = claim.id ? claim.id : "coin";
    claim.measure = claim.measure ? claim.measure : &coin;
    claim.instances[0] = claim.instances[0] ? claim.instances[0] : &walked;
    json_decref(finding);
    cr_assert(pb_verify(&(const pb_claim *){&claim}, 1, &(pb_plan){PB_VERIFY, 1, PB_QUICK},
                        (pb_listener){keep, (void *)&finding}, &error) == PB_OK);
    return finding;
}

static void expect_verdict(pb_claim claim, const char *verdict, bool ok)
{
    const json_t *finding = finding_on(claim);
    cr_expect_str_eq(text_at(finding, "verdict"), verdict, "%s", claim.lines->rhs);
    cr_expect(json_is_true(at(finding, "ok")) == ok, "%s", claim.lines->rhs);
}

#define LINE(...) .lines = {{.lhs = "x", __VA_ARGS__}}

Test(findings, a_walk_weighs_each_path_and_an_identity_has_two_sides)
{
    expect_verdict((pb_claim){LINE("1/4", .identity = true)}, "holds", true);
    expect_verdict((pb_claim){LINE("1/3", .identity = true)}, "violated", false);
}

Test(findings, no_allowance_for_rounding_forgives_a_gross_excess)
{
    given.rounding = 1;
    expect_verdict((pb_claim){LINE("1/5")}, "inconclusive", false);
}

Test(findings, degenerate_cases_alone_decide_nothing_but_a_violation)
{
    expect_verdict((pb_claim){LINE("1", .degenerate = "x > 0")}, "inapplicable", false);
    expect_close(number_at(finding_on((pb_claim){LINE("1/8", .degenerate = "x > 0")}), "tightness"),
                 2, 1e-9);
    expect_verdict((pb_claim){LINE("1/8", .degenerate = "x > 0")}, "violated", false);
    expect_verdict((pb_claim){LINE("1", .trivial = "1")}, "inapplicable", false);
    given.kappa = 0;
    expect_verdict((pb_claim){LINE("1")}, "inapplicable", false);
}

/* With t = 1 the average is w_1 = 0. The claim does not say so, and the engine must see it. */
Test(findings, a_line_that_no_update_reaches_has_no_ratio)
{
    write_file("c.claim", "claim c:\n"
                          "    given loss: pairwise, S: sample, eta: positive\n"
                          "    check E(risk(train(S, 1, eta).average, S)) <= 1e9\n");
    const json_t *finding =
        at(shell("pairbound verify c.claim --effort quick --json").json, "claims.0");
    cr_expect(number_at(finding, "cases") > 0 && !(number_at(finding, "tightness") > 0));
}

Test(findings, nan_is_an_error_in_a_side_a_hypothesis_or_a_run)
{
    expect_verdict((pb_claim){LINE("1 + sqrt(-kappa)")}, "error", false);
    expect_verdict((pb_claim){LINE("1"), .hypotheses = {{"h", "sqrt(-kappa) > 0"}}}, "error",
                   false);
    given.heads = NAN;
    expect_text(text_at(finding_on((pb_claim){LINE("1")}), "reason"), "a run gave NaN");
}

Test(findings, a_named_instance_must_meet_the_hypotheses)
{
    expect_verdict((pb_claim){LINE("1"), .hypotheses = {{"h", "kappa > 1"}}}, "error", false);
}

Test(findings, a_missed_control_fails_the_claim)
{
    expect_verdict((pb_claim){LINE("1"), .controls = {{"", &walked, .rhs = "1/5"}}}, "holds", true);
    expect_verdict((pb_claim){LINE("1"), .controls = {{"", &walked, .rhs = "1/3"}}}, "holds",
                   false);
}

Test(findings, a_statement_that_is_known_to_be_false_must_be_refuted)
{
    expect_verdict((pb_claim){LINE("1/5"), .erratum = "false"}, "violated", true);
    expect_verdict((pb_claim){LINE("1/3"), .erratum = "false"}, "holds", false);
}

/* ---- tightness ---- */

/* It is 1/2 on the first stream that it meets, and 1/4 on every other. */
static void lucky_toss(void *context, pb_source *source, pb_interval *out)
{
    static _Atomic uint64_t first;
    (void)context;
    uint64_t none = 0;
    pb_uniform(source); /* so that it is sampled */
    if (!source->walk)
        atomic_compare_exchange_strong(&first, &none, source->key);
    out[0] = pb_about(!source->walk && source->key == first ? 0.5 : 0.25, 0);
}

static void measure_luck(pb_lab *lab)
{
    pb_estimate(lab, &(pb_trial){lucky_toss, NULL, 30, {pb_mean_of("x", 0, 1)}});
}

/* The key changes nothing, but with a key a claim gets random cases. */
Test(findings, the_best_of_the_drawn_cases_is_estimated_afresh)
{
    const pb_measure luck = {.name = "luck",
                             .fields = {PB_SIZED_FIELD(PB_COUNT, "k", "", 1, 2, 0)},
                             .quantities = {{"x"}},
                             .run = measure_luck};
    const pb_instance skipped = {"", .effort = PB_THOROUGH};
    const json_t *finding =
        finding_on((pb_claim){.measure = &luck, LINE("1"), .instances = {&skipped}});
    expect_close(number_at(finding, "tightness"), 0.25, 1e-9);
}
