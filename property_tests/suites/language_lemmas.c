/* What the language has for lemmas on minimisers, sums and suprema. */
#include <stdio.h>

#include "property_tests/suites/support.h"

SUITE(language_lemmas);

static json_t *verified(const char *text, int status)
{
    write_file("a.claim", text);
    const ran r = shell("pairbound verify a.claim --effort quick --json");
    expect_status(r, status);
    return at(r.json, "claims.0");
}

Test(language_lemmas, lists_of_an_instance_are_joined_and_repeated)
{
    const json_t *result = verified("claim a:\n"
                                    "    given x: numbers(positive=1)\n"
                                    "    check sum(x) <= len(x)*max(x)\n"
                                    "    instance one \"one\": case(x=[1, 2]*3 + [4])\n"
                                    "    control \"nothing\" on one: rhs=rhs/2 - 2\n",
                                    0);
    cr_expect(number_at(result, "controls.each.0.lhs") == 13);
    cr_expect(number_at(result, "controls.each.0.rhs") == 12);
    expect_refusal(shell("sed -i 's/\\*3/*1e9/' a.claim; pairbound verify a.claim"), "limit");
    expect_refusal(shell("sed -i 's/\\*1e9/*0.5/' a.claim; pairbound verify a.claim"), "whole");
}

/* No shorter step could move this line, and it keeps its ratio. */
Test(language_lemmas, a_claim_without_updates_has_no_idle_line)
{
    const json_t *result = shell("pairbound verify lei.f3 --effort quick --json").json;
    cr_expect(number_at(result, "claims.0.tightness_by_line.distance") > 0.999);
}

static json_t *replayed(const char *text, const char *keys)
{
    write_file("a.claim", text);
    const ran r = shell("echo '{\"format\": 1, \"claim\": \"a\", \"case\": {%s}}' >case.json;"
                        "pairbound replay case.json --claims a.claim --json",
                        keys);
    cr_assert(r.json, "%s", r.err);
    return r.json;
}

#define UNEVEN                                                                                     \
    "\"loss\": \"squared\", \"sigma\": 1, \"D\": [{\"x\": [1], \"y\": 1, \"prob\": 0.2},"          \
    "{\"x\": [0], \"y\": -1, \"prob\": 0.5}, {\"x\": [1], \"y\": 1, \"prob\": 0.3}]"

/* The first sample is kept as counts, and the slice makes the second be written out. */
Test(language_lemmas, a_sample_of_counts_has_the_law_of_its_rows)
{
    const json_t *result =
        replayed("claim a:\n"
                 "    given loss: pairwise, sigma: ridge, D: population, n: count(least=2)\n"
                 "    S = draw(D, n)[0:n]\n"
                 "    check E(argmin(draw(D, n)).value) == E(risk(argmin(S), S))\n",
                 UNEVEN ", \"n\": 4");
    cr_expect_str_eq(text_at(result, "method"), "exact");
    cr_expect(number_at(result, "lhs") > 0.05);
    expect_close(number_at(result, "lhs"), number_at(result, "rhs"), 1e-12);
}

Test(language_lemmas, the_size_of_a_sample_of_counts_costs_nothing)
{
    const json_t *result =
        replayed("claim a:\n"
                 "    given loss: pairwise, sigma: ridge, D: population, n: count(least=2)\n"
                 "    check E(risk(zeros(), draw(D, n))) <= 1\n",
                 UNEVEN ", \"n\": 100000000");
    expect_close(number_at(result, "lhs"), 0.25, 1e-6);
}

/* All of this mean lies in the tail that a walk leaves out, and it is about 1e19. */
Test(language_lemmas, a_walk_claims_nothing_of_its_far_tails)
{
    const json_t *result = replayed("claim a:\n"
                                    "    given n: count\n"
                                    "    check E(1e140*(binomial(n, 1/2) == n), 0, 1e140) <= 1\n",
                                    "\"n\": 400");
    cr_expect_str_eq(text_at(result, "verdict"), "inconclusive");
}

Test(language_lemmas, a_pick_follows_its_weights)
{
    const json_t *result = replayed("claim a:\n"
                                    "    given x: numbers(length=3, positive=1)\n"
                                    "    check E(pick_by(x)) <= 2\n",
                                    "\"x\": [1, 2, 5]");
    expect_close(number_at(result, "lhs"), 1.5, 1e-14);
    expect_refusal(
        shell("sed -i 's/5]/5, 1]/' case.json; pairbound replay case.json --claims a.claim"),
        "exactly 3");
}

Test(language_lemmas, a_minimiser_has_one_part)
{
    write_file("a.claim", "claim a:\n"
                          "    given loss: pairwise, sigma: ridge, S: sample\n"
                          "    check norm(argmin(S).average) <= 1\n");
    expect_refusal(shell("pairbound verify a.claim"), "only .value");
}

