/* What a user asks of a claim: other bounds, other hypotheses, and other sizes. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(conjectures);

/* A search is given only the file's claim, line and bound. */
static ran search_like(const char *path, const char *flags)
{
    write_file("ask.py", "import json, os, sys\n"
                         "c = json.load(open(sys.argv[1]))\n"
                         "line = ['--line', c['line']] if 'line' in c else []\n"
                         "os.execvp('pairbound', ['pairbound', 'search', c['claim'], '--json',\n"
                         "          '--bound', c['bound'], *line, *sys.argv[2:]])\n");
    return shell("python3 ask.py \"$TOP/fixtures/conjectures/%s\" %s", path, flags);
}

static void for_each_file(const char *folder, void (*try_one)(const char *path))
{
    const char *names = shell("cd \"$TOP/fixtures/conjectures\" && ls %s/*.json", folder).out;
    cr_assert(*names);
    for (char path[200]; sscanf(names, "%199s", path) == 1; names = strchr(names, '\n') + 1) {
        try_one(path);
        if (in_slow_build())
            break;
    }
}

static void refute(const char *path)
{
    cr_expect(shell("pairbound replay \"$TOP/fixtures/conjectures/%s\"", path).status == 1, "%s",
              path);
    const ran r = search_like(path, "");
    cr_assert_str_eq(text_at(r.json, "claims.0.verdict"), "violated", "%s", path);
    expect_status(shell("pairbound replay %s", text_at(r.json, "claims.0.witness")), 1);
}

static void uphold(const char *path)
{
    expect_text(shell("pairbound replay \"$TOP/fixtures/conjectures/%s\"", path).out, ": holds");
    cr_expect_str_eq(text_at(search_like(path, "--seconds 0.5").json, "claims.0.verdict"), "holds",
                     "%s", path);
}

Test(conjectures, bounds_that_fail_only_at_real_sizes_are_refuted)
{
    for_each_file("false", refute);
}

/* One of each kind of claim, among those that are quickest to refute. */
Test(conjectures, fresh_false_bounds_are_refuted)
{
    static const char *const paths[] = {
        "fresh/false/c1-sqrt-n-beta.json",      "fresh/false/c2-subgaussian.json",
        "fresh/false/d1a-sqrt-t-noise.json",    "fresh/false/f3-n-three-halves.json",
        "fresh/false/h7.step-linear-in-n.json", "fresh/false/thm6.hp-no-drift.json"};
    for (size_t k = 0; k < (in_slow_build() ? 1 : PB_LENGTH(paths)); k++)
        refute(paths[k]);
}

Test(conjectures, fresh_true_bounds_hold)
{
    for_each_file("fresh/true", uphold);
}

Test(conjectures, true_bounds_near_the_edge_hold)
{
    for_each_file("true", uphold);
}

Test(conjectures, a_search_gives_the_same_bytes_on_any_number_of_threads)
{
    expect_status(shell("for k in 1 3; do pairbound search lei.thm6.exp --seconds 1.3 --json "
                        "--threads $k | sed '/\"run\": {/,$d' >$k; done; cmp 1 3"),
                  0);
}

Test(conjectures, holds_says_at_which_sizes_and_what_was_still_rising)
{
    const ran r = shell("pairbound search lei.thm6.exp --bound '1e12*G^2*eta^2*t' --seconds 2");
    const json_t *claim = at(read_json("pairbound-out/result.json"), "claims.0");
    expect_status(r, 0);
    expect_text(r.out, "still rising");
    cr_expect_str_eq(text_at(claim, "rising.0"), "t");
    cr_expect(number_at(claim, "sizes.t.1") > 1000 && number_at(claim, "sizes.n.0") == 2);
    cr_expect(number_at(claim, "probes") > 0 &&
              number_at(claim, "probes") < number_at(claim, "cases"));
}

