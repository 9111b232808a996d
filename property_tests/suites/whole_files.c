/* Claims on all the rows of a data file. */
#include "property_tests/cases/builtin.h"
#include "property_tests/run/plan.h"
#include "property_tests/suites/support.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/registry.h"

SUITE(whole_files);

/* Sparse rows sorted by label, of which the first feature tells the class. */
static void write_rows(const char *name, size_t rows, size_t features)
{
    expect_status(shell("awk 'BEGIN { for (i = 0; i < %zu; i++) printf \"%%d 1:%%g %%d:%%g\\n\", "
                        "y = i < %zu ? 1 : -1, y + sin(i), 2 + i * 7919 %% %zu, cos(3 * i) }' >%s",
                        rows, rows / 2, features - 1, name),
                  0);
}

static void expect_full_size(const json_t *claim, double rows)
{
    const char *id = text_at(claim, "id");
    cr_expect_str_eq(text_at(claim, "verdict"), "holds", "%s", id);
    cr_expect(number_at(claim, "data_rows") == rows, "%s", id);
    cr_expect(json_is_true(at(claim, "whole_files.0.full_size")), "%s", id);
    cr_expect(json_is_true(at(claim, "whole_files.0.decided")), "%s", id);
    cr_expect(number_at(claim, "full_size_ratio") <= 1, "%s", id);
}

Test(whole_files, the_main_claims_are_decided_on_every_row)
{
    const ran r = shell("pairbound verify lei.{b1,e1,thm3.step,thm3,thm6.step,thm6.exp,cor12.chaos,"
                        "d1a} kar.olp.regret kar.rad.auc-lq --data " HEART
                        " --effort quick --rows all --json");
    expect_status(r, 0);
    cr_assert(json_array_size(at(r.json, "claims")) == 10);
    for (size_t k = 0; k < 10; k++)
        expect_full_size(json_array_get(at(r.json, "claims"), k), 270);
    expect_text(read_file("pairbound-out/summary.md"), "| 270 |");
    expect_text(read_file("pairbound-out/report.html"), "a pass over 270 was decided");
}

Test(whole_files, so_is_a_users_claim_with_a_step_for_each_row)
{
    const ran r = shell("pairbound verify \"$TOP/fixtures/claims/stability.claim\" --data " HEART
                        " --effort quick --rows all --json");
    expect_full_size(at(r.json, "claims.0"), 270);
    cr_expect(number_at(r.json, "claims.0.whole_files.0.sizes.T") == 270);
}

/* All n^2 pairs of 3000 rows would not fit this budget once. */
Test(whole_files, a_pointwise_minimiser_costs_its_rows)
{
    write_rows("rows", 3000, 5);
    const ran r =
        shell("pairbound verify classic.erm --data rows --effort quick --rows all --json");
    expect_full_size(at(r.json, "claims.0"), 3000);
}

Test(whole_files, rows_limits_a_case)
{
    const ran r = shell("pairbound verify lei.thm6.exp lei.b1 --data " HEART
                        " --effort quick --rows 40 --json");
    cr_expect(number_at(r.json, "claims.0.data_rows") == 40);
    cr_expect(number_at(r.json, "claims.1.data_rows") == 40);
    const ran quick = shell("pairbound verify lei.thm6.exp --data " HEART " --effort quick --json");
    cr_expect(json_array_size(at(quick.json, "claims.0.whole_files")) == 0);
    expect_refusal(shell("pairbound verify --data " HEART " --rows 1"), "--rows needs all");
    expect_refusal(shell("pairbound verify --data " HEART " --rows many"), "not 'many'");
}

