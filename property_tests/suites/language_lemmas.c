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
