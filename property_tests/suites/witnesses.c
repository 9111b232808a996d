/* Searches, conjectures, certificates and case files. */
#include "property_tests/cases/generate.h"
#include "property_tests/run/witness.h"
#include "property_tests/suites/support.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/one_pair.h"
#include "theorems/registry.h"

SUITE(witnesses);

Test(witnesses, every_stored_one_replays_as_violated)
{
    const ran r =
        shell("pairbound list | awk '$3 == \"violated\" { print $1 }' | while read -r id; do\n"
              "  pairbound replay \"$TOP/fixtures/witnesses/$id.json\" | sed -n 1p\n"
              "done | cut -d ' ' -f 2 | uniq");
    cr_expect_str_eq(r.out, "violated\n");
    cr_expect(!strstr(r.err, "pairbound:"), "%s", r.err);
}

Test(witnesses, a_cold_search_finds_the_edge)
{
    skip_in_slow_build();
    expect_close(number_at(shell("pairbound search lei.e1 --cold --effort quick --json").json,
                           "claims.0.tightness"),
                 1, 0.01);
    const ran r = shell("pairbound search lei.thm6.step --cold --effort quick --bound rhs");
    expect_status(r, 0);
    expect_text(r.out, "witnesses/lei.thm6.step.tightest.json");
}

Test(witnesses, a_false_bound_gets_a_small_certified_witness_that_replays)
{
    static const char *const searches[] = {"lei.b1 --bound 0.999*rhs",
                                           "lei.e1 --bound 0.9*rhs --cold",
                                           "lei.thm3.step --bound 0.9*rhs --line hit",
                                           "lei.b1 --bound 0.5*rhs --task metric --loss sigmoid",
                                           "lei.b1 --bound 0.5*rhs --task auc --loss huber",
                                           "lei.b1 --bound 0.5*rhs --task auc --loss squared_hinge",
                                           "lei.h2.step --bound 0.9*rhs",
                                           "lei.h7.sharp --bound 0.9*rhs",
                                           "lei.h5.printed --cold",
                                           "lei.h9.step.printed",
                                           "lei.c4.printed --cold"};
    for (size_t k = 0; k < PB_LENGTH(searches); k++) {
        const ran r = shell("set -f; pairbound search %s --effort quick --json", searches[k]);
        expect_status(r, strstr(searches[k], "--bound") != NULL);
        cr_expect(json_is_true(at(r.json, "claims.0.counterexample.certified")), "%s", searches[k]);
        cr_expect(strlen(read_file(text_at(r.json, "claims.0.witness"))) < 600, "%s", searches[k]);
        const ran again = shell("pairbound replay %s --json", text_at(r.json, "claims.0.witness"));
        expect_status(again, 1);
        cr_expect(number_at(again.json, "lhs") == number_at(r.json, "claims.0.counterexample.lhs"));
    }
}

Test(witnesses, a_sampled_violation_replays_on_its_own_draws)
{
    const ran r =
        shell("pairbound verify lei.thm6.exp --effort quick --bound '(t < 500)*rhs + 0.3*rhs'");
    expect_status(r, 1);
    expect_text(r.out, "method   sampled");
    expect_text(r.out, "pairbound replay pairbound-out/witnesses/lei.thm6.exp.json");
    expect_text(read_file("pairbound-out/junit.xml"), "<failure");
    expect_status(shell("pairbound replay pairbound-out/witnesses/lei.thm6.exp.json"), 1);
    expect_refusal(shell("sed 's/\"key\"/\"lost\"/' pairbound-out/witnesses/lei.thm6.exp.json | "
                         "pairbound replay -"),
                   "\"draws\" is damaged");
}

/* The squared loss attains Lemma B.1, so any excess that the code shows there is the code's own. */
static pb_verdict verdict_in_arb(const pb_claim *claim, double factor)
{
    pb_subject subject = pb_doubled_gradient;
    pb_attempt attempt = {0};
    pb_question q;
    pb_error error;
    subject.factor = factor;
    cr_assert(pb_question_init(&q, claim, &(pb_control){.subject = &subject}, &error) == PB_OK);
    cr_assert(pb_instance_case(&attempt.c, claim->instances[0], claim->measure->fields, &error) ==
              PB_OK);
    pb_evaluate(&attempt.outcome, &q, &attempt.c, &attempt.budget);
    cr_assert(attempt.outcome.verdict == PB_VIOLATED);
    pb_recheck(&attempt, &q);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
    return attempt.outcome.verdict;
}

