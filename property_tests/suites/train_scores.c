/* `train --test` and `train --risk`. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(train_scores);

/* One step of the hinge on the pair (0, 1) leaves w = x_0 - x_1. */
static ran one_step(const char *train, const char *test, const char *flags)
{
    write_file("train", train);
    write_file("test", test);
    const ran r = shell("echo 0 1 | pairbound train --json --data train --test test --pairs - "
                        "--eta 1 --loss hinge %s",
                        flags);
    expect_status(r, 0);
    return r;
}

Test(train_scores, the_training_file_as_its_own_test_has_the_same_scores)
{
    static const char *const runs[] = {"",
                                       "--scale unit --ridge 0.1",
                                       "--scale standardize --solver erm",
                                       "--task metric --scale standardize",
                                       "--task mkl",
                                       "--task ranking --solver localized",
                                       "--solver oam --positive -1"};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran r =
            shell("pairbound train --json --data " HEART " --test - %s < " HEART, runs[k]);
        expect_close(number_at(r.json, "test_risk"), number_at(r.json, "risk"), 1e-14);
        cr_expect(json_equal(at(r.json, "test_auc"), at(r.json, "auc")), "%s", runs[k]);
        cr_expect_str_empty(r.err);
    }
}

Test(train_scores, test_rows_take_the_training_file_s_index_base)
{
    /* w is 1/2 at the written index 1 and -1/4 at index 9, so each test pair has the margin 1/4. */
    static const char *const train[] = {"1 1:0.5\n0 9:0.25\n", "1 0:0 1:0.5\n0 9:0.25\n"};
    static const char *const test[] = {"1 1:1 9:1\n0\n", "1 1:0.5\n0 0:7\n",
                                       "1 0:1 1:0.5 2:3\n0 0:7 2000000000:1\n", "1\n0 9:1 10:5\n"};
    for (size_t a = 0; a < PB_LENGTH(train); a++)
        for (size_t b = 0; b < PB_LENGTH(test); b++)
            cr_expect_eq(number_at(one_step(train[a], test[b], "").json, "test_risk"), 0.75 / 2,
                         "%s%s", train[a], test[b]);
    expect_text(one_step(train[0], test[1], "").err, "has an index 0");
    expect_text(one_step(train[0], test[3], "").err, "past the training file's 9");
}

Test(train_scores, test_rows_take_the_training_file_s_scaling)
{
    /* The mean is 20 and the deviation 10, so w = 2 and the test pair has the margin 2/10. */
    const ran r = one_step("1 1:30 2:5\n0 1:10 2:5\n", "1 1:1 2:9\n0 3:1\n", "--scale standardize");
    expect_close(number_at(r.json, "test_risk"), 0.8 / 2, 1e-15);
    /* w = 1, and a row's norm counts every feature. */
    const ran unit = one_step("1 1:30\n0\n", "1 1:3 2:4\n0\n", "--scale unit");
    expect_close(number_at(unit.json, "test_risk"), 0.4 / 2, 1e-15);
}

Test(train_scores, test_rows_take_the_training_file_s_classes)
{
    /* Of 1, 2, 3 and 4 the first two are positive, though alone the larger of 2 and 3 would be. */
    const char *train = "1 1:1\n4\n2\n3\n", *test = "2 1:1\n3\n";
    cr_expect_eq(number_at(one_step(train, test, "").json, "test_auc"), 1);
    cr_expect_eq(number_at(one_step(train, test, "--positive 1,3").json, "test_auc"), 0);
    cr_expect_eq(number_at(one_step(train, test, "--task ranking").json, "test_auc"), 1);
    const ran lopsided = one_step("1 1:1\n0\n", "0 1:1\n-1\n", "");
    cr_expect(json_is_null(at(lopsided.json, "test_auc")));
    expect_text(lopsided.err, "the label -1, which the training file lacks; it counts as negative");
    expect_text(lopsided.err, "only one class");
}

Test(train_scores, a_stream_can_be_tested)
{
    shell("head -n 200 " HEART " | sed 's/^-1/3/; s/^+1/7/' > train; "
          "tail -n 70 " HEART " | sed 's/^-1/3/; s/^+1/7/' > test");
    const ran file = shell(
                  "pairbound train --json --solver olp --scale unit --test test --data train"),
              piped = shell("pairbound train --json --solver olp --scale unit --test test --data - "
                            "< train");
    cr_expect_gt(number_at(file.json, "test_auc"), 0.8);
    cr_expect_neq(number_at(file.json, "test_auc"), number_at(file.json, "auc"));
    expect_close(number_at(piped.json, "test_auc"), number_at(file.json, "test_auc"), 1e-12);
    expect_close(number_at(piped.json, "test_risk"), number_at(file.json, "test_risk"), 1e-12);
    expect_text(shell("pairbound train --solver olp --risk exact --data - < train").err,
                "not kept");
}

Test(train_scores, the_risk_is_exact_sampled_or_left_out)
{
    const json_t *r[3];
    static const char *const methods[] = {"exact", "sampled", "none"};
    for (size_t k = 0; k < PB_LENGTH(methods); k++) {
        r[k] =
            shell("pairbound train --json --data " HEART " --test " HEART " --risk %s", methods[k])
                .json;
        cr_expect(json_equal(at(r[k], "w"), at(r[0], "w")));
        cr_expect(json_equal(at(r[k], "test_auc"), at(r[0], "auc")));
        cr_expect_str_eq(text_at(r[k], "risk_method"), k < 2 ? methods[k] : "");
    }
    cr_expect_neq(number_at(r[1], "risk"), number_at(r[0], "risk"));
    expect_close(number_at(r[1], "risk"), number_at(r[0], "risk"), 1e-3);
    expect_close(number_at(r[1], "test_risk"), number_at(r[0], "risk"), 1e-3);
    cr_expect(json_is_null(at(r[2], "risk")) && json_is_null(at(r[2], "test_risk")));
    expect_text(shell("pairbound train --data " HEART " | grep ^auc").out, "training rows");
}

Test(train_scores, many_rows_have_an_exact_risk_on_a_linear_task)
{
    shell("for k in {1..260}; do cat " HEART "; done > many");
    const ran many = shell("pairbound train --json --steps 500 --data many --test " HEART);
    cr_expect_str_eq(text_at(many.json, "risk_method"), "exact");
    expect_close(number_at(many.json, "risk") * (70199. / 70200),
                 number_at(many.json, "test_risk") * (269. / 270), 1e-14);
    const ran kernel = shell("pairbound train --json --steps 500 --data many --task mkl");
    cr_expect_str_eq(text_at(kernel.json, "risk_method"), "sampled");
    expect_text(kernel.err, "--risk exact");
}

Test(train_scores, refuses_a_bad_test_file_or_method)
{
    static const char *const runs[][2] = {
        {"--test absent", "absent: cannot open"},        {"--test <(echo 1 1:1)", "only one row"},
        {"--test <(echo 1 1:x)", "not a number"},        {"--test a --test b", "one --test"},
        {"--test - --pairs -", "can be standard input"}, {"--risk quick", "exact, sampled, none"}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++)
        expect_refusal(shell("pairbound train --data " HEART " %s", runs[k][0]), runs[k][1]);
}

Test(train_scores, a_long_w_is_printed_whole_and_exactly)
{
    const ran r = one_step("1 1:0.1\n0 70000:0.30000000000000004\n", "1\n0\n", "");
    cr_expect_eq(json_array_size(at(r.json, "w")), 70000);
    cr_expect_eq(number_at(r.json, "w.0"), 0.1);
    cr_expect_eq(number_at(r.json, "w.69999"), -(0.1 + 0.2));
}
