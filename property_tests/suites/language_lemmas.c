/* What the language has for lemmas on minimisers, sums and suprema. */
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