Test(witnesses, a_case_that_arb_clears_is_no_violation)
{
    const pb_instance equality = {"", pb_unit_pair, .loss = "squared", .with = {{"w", -1}}};
    const pb_claim in_c = {.id = "b1",
                           .measure = &pb_measure_loss,
                           .lines = {{.lhs = "grad^2", .rhs = "2*L*f"}},
                           .instances = {&equality}};
    cr_expect(verdict_in_arb(&in_c, 1 + 1e-11) == PB_INCONCLUSIVE);
    cr_expect(verdict_in_arb(&in_c, 2) == PB_ERROR);

    /* A text is read again in balls. Against code other than the core's, a large excess stands. */
    const pb_claim *in_text = pb_claim_named("lei.b1");
    cr_expect(verdict_in_arb(in_text, 1 + 1e-11) == PB_HOLDS);
    cr_expect(verdict_in_arb(in_text, 2) == PB_VIOLATED);
}

static const char theorem_3[] = "{\"format\": 1, \"claim\": \"lei.thm3\", \"case\": {\"task\": "
                                "\"auc\", \"loss\": \"logistic\", \"n\": 3, \"t\": 2, "
                                "\"eta\": [1.0, 0.5], \"population\": [{\"x\": [1.0], \"y\": 1, "
                                "\"prob\": 0.25}, {\"x\": [-1.0], \"y\": -1, \"prob\": 0.75}]}}";

static ran replay_changed(const char *change)
{
    write_file("case", theorem_3);
    return shell("sed '%s' case | pairbound replay - --json", change);
}

Test(witnesses, replay_is_exact_and_names_a_failed_hypothesis)
{
    const ran r = replay_changed("");
    cr_expect_str_eq(text_at(r.json, "method"), "exact");
    expect_close(number_at(r.json, "lhs"), 0.141866828474987, 1e-12);
    expect_close(number_at(r.json, "rhs"), 5.19621618075635, 1e-12);
    expect_text(text_at(replay_changed("s/logistic/hinge/").json, "reason"), "'smooth' fails");
    expect_text(shell("sed s/logistic/sigmoid/ case | pairbound replay -").out, "'convex' fails");
    expect_status(replay_changed("s/\"case\"/\"bound\": \"sqrt(-1)\", &/"), 3);
}

Test(witnesses, a_bad_case_file_is_refused_with_its_cause)
{
    static const char *const bad[][2] = {
        {"s/}}$//", "not valid JSON"},
        {"s/\"format\": 1/\"format\": 2/", "\"format\": 1"},
        {"s/thm3/thm0/", "lei.thm0"},
        {"s/\"n\"/\"rows\"/", "'rows' is not a key"},
        {"s/\"n\": 3/\"n\": 1/", "n: "},
        {"s/\"n\": 3/\"n\": 2.5/", "n: "},
        {"s/\"n\": 3/\"n\": \"3\"/", "must be a number"},
        {"s/\"n\": 3, //", "n"},
        {"s/0.75/0.5/", "population"},
        {"s/-1.0/-1, 2/", "point 1"},
        {"s/\"y\": 1/\"y\": 2/", "population"},
        {"s/0.5]/0.5, 1]/", "eta"},
        {"s/0.5]/-1]/", "positive"},
        {"s/0.5]/null]/", "list of numbers"},
        {"s/logistic/cubic/", "hinge"},
        {"s/\"logistic\"/3/", "word"},
        {"s/\"case\"/\"bound\": 3, &/", "text"},
        {"s/\"t\": 2, \"eta\": [^]]*]/\"t\": 90000000, \"eta\": 1/", "limit"},
    };
    for (size_t k = 0; k < PB_LENGTH(bad); k++)
        expect_refusal(replay_changed(bad[k][0]), bad[k][1]);
    expect_refusal(shell("pairbound replay /dev/zero"), "not text");
    expect_refusal(shell("pairbound replay <(yes \"$(printf %%999s)\")"), "limit of 64 MiB");
}