Test(whole_files, a_file_too_large_for_the_budget_gets_the_largest_cases_that_fit)
{
    write_rows("rows", 20000, 50);
    const ran r = shell("pairbound verify lei.thm3 lei.b1 --data rows --effort quick --rows all "
                        "--seconds 0.03");
    const json_t *result = read_json("pairbound-out/result.json");
    expect_status(r, 0);
    expect_text(r.out, "0 of the 2 that can take all the rows. For 2 (* in the table)");
    for (size_t k = 0; k < 2; k++) {
        const json_t *whole = at(json_array_get(at(result, "claims"), k), "whole_files.0");
        cr_expect(json_is_true(at(whole, "too_large")) && json_is_false(at(whole, "full_size")));
        cr_expect(number_at(whole, "rows_of_a_pass") > 100);
        cr_expect(number_at(whole, "rows_of_a_pass") < 20000);
    }
}

/* Dense, these rows would be a case of 4 million numbers. */
Test(whole_files, a_witness_names_a_large_file_and_replays_on_that_file_alone)
{
    write_rows("rows", 2000, 2000);
    expect_status(shell("pairbound verify lei.thm6.exp --data rows --effort quick --rows all "
                        "--bound 'rhs if t < 2000 else -1' --range n=2000.. && "
                        "exit 9; cp pairbound-out/witnesses/lei.thm6.exp.json witness.json"),
                  0);
    cr_expect_str_eq(text_at(read_json("witness.json"), "case.dataset.rows"), "1..2000");
    expect_text(read_file("pairbound-out/report.html"), "the rows 1..2000 of the data");
    expect_status(shell("pairbound replay witness.json"), 1);
    expect_refusal(shell("mv rows moved; pairbound replay witness.json"), "Give its place");
    expect_status(shell("pairbound replay witness.json --data moved"), 1);
    expect_refusal(shell("pairbound replay witness.json --data " HEART), "is not the data");
    expect_refusal(shell("sed 's/1\\.\\.2000/1..2001/' witness.json | pairbound replay - --data "
                         "moved"),
                   "with numbers from 1 to 2000");
}

Test(whole_files, a_small_witness_holds_its_own_rows)
{
    write_rows("rows", 600, 5);
    expect_status(shell("pairbound verify lei.thm6.exp --data rows --effort quick --rows all "
                        "--bound 'rhs if t < 600 else -1'"),
                  1);
    expect_status(shell("rm rows; pairbound replay pairbound-out/witnesses/lei.thm6.exp.json"), 1);
}

/* The diameter of all the rows is above the largest distance between the classes. */
Test(whole_files, no_alarm_rests_on_the_bound_for_kappa)
{
    write_file("rows", "1 1:1\n1 1:-1\n-1 1:0.1\n-1 1:-0.1\n");
    write_file("kappa.claim", "claim my.kappa:\n"
                              "    given loss: pairwise(tasks=[auc], losses=[hinge])\n"
                              "    given S: sample\n"
                              "    check kappa <= 1.2\n");
    expect_status(shell("pairbound verify kappa.claim --data rows --scale none --effort quick "
                        "--rows all"),
                  0);
}

/* ---- within the library ---- */

static pb_table table_of(size_t rows)
{
    pb_table table;
    pb_error error;
    write_rows("rows", rows, 50);
    const char *text = read_file("rows");
    const pb_fixture file = {"data/rows", (const unsigned char *)text, strlen(text)};
    cr_assert(pb_table_from_fixture(&table, &file, PB_SCALE_UNIT, &error) == PB_OK);
    return table;
}

/* The last attempt on data of `verify --data --rows ROWS`. The subject may be NULL. */
static pb_outcome outcome_on(const pb_table *table, size_t rows, const char *id,
                             const pb_subject *subject)
{
    const pb_plan plan = {PB_VERIFY_DATA, 1, PB_STANDARD, table, 1, rows};
    pb_attempt attempt;
    pb_question q;
    pb_error error;
    cr_assert(pb_question_init(&q, pb_claim_named(id), &(pb_control){.subject = subject}, &error) ==
              PB_OK);
    pb_make_attempt(&attempt, &q, &plan, pb_agenda_for(&q, &plan).of[PB_FROM_DATA] - 1);
    cr_expect(attempt.reach.table == table);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
    return attempt.outcome;
}

