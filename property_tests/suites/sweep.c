/* `sweep`: its points, limits, slopes and files. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(sweep);

#define GOLDEN "\"$TOP/fixtures/golden/lei.thm6.exp--hinge.json\""

/* The mean is 1/n^2, and one run in n^2 shows it. */
static void write_rare_claim(void)
{
    write_file("rare.claim", "claim my.rare:\n"
                             "    given n: count\n"
                             "    hit = 1 if pick(n) + pick(n) + 0*normal() == 0 else 0\n"
                             "    check E(hit, 0, 1) <= 2/n\n");
}

Test(sweep, a_case_file_gives_its_own_values_at_its_own_size)
{
    const ran r = shell("pairbound sweep " GOLDEN " --vary t=1,3,6 --effort quick --json");
    expect_status(r, 0);
    cr_expect_str_eq(text_at(r.json, "claim"), "lei.thm6.exp");
    cr_expect(number_at(r.json, "points.1.set.t") == 3);
    cr_expect_str_eq(text_at(r.json, "points.1.method"), "exact");
    expect_close(number_at(r.json, "points.1.lhs"), 0.601851851851852, 1e-12);
    expect_close(number_at(r.json, "points.1.rhs"), 35.677448998525, 1e-12);
    expect_text(read_file("pairbound-out/sweep.csv"), "t,lhs,lhs_low,lhs_high,rhs,");
    expect_text(read_file("pairbound-out/sweep.csv"), "\n3,0.60185185185");
    expect_text(read_file("pairbound-out/sweep.svg"), "lei.thm6.exp against t");
    expect_text(read_file("pairbound-out/sweep.tex"), "$3$ & $0.6019$ & ");
    expect_text(read_file("pairbound-out/report.html"), "<svg");
}

Test(sweep, a_rare_hit_gets_the_runs_that_show_it)
{
    write_rare_claim();
    const ran r = shell("pairbound sweep rare.claim --vary n=8..64 --effort quick --json");
    expect_status(r, 0);
    cr_assert(json_array_size(at(r.json, "points")) == 4);
    for (size_t k = 0; k < 4; k++) {
        const json_t *point = json_array_get(at(r.json, "points"), k);
        const double mean = pow(number_at(point, "set.n"), -2);
        cr_expect(json_is_true(at(point, "resolved")));
        cr_expect(number_at(point, "lhs_low") > mean / 2 && number_at(point, "lhs_low") <= mean);
        cr_expect(number_at(point, "lhs_high") >= mean && number_at(point, "lhs_high") < 2 * mean);
    }
    expect_close(number_at(r.json, "slope.lhs"), -2, 0.1);
    expect_close(number_at(r.json, "slope.rhs"), -1, 1e-9);
}

/* One step in 2000 draws the row in which the samples differ. */
Test(sweep, a_short_run_on_a_large_sample_gets_the_runs_that_it_needs)
{
    const ran r =
        shell("pairbound sweep lei.thm6.exp --vary n=4000 --set t=1 --seconds 0.3 --json");
    cr_expect(json_is_true(at(r.json, "points.0.resolved")));
}

Test(sweep, a_line_on_every_path_says_that_it_shows_the_worst)
{
    expect_text(shell("pairbound sweep lei.thm6.path --vary t=100 --seconds 0.01").out,
                "every path");
    cr_expect(json_is_true(at(read_json("pairbound-out/result.json"), "points.0.worst_path")));
}

Test(sweep, it_says_when_the_budget_cannot_show_a_hit)
{
    write_rare_claim();
    const ran r = shell("pairbound sweep rare.claim --vary n=1e6 --seconds 0.02");
    const json_t *point = at(read_json("pairbound-out/result.json"), "points.0");
    expect_text(r.out, "0?");
    expect_text(text_at(point, "reason"), "a rare event may have been missed");
    cr_expect(json_is_false(at(point, "resolved")) && number_at(point, "lhs_high") > 1e-12);
}