Test(conjectures, a_whole_inequality_is_read_as_one)
{
    static const struct {
        const char *bound;
        int status;
    } bounds[] = {{"lhs <= 2*rhs", 0},    {"2*rhs >= lhs", 0},  {"grad <= sqrt(2*L*f)", 0},
                  {"lhs ≤ rhs/2", 1},     {"grad^2 >= L*f", 1}, {"lhs == rhs", 1},
                  {"0 <= lhs <= rhs", 2}, {"lhs != rhs", 2}};
    for (size_t k = 0; k < PB_LENGTH(bounds); k++)
        cr_expect(
            shell("pairbound verify lei.b1 --effort quick --bound '%s'", bounds[k].bound).status ==
                bounds[k].status,
            "%s", bounds[k].bound);
}

Test(conjectures, nan_is_an_error_that_names_its_formula_and_quantity)
{
    const ran r = shell("pairbound search lei.b1 --bound 'rhs+sqrt(20-kappa)' --seconds 1");
    expect_status(r, 1);
    expect_text(r.out, "lei.b1: error");
    expect_text(r.out, "sqrt(20-kappa) is NaN at: kappa =");
    cr_expect(!strstr(r.out, "does not stand"));
}

Test(conjectures, nothing_checked_is_not_green)
{
    const ran degenerate = shell("pairbound verify lei.thm6.exp --loss squared --bound 0 --json");
    expect_status(degenerate, 2);
    expect_text(text_at(degenerate.json, "claims.0.reason"), "no pair has a gradient");
    const ran infinite = shell("pairbound verify lei.b1 --effort quick --bound 'G/0' --json");
    expect_status(infinite, 1);
    cr_expect_str_eq(text_at(infinite.json, "claims.0.verdict"), "inconclusive");
    expect_text(text_at(infinite.json, "claims.0.reason"), "G/0");
}

Test(conjectures, a_waived_hypothesis_is_shown_to_be_needed_and_its_witness_replays_alone)
{
    const ran r = shell("pairbound search lei.e1 --waive small_steps --assume 'eta*L > 3'");
    expect_status(r, 1);
    expect_text(r.out, "shrunk");
    const ran again = shell("pairbound replay pairbound-out/witnesses/lei.e1.json --json");
    expect_status(again, 1);
    cr_expect(number_at(again.json, "quantities.eta") * number_at(again.json, "quantities.L") > 3);
    expect_status(shell("pairbound search lei.e1 --waive 'small steps' --assume 'eta*L == 2' "
                        "--seconds 0.3"),
                  0);
    expect_refusal(shell("pairbound search lei.e1 --waive small"), "Its hypotheses: convex");
}

Test(conjectures, ranges_confine_keys_and_sizes)
{
    for (int search = 0; search < 2; search++) {
        const ran r = shell("pairbound %s lei.thm6.exp --range t=50..60 --range n=300..400 --range "
                            "d=5 --range eta=..0.01 --seconds 0.5 --json",
                            search ? "search" : "verify");
        const json_t *claim = at(r.json, "claims.0");
        expect_status(r, 0);
        cr_expect(number_at(claim, "sizes.t.0") >= 50 && number_at(claim, "sizes.t.1") <= 60);
        cr_expect(number_at(claim, "sizes.n.0") >= 300 && number_at(claim, "sizes.n.1") <= 400);
        cr_expect(number_at(claim, "sizes.d.0") == 5 && number_at(claim, "sizes.d.1") == 5);
        cr_expect(number_at(claim, "tightest.quantities.eta") <= 0.01);
    }
    expect_refusal(shell("pairbound search lei.thm6.exp --range T=1..2"), "t, eta");
    expect_refusal(shell("pairbound search lei.thm6.exp --range t=9..2"), "LO <= HI");
}

/* The mean of w_1 alone is 0, whatever the solver does. */
Test(conjectures, a_case_that_no_update_reaches_gives_no_tightness)
{
    const ran r = shell("pairbound search lei.thm7 --range T=1 --seconds 0.3 --json");
    cr_expect(json_is_null(at(r.json, "claims.0.tightness")));
}

Test(conjectures, a_control_says_what_kind_of_fault_it_has)
{
    const json_t *each =
        at(shell("pairbound verify lei.b1 --effort quick --json").json, "claims.0.controls.each");
    cr_expect_str_eq(text_at(each, "0.kind"), "hypothesis");
    cr_expect_str_eq(text_at(each, "1.kind"), "formula");
    cr_expect_str_eq(text_at(each, "2.kind"), "code");
}
