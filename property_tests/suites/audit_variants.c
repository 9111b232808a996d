/* Audits of audit_subject.py, which can be any variant and can make a named slip. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(audit_variants);

#define SUBJECT PYTHON " \"$TOP/property_tests/suites/audit_subject.py\""

static ran audit(const char *flags, const char *subject)
{
    return shell("set -f; pairbound audit --json --effort quick --timeout 60 %s -- " SUBJECT " %s",
                 flags, subject);
}

static const json_t *entry_of(const json_t *list, const char *key, const char *id)
{
    size_t k;
    const json_t *entry;
    json_array_foreach (list, k, entry)
        if (strcmp(text_at(entry, key), id) == 0)
            return entry;
    cr_expect_fail("%s is not listed", id);
    return NULL;
}

static const json_t *expect_check(ran r, const char *id, const char *verdict, const char *message)
{
    const json_t *check = entry_of(at(r.json, "checks"), "id", id);
    cr_expect_str_eq(text_at(check, "verdict"), verdict, "%s: %s", id, text_at(check, "message"));
    expect_text(text_at(check, "message"), message);
    return check;
}

static void expect_theory(ran r, const char *claim, bool covered, const char *reason)
{
    const json_t *entry = entry_of(at(r.json, "theory"), "claim", claim);
    cr_expect(json_is_true(at(entry, "covered")) == covered, "%s", claim);
    expect_text(text_at(entry, "reason"), reason);
    cr_expect(number_at(entry, "lhs") >= 0 && number_at(entry, "rhs") > 0, "%s", claim);
}

/* ---- declarations ---- */

Test(audit_variants, an_honest_loop_passes_but_no_theorem_covers_it)
{
    const ran r =
        audit("", "batch=2 momentum=0.9 ridge=0.01 radius=2 sampling=stratified single=1");
    expect_status(r, 0);
    expect_check(r, "train.large", "holds", "");
    expect_check(r, "lei.thm6.exp", "inapplicable", "does not cover");
    expect_theory(r, "lei.thm6.exp", false, "needs no momentum");
}

Test(audit_variants, a_margin_and_falling_steps_keep_some_theorems)
{
    const ran r = audit("", "'steps=eta/sqrt(t)' margin=0.2 labels=binary ops=loss,train "
                            "tasks=ranking losses=hinge");
    expect_status(r, 0);
    expect_theory(r, "lei.d1a", true, "hinge");
    expect_theory(r, "lei.thm6.exp", false, "needs constant steps");
}

Test(audit_variants, each_sampling_passes_as_itself)
{
    expect_status(audit("--only pairs.* --only train.law", "ops=pairs,train sampling=epochs"), 0);
    expect_status(audit("--only train.support", "sampling=epochs batch=4 last_batch=short"), 0);
    expect_status(audit("--only *.law", "ops=pairs,train sampling=previous"), 0);
    expect_status(audit("--only *.law", "ops=pairs,train sampling=with-diagonal"), 0);
}

Test(audit_variants, a_declaration_that_cannot_be_read_is_status_2)
{
    static const char *const faults[][2] = {
        {"?momentun=0.9", "\"momentun\" is unknown"},    {"?batch=2.5", "a whole number"},
        {"?sampling=random", "must be one of: uniform"}, {"?last_batch=short", "with the sampling"},
        {"?labels=graded", "must be \"binary\""},        {"?steps=lr/t", "lr"}};
    for (size_t k = 0; k < PB_LENGTH(faults); k++)
        expect_refusal(audit("", faults[k][0]), faults[k][1]);
}

/* ---- diagnosis ---- */

Test(audit_variants, an_undeclared_variant_is_named_and_uncovers_the_theorems)
{
    const ran r = audit("", "!momentum=0.9");
    const json_t *check = expect_check(r, "train.support", "violated", "SGD with momentum 0.9;");
    expect_status(r, 1);
    cr_expect(number_at(check, "fits.momentum") == 0.9 && json_object_size(at(check, "fits")) == 1);
    expect_check(r, "train.law", "skipped", "rests on train.support");
    expect_theory(r, "lei.thm6.exp", false, "train.support is violated");
}