/* Together they would have 2^40 paths. */
Test(language_lemmas, means_that_share_no_draw_are_walked_apart)
{
    const json_t *result = replayed("claim a:\n"
                                    "    given n: count\n"
                                    "    x = [pick(n), pick(n)]\n"
                                    "    y = pick(n)*pick(n)\n"
                                    "    check E(x[0]*x[1]) + E(x[0]) == E(y) + (n - 1)/2\n",
                                    "\"n\": 1024");
    cr_expect_str_eq(text_at(result, "method"), "exact");
    cr_expect_str_eq(text_at(result, "verdict"), "holds");
    expect_close(number_at(result, "lhs"), 511.5 * 512.5, 1e-6);
}

Test(language_lemmas, a_number_with_two_ends_decides_only_where_both_do)
{
    static const char *const lines[] = {"x <= b", "E(x) <= b", "x <= b with probability 0.9"},
                             *const keys[] = {"\"b\": 1.2", "\"b\": 2", "\"b\": 4.1"},
                             *const verdicts[] = {"violated", "inconclusive", "holds"};
    for (size_t k = 0; k < 9; k++) {
        char text[200];
        snprintf(text, sizeof text,
                 "claim a:\n    given b: real\n    k = 1 + pick(2)\n"
                 "    x = between(k, k + 2)\n    check %s\n",
                 lines[k / 3]);
        cr_expect_str_eq(text_at(replayed(text, keys[k % 3]), "verdict"), verdicts[k % 3], "%zu",
                         k);
    }
    write_file("a.claim", "claim a:\n    given b: real\n    check E(2*between(1, b)) <= 2\n");
    expect_refusal(shell("pairbound verify a.claim"), "between two ends");
}

/* On the line, the norm of an affine function is largest at an end. */
Test(language_lemmas, a_supremum_agrees_with_the_gradients_of_the_language)
{
    const json_t *result = replayed(
        "claim a:\n"
        "    given loss: pairwise, D: population, n: count(least=2), R: positive\n"
        "    S, signs, ends = draw(D, n), [sign(), sign()], [vector([R]), vector([-R])]\n"
        "    check sup_deviation(S, D, R) == max(norm(risk_grad(w, S) - risk_grad(w, D)) for w in "
        "ends)\n"
        "    check sup_signed_sum(S, signs, R) == max(\n"
        "        norm(sum(signs[i]*grad(w, S[i], S[i + 2]) for i in range(2))) for w in ends)\n",
        "\"task\": \"ranking\", \"loss\": \"squared\", \"n\": 4, \"R\": 0.7, \"D\": ["
        "{\"x\": [1], \"y\": 2, \"prob\": 0.2}, {\"x\": [0.3], \"y\": 0, \"prob\": 0.5},"
        "{\"x\": [-2], \"y\": 1, \"prob\": 0.3}]");
    cr_expect_str_eq(text_at(result, "verdict"), "holds");
    cr_expect_str_eq(text_at(result, "method"), "exact");
}

Test(language_lemmas, a_buffer_needs_a_policy)
{
    write_file("a.claim", "claim a:\n"
                          "    given rule: choice(a, b), s: count\n"
                          "    check len(buffer(rule, s, 5)) <= s\n");
    expect_refusal(shell("pairbound verify a.claim"), "the type `policy`");
    expect_status(
        shell("sed -i 's/choice(a, b)/policy/' a.claim; pairbound verify a.claim --effort quick"),
        0);
}

Test(language_lemmas, a_control_of_a_lower_bound_is_caught_by_falling_short)
{
    write_file("c.claim", "claim c:\n"
                          "    given x: real\n"
                          "    exists x^2 >= 3\n"
                          "    instance two: case(x=2)\n"
                          "    control \"too high\" on two: rhs=5\n"
                          "    control \"still shown\" on two: rhs=3.5\n");
    const ran r = shell("pairbound verify c.claim --effort quick --json");
    expect_status(r, 1);
    cr_expect_str_eq(text_at(r.json, "claims.0.controls.each.0.result"), "caught");
    cr_expect_str_eq(text_at(r.json, "claims.0.controls.each.1.result"), "missed");
}

/* How far the minimiser may be off is computed in doubles. */
Test(language_lemmas, a_witness_that_rests_on_a_minimiser_is_not_certified)
{
    write_file("c.claim", "claim c:\n"
                          "    given loss: pointwise, S: sample\n"
                          "    check norm(argmin(S, 1, zeros())) <= 0.01\n");
    const json_t *claim =
        at(shell("pairbound verify c.claim --effort quick --json").json, "claims.0");
    cr_expect_str_eq(text_at(claim, "verdict"), "violated");
    cr_expect(!json_is_true(at(claim, "counterexample.certified")));
}