Test(sweep, formulas_are_applied_in_order_on_the_rows_of_a_file)
{
    const ran r = shell("pairbound sweep lei.thm3 --data " HEART " --loss logistic --vary "
                        "n=16..64 --set t=n --set 'eta=1/sqrt(t)' --effort quick --json");
    expect_status(r, 0);
    cr_expect(number_at(r.json, "points.2.set.t") == 64);
    cr_expect(number_at(r.json, "points.2.set.eta") == 0.125);
    cr_expect_str_eq(text_at(r.json, "points.2.verdict"), "holds");
    cr_expect(number_at(r.json, "slope.lhs") < -0.5 && number_at(r.json, "slope.rhs") < -0.5);
    const ran sample = shell("pairbound sweep lei.thm6.exp --data " HEART " --vary n=20,270 --set "
                             "'t=n,eta=0.1/G' --seconds 0.2 --json");
    cr_expect(number_at(sample.json, "points.1.lhs") > 0);
}

Test(sweep, a_grid_has_a_curve_for_each_value_of_the_second_name)
{
    const ran r = shell("pairbound sweep " GOLDEN " --vary eta=0.01..0.04 --vary n=3,8 --set d=3 "
                        "--effort quick --json");
    expect_status(r, 0);
    cr_expect(json_array_size(at(r.json, "points")) == 6);
    cr_expect(number_at(r.json, "curves.1.set.n") == 8);
    expect_close(number_at(r.json, "curves.0.slope.lhs"), 2, 1e-6);
    expect_close(number_at(r.json, "slope.rhs"), 2, 1e-6);
}

Test(sweep, a_violated_point_is_status_1_and_leaves_a_witness)
{
    const ran r = shell("pairbound sweep " GOLDEN " --vary t=1..4 --bound 0.5 --effort quick");
    expect_status(r, 1);
    expect_text(r.out, "holds");
    expect_text(r.out, "violated");
    expect_status(shell("pairbound replay pairbound-out/witnesses/lei.thm6.exp.json"), 1);
}

Test(sweep, shards_merge_to_the_whole)
{
    const ran merged =
        shell("run() { pairbound sweep " GOLDEN " --vary t=8..32 --seconds 0.05 \"$@\"; }\n"
              "run --out all --threads 1 >/dev/null; run --shard 1/2 --out a >/dev/null\n"
              "run --shard 2/2 --out b >/dev/null; pairbound merge a/result.json b/result.json "
              "--json");
    expect_same_result(merged.json, read_json("all/result.json"));
}

Test(sweep, a_users_text_stays_text_in_latex)
{
    expect_status(shell("cp " GOLDEN " 'a_b%%&#{\\é.json'; pairbound sweep a_b* --vary t=1,2"), 0);
    expect_text(read_file("pairbound-out/sweep.tex"), "a\\texttt{\\char95}b\\%\\&\\#");
    if (shell("command -v pdflatex").status == 0)
        expect_status(shell("pdflatex -halt-on-error pairbound-out/sweep.tex"), 0);
}

Test(sweep, bad_requests_name_their_cause)
{
    static const char *const requests[][2] = {
        {GOLDEN, "needs --vary"},
        {GOLDEN " --vary speed=1..4", "not one of the names"},
        {GOLDEN " --vary t=4..1", "0 < LO <= HI"},
        {GOLDEN " --vary t=1..4 --set 'eta=1/(t - 1)'", "at t = 1"},
        {"\"$TOP/fixtures/claims/stability.claim\" --vary t=1..4", "takes one claim"},
        {"lei.thm6.exp --data " HEART " --vary n=100..400", "its 270 rows"},
        {"lei.thm6.exp --data " HEART " --vary d=1..4", "cannot be changed"},
        {"lei.thm3 --vary eta=1e6", "no point applies"},
    };
    for (size_t k = 0; k < PB_LENGTH(requests); k++)
        expect_refusal(shell("pairbound sweep %s", requests[k][0]), requests[k][1]);
}
