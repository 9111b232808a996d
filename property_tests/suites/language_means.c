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

/* The squares of these runs overflow, which must not read as no spread at all. */
Test(language_means, a_variance_that_overflows_decides_nothing)
{
    const json_t *outcome = replay("claim c:\n"
                                   "    given x: positive\n"
                                   "    check E(x*normal()) == 0\n",
                                   "\"case\": {\"x\": 1e200}");
    cr_expect_str_eq(text_at(outcome, "verdict"), "inconclusive");
    expect_text(text_at(outcome, "reason"), "decides nothing");
}

#define TWO_ROWS                                                                                   \
    "\"task\": \"ranking\", \"loss\": \"squared\", "                                               \
    "\"S\": [{\"x\": [1], \"y\": 1}, {\"x\": [0], \"y\": 0}]"

Test(language_means, a_run_that_outgrows_its_bounds_is_undecided)
{
    static const char claim[] = "claim c:\n"
                                "    given loss: pairwise, S: sample, T: count\n"
                                "    check norm(train(S, T, 100)) <= run_bounds(T, 100)[0]\n";
    cr_expect_str_eq(text_at(replay(claim, "\"case\": {" TWO_ROWS ", \"T\": 5}"), "verdict"),
                     "holds");
    expect_text(text_at(replay(claim, "\"case\": {" TWO_ROWS ", \"T\": 50}"), "reason"), "1e100");
}

/* With steps of 1/4 the gradients are -2, -1 and -1/2. The false line makes balls read them too. */
Test(language_means, a_run_gives_its_gradients_in_both_readings)
{
    const json_t *outcome = replay("claim c:\n"
                                   "    given loss: pairwise, S: sample\n"
                                   "    check E(norm(sum(train(S, 3, 1/4).gradients))) <= 3\n",
                                   "\"case\": {" TWO_ROWS "}");
    cr_expect_str_eq(text_at(outcome, "verdict"), "violated");
    expect_close(number_at(outcome, "lhs"), 3.5, 1e-12);
}

/* Half of the pairs of a drawn sample have a gradient, whichever row is left out. Were the rows
 * sorted, a quarter would among the first two. */
Test(language_means, code_that_favours_some_rows_gets_them_in_the_order_drawn)
{
    write_file("c.claim", "claim c:\n"
                          "    given loss: pairwise, population: population\n"
                          "    check E(norm(train(draw(population, 3), 1, 1))) <= G\n"
                          "    instance two \"TWO\": TWO(task=ranking, loss=hinge)\n"
                          "    control \"short\" on two: code=last_row_unused, rhs=0\n");
    const json_t *result = shell("pairbound verify c.claim --effort quick --json").json;
    expect_close(number_at(result, "claims.0.controls.each.0.lhs"), 0.5, 1e-12);
}

/* The mean is 0 only if the walk weighs the rare atom to its own last bits. */
Test(language_means, a_rare_atom_has_its_exact_weight_in_a_walk)
{
    const json_t *outcome =
        replay("claim c:\n"
               "    given loss: pairwise, D: population\n"
               "    check E(risk(zeros(), D) - risk(zeros(), draw(D, 2))) == 0\n",
               "\"case\": {\"loss\": \"hinge\", \"D\": [{\"x\": [1], \"y\": 1, \"prob\": "
               "0.999999999}, {\"x\": [0], \"y\": -1, \"prob\": 1e-9}]}");
    cr_expect_str_eq(text_at(outcome, "verdict"), "holds");
    cr_expect_lt(fabs(number_at(outcome, "lhs")), 1e-22);
}

/* The first run may cancel exactly where the others do not, and then it shows no rounding. */
Test(language_means, balls_clear_a_suspect_that_is_only_rounding)
{
    write_file("c.claim", "claim c:\n"
                          "    given k: count\n"
                          "    x = 0.1*(pick(4) == 1) + 0*normal()\n"
                          "    check E(x + x + x + -0.3*(x > 0)) <= 0\n");
    const ran r = shell("pairbound search c.claim --seconds 0.1");
    expect_text(r.out, "decides nothing");
    cr_expect_null(strstr(r.out, "suspect"), "%s", r.out);
}