/* On a sorted file nearly every such pair is of one class, and SGD learns nothing. */
Test(whole_files, a_partner_from_the_next_16_rows_breaks_a_theorem_on_a_sorted_file)
{
    pb_table table = table_of(4000);
    cr_expect(outcome_on(&table, 4000, "lei.d1a", &pb_partner_window).verdict == PB_VIOLATED);
    cr_expect(outcome_on(&table, 16, "lei.d1a", &pb_partner_window).verdict == PB_HOLDS);
    cr_expect(outcome_on(&table, 4000, "lei.d1a", NULL).verdict == PB_HOLDS);
    pb_table_clear(&table);
}

/* Of one evaluation, with a step for each row. Up to 12 rows, a chaos is walked. */
static pb_outcome evaluate(const char *id, const char *loss, const pb_table *table, size_t rows,
                           bool owned)
{
    const pb_claim *claim = pb_claim_named(id);
    const pb_loan loan = {rows, rows, 1};
    const pb_recipe recipe = {claim->measure->fields, "auc", loss, table, .loan = &loan};
    const pb_budget budget = {.key = 1,
                              .level = 1e-6,
                              .work = 1e8,
                              .trials = 16,
                              .sampled = rows > 12,
                              .exact_kappa = rows <= 100};
    pb_source source = pb_source_sampling(1, 0);
    pb_outcome outcome;
    pb_question q;
    pb_error error;
    pb_case c = {0};
    pb_generate(&c, &recipe, &source);
    pb_lengthen(&c, claim->measure, rows, false);
    pb_case_remove(&c, "sigma");
    if (owned)
        pb_case_own(&c);
    cr_assert(pb_question_init(&q, claim, NULL, &error) == PB_OK);
    pb_evaluate(&outcome, &q, &c, &budget);
    cr_expect(outcome.verdict != PB_INAPPLICABLE, "%s: %s", id, outcome.reason);
    pb_question_clear(&q);
    pb_case_clear(&c);
    return outcome;
}

Test(whole_files, borrowed_rows_give_the_sides_of_written_ones)
{
    static const char *const ids[] = {"lei.thm3", "lei.thm6.exp", "lei.d1a"};
    pb_table table = table_of(400);
    for (size_t k = 0; k < PB_LENGTH(ids); k++) {
        const pb_outcome borrowed = evaluate(ids[k], "logistic", &table, 60, false),
                         owned = evaluate(ids[k], "logistic", &table, 60, true);
        cr_expect(owned.line->lhs != 0, "%s", ids[k]);
        expect_close(borrowed.line->lhs / owned.line->lhs, 1, 1e-6);
        expect_close(borrowed.line->rhs / owned.line->rhs, 1, 1e-6);
    }
    pb_table_clear(&table);
}

/* For the squared loss, the supremum on written rows is exact. */
Test(whole_files, the_chaos_of_borrowed_rows_encloses_the_exact_one)
{
    pb_table table = table_of(400);
    const pb_outcome borrowed = evaluate("lei.cor12.chaos", "squared", &table, 12, false),
                     owned = evaluate("lei.cor12.chaos", "squared", &table, 12, true);
    cr_expect(!owned.sampled && owned.line->lhs > 0);
    cr_expect(borrowed.line->lhs_range.lo <= owned.line->lhs);
    cr_expect(owned.line->lhs <= borrowed.line->lhs_range.hi);
    pb_table_clear(&table);
}

Test(whole_files, ten_times_the_rows_declare_at_most_twelve_times_the_work)
{
    static const char *const ids[] = {"lei.thm3", "lei.thm6.exp", "lei.d1a", "lei.cor12.chaos"};
    pb_table table = table_of(5000);
    for (size_t k = 0; k < PB_LENGTH(ids); k++)
        cr_expect(evaluate(ids[k], "logistic", &table, 5000, false).work <=
                      12 * evaluate(ids[k], "logistic", &table, 500, false).work,
                  "%s", ids[k]);
    pb_table_clear(&table);
}
