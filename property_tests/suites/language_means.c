/* Means in text: which are computed, and how far their rounding is trusted. */
#include "property_tests/suites/support.h"

SUITE(language_means);

static const json_t *replay(const char *claim, const char *keys)
{
    write_file("c.claim", claim);
    return shell("echo '{\"format\": 1, \"claim\": \"c\", %s}' > c.json; "
                 "pairbound replay c.json --claims c.claim --json",
                 keys)
        .json;
}

static const char two_means[] = "claim c:\n"
                                "    given k: count\n"
                                "    small = E(pick(2))\n"
                                "    large = E(pick(k))\n"
                                "    check small <= 1\n";

Test(language_means, a_mean_that_no_formula_uses_is_not_computed)
{
    cr_expect_eq(number_at(replay(two_means, "\"case\": {\"k\": 5}"), "runs"), 2);
    const json_t *asked = replay(two_means, "\"case\": {\"k\": 5}, \"bound\": \"large\"");
    cr_expect_eq(number_at(asked, "runs"), 5);
    expect_close(number_at(asked, "rhs"), 2, 1e-12);
}

/* Only the second call needs its first draw. Without the first call's, they would fall out of step.
 */
Test(language_means, coupled_draws_stay_in_step)
{
    const json_t *outcome = replay("def two():\n"
                                   "    return pick(2), pick(2)\n"
                                   "claim c:\n"
                                   "    given k: count\n"
                                   "    (a, b), (a2, b2) = coupled(two(), two())\n"
                                   "    unused = E(a)\n"
                                   "    check E(abs(b - b2)) <= E(a2)\n",
                                   "\"case\": {\"k\": 1}");
    cr_expect_eq(number_at(outcome, "lhs"), 0);
    expect_close(number_at(outcome, "rhs"), 0.5, 1e-12);
}

/* In doubles, (1.3 + x) - 1.3 is 11% above this x. */
Test(language_means, a_difference_that_cancels_in_a_long_run_is_no_suspect)
{
    const json_t *outcome = replay("claim c:\n"
                                   "    given x: positive\n"
                                   "    total = 0\n"
                                   "    for t in range(300):\n"
                                   "        total += (1.3 + x) - 1.3 + 0*pick(2)\n"
                                   "    check E(total) <= 300*x\n",
                                   "\"case\": {\"x\": 1e-15}");
    cr_expect_gt(number_at(outcome, "lhs"), 1.1 * number_at(outcome, "rhs"));
    cr_expect_str_eq(text_at(outcome, "verdict"), "holds");
}