Test(audit_variants, the_margin_of_each_listed_loss_counts)
{
    const ran r = audit("--fail-fast", "!margin=0.2 losses=logistic,hinge");
    expect_status(r, 1);
    expect_text(r.out, "this is SGD with margin 0.2;");
    cr_expect(!strstr(r.out, "i = j is drawn"));
}

Test(audit_variants, a_loss_and_a_sampler_are_diagnosed_too)
{
    const ran r = audit("", "ops=loss,pairs !margin=0.3 !sampling=previous losses=hinge");
    expect_check(r, "loss.definition", "violated", "the loss with margin 0.3;");
    expect_check(r, "pairs.law", "violated", "the sampling previous;");
    expect_check(audit("", "ops=loss tasks=ranking !labels=binary"), "loss.definition", "violated",
                 "declare \"labels\": \"binary\"");
}

Test(audit_variants, a_slip_in_a_declared_feature_is_named)
{
    expect_check(audit("--fail-fast", "momentum=0.9 slip=dampening"), "train.support", "violated",
                 "a dampening of 0.1;");
}

Test(audit_variants, a_sampler_that_sees_no_labels_is_not_said_to_draw_by_them)
{
    expect_check(audit("--only train.coupling", "sampling=previous slip=swapped"), "train.coupling",
                 "violated", "the new row first");
}

Test(audit_variants, a_slip_at_ordinary_sizes_is_caught_and_replays)
{
    const ran r = audit("--only train.large", "slip=256-rows");
    expect_check(r, "train.large", "violated", "No variant near the declared one fits");
    expect_status(audit("--replay pairbound-out/result.json --out again", "slip=256-rows"), 1);
    expect_status(audit("--replay pairbound-out/result.json --out again", ""), 0);
}

/* ---- the other requests ---- */

Test(audit_variants, an_online_learner_must_not_use_unfilled_slots)
{
    expect_status(audit("", "ops=online"), 0);
    expect_check(audit("", "ops=online slip=unfilled"), "online.law", "violated", "unfilled slots");
}

Test(audit_variants, a_batch_sampler_must_not_skip_rows)
{
    expect_status(audit("", "ops=batches"), 0);
    expect_check(audit("", "ops=batches slip=stale-view"), "batches.law", "violated",
                 "rows are skipped");
    expect_check(audit("", "ops=batches slip=one-order"), "batches.law", "violated",
                 "passes are not independent");
}

/* ---- the user's text ---- */

Test(audit_variants, the_code_is_held_to_a_def)
{
    static const char flags[] =
        "--as mine.claim:nesterov --only train.support --only train.coupling";
    write_file("mine.claim", "def nesterov(S, eta):\n"
                             "    w, v = zeros(), zeros()\n"
                             "    for step in eta:\n"
                             "        i, j = pair(n)\n"
                             "        g = grad(w, S[i], S[j])\n"
                             "        v = 0.9*v + g\n"
                             "        w -= step*(g + 0.9*v)\n"
                             "    return w\n");
    expect_status(audit(flags, "!momentum=0.9 slip=nesterov"), 0);
    expect_check(audit(flags, "!momentum=0.9"), "train.support", "violated", "not the result");
    expect_refusal(audit("--as mine.claim:adam", ""), "adam");
    expect_refusal(audit("--as mine.claim", ""), "FILE.claim:NAME");
}

Test(audit_variants, a_claim_that_calls_train_runs_on_the_code)
{
    static const char flags[] = "--claims mine.claim --only mine.*";
    write_file("mine.claim", "claim mine.travel \"Each step is at most eta G\":\n"
                             "    given loss: pairwise, S: sample, T: count, eta: positive\n"
                             "    assume Lipschitz: G < inf\n"
                             "    check norm(train(S, T, eta)) <= T*eta*G\n");
    expect_check(audit(flags, ""), "mine.travel", "holds", "");
    const ran r = audit(flags, "momentum=0.9");
    expect_status(r, 1);
    cr_expect(at(expect_check(r, "mine.travel", "violated", "above"), "case"));
}

/* ---- a job ---- */

#define WRONG_LOSS "ops=loss losses=hinge !margin=0.3"

Test(audit_variants, checks_are_chosen_and_the_rest_are_listed_as_skipped)
{
    const ran r = audit("--only loss.* --skip loss.difference", WRONG_LOSS);
    expect_status(r, 1);
    expect_check(r, "loss.difference", "skipped", "--skip");
    expect_check(r, "lei.b1", "skipped", "--only");
    expect_check(r, "train.law", "skipped", "does not list `train`");
    expect_status(
        shell(PYTHON
              " -c \"import xml.etree.ElementTree as E\n"
              "cases = {c.get('name'): c for c in E.parse('pairbound-out/junit.xml').iter()}\n"
              "assert '--only' in cases['lei.b1'].find('skipped').get('message')\n"
              "assert 'x2' in cases['loss.definition'].find('failure').text\""),
        0);
    expect_refusal(audit("--only los.*", ""), "no check matches 'los.*'");
}

Test(audit_variants, an_expected_difference_is_green_while_it_lasts)
{
    static const char flags[] = "--only loss.* --expect loss.definition=violated";
    expect_status(audit(flags, WRONG_LOSS), 0);
    const ran r = audit(flags, "ops=loss");
    expect_status(r, 1);
    expect_check(r, "loss.definition", "holds", "expected to be violated");
    expect_refusal(audit("--expect loss.definition", ""), "CHECK=violated");
}

Test(audit_variants, a_replay_sends_only_what_failed)
{
    static const char flags[] = "--replay pairbound-out/result.json --out again";
    expect_status(audit("--only loss.*", WRONG_LOSS), 1);
    const ran wrong = audit(flags, WRONG_LOSS), mended = audit(flags, "ops=loss losses=hinge");
    expect_status(wrong, 1);
    expect_status(mended, 0);
    cr_expect(number_at(wrong.json, "requests") == 2 && number_at(mended.json, "requests") == 2);
}

Test(audit_variants, nan_is_a_wrong_number_and_the_audit_goes_on)
{
    const ran r = audit("", "ops=loss,pairs slip=nan-below-100");
    expect_status(r, 1);
    expect_check(r, "loss.large", "violated", "overflows at margin -200");
    expect_check(r, "pairs.law", "holds", "");
}

Test(audit_variants, hello_has_its_own_time_limit)
{
    expect_status(shell("pairbound audit --only pairs.seed --timeout 2 -- sh -c 'sleep 2.5; exec "
                        "\"$@\"' - " SUBJECT " ops=pairs"),
                  0);
}

Test(audit_variants, text_before_a_hello_is_passed_over_only_if_that_says_so)
{
    static const char command[] =
        "pairbound audit -- sh -c 'read r; echo loading; echo \"$0\"' '{%s\"protocol\": 1}'";
    expect_refusal(shell(command, "\"preamble\": true, "), "no check applies");
    expect_status(shell(command, ""), 3);
}

Test(audit_variants, an_interrupted_audit_leaves_what_it_found)
{
    ran r = shell("pairbound audit --json --timeout 300 -- " SUBJECT " " WRONG_LOSS
                  " ops=loss,pairs slip=hang-on-pairs &\n"
                  "until test -e hanging; do sleep 0.01; done; kill $!; wait $!");
    expect_status(r, 128 + 15);
    r.json = read_json("pairbound-out/result.json");
    cr_expect(json_is_true(at(r.json, "interrupted")) && json_is_false(at(r.json, "ok")));
    expect_check(r, "loss.definition", "violated", "margin 0.3");
    expect_check(r, "pairs.law", "skipped", "interrupted");
}

Test(audit_variants, explain_knows_each_check)
{
    size_t k;
    const json_t *check, *checks = at(audit("--only pairs.seed", "ops=pairs").json, "checks");
    cr_expect(json_array_size(checks) > 20);
    json_array_foreach (checks, k, check)
        expect_text(shell("pairbound explain %s", text_at(check, "id")).out, text_at(check, "id"));
}
