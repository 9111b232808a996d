/* The small files of fixtures/inputs, and their like. */
#include "core/numeric/status.h"
#include "property_tests/report/verdicts.h"
#include "property_tests/suites/support.h"

SUITE(inputs);

#define INPUTS "\"$TOP\"/fixtures/inputs/"

Test(inputs, an_archive_is_refused_with_the_advice_to_unpack_it)
{
    expect_refusal(shell("pairbound data " INPUTS "set.tar.xz"), "a tar archive; unpack it");
    write_file("rows", "1 1:1\n0 1:2\n");
    static const char *const packers[] = {"tar -c", "tar -cz", "tar --format=posix -c"};
    for (size_t k = 0; k < PB_LENGTH(packers); k++)
        expect_refusal(shell("%s -f set rows && pairbound data set", packers[k]), "a tar archive");
    expect_refusal(shell("printf '7z\\xbc\\xaf\\x27\\x1c\\0\\4' | pairbound data -"),
                   "a 7z archive");
    expect_status(shell("{ printf '#%%256sustar\\n'; cat rows; } | pairbound data -"), 0);
}

Test(inputs, an_entry_of_three_parts_is_named)
{
    expect_refusal(shell("pairbound data " INPUTS "ffm.svm"),
                   "ffm.svm:1: an entry has three parts");
    expect_refusal(shell("echo '1 1: 2:3' | pairbound data -"), "value is missing");
}

Test(inputs, a_whole_number_in_a_case_file_may_be_of_any_size)
{
    const ran spelt = shell("pairbound replay --json " INPUTS "case_big_integer.json"),
              brief = shell("sed s/100000000000000000000/1e20/ " INPUTS "case_big_integer.json "
                            "| pairbound replay --json -");
    expect_status(spelt, 0);
    cr_expect(json_equal(spelt.json, brief.json));
}

Test(inputs, replay_checks_the_expected_values)
{
    const ran wrong = shell("pairbound replay --json " INPUTS "golden-wrong.json");
    expect_status(wrong, 3);
    cr_expect_str_eq(text_at(wrong.json, "verdict"), "error");
    expect_text(text_at(wrong.json, "reason"), "lhs is 0.141866828474987");
    static const struct {
        const char *value;
        int status;
    } runs[] = {{"0.141866828474987", 0},
                {"0.14186", 3},
                {"0.141866828474987, \"typo\": 1", 3},
                {"null", 3}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++)
        expect_status(
            shell("sed 's/99/%s/' " INPUTS "golden-wrong.json | pairbound replay -", runs[k].value),
            runs[k].status);
}

Test(inputs, a_witness_tells_its_rows_and_its_sides_apart)
{
    write_file("claim", "{\"tightest\": {\"file\": {\"case\": {\"z\": {\"x\": [1.000000000001]}, "
                        "\"z2\": {\"x\": [1.000000000002]}, \"eta\": 0.1}}}}");
    char text[1024] = "";
    FILE *file = fmemopen(text, sizeof text - 1, "w");
    pb_write_evidence(file, read_json("claim"), NULL);
    fclose(file);
    expect_text(text, "(1.000000000001)");
    expect_text(text, "(1.000000000002)");
    expect_text(text, " 0.1\n");
    expect_text(shell("pairbound verify kar.rad.auc-lq --bound 'rhs*(abs(X_p - 1700000002) > 0.1)' "
                      "--scale none --data " INPUTS "epoch2.svm")
                    .out,
                "x = (1700000002)");
    const ran sides = shell(
        "sed 's/\"expected\": {.*}}/\"bound\": \"0.14186682847496\"}/' " INPUTS
        "golden-wrong.json | pairbound replay - | awk '/^  [lr]hs/ {print $2}' | uniq | wc -l");
    cr_expect_str_eq(sides.out, "2\n");
}

Test(inputs, pairs_are_read_as_numpy_and_spreadsheets_save_them)
{
    static const char *const files[] = {INPUTS "pairs_savetxt.txt", "<(printf '0,1\\r\\n')",
                                        "<(echo '# i j'; echo 0.0, 1.0)", "<(echo '0;1')"};
    for (size_t k = 0; k < PB_LENGTH(files); k++) {
        const ran r = shell("pairbound train --json --eta 1 --data " INPUTS "epoch2.svm --pairs %s",
                            files[k]);
        cr_expect_eq(number_at(r.json, "w.0"), 0.5, "%s", files[k]);
    }
    static const char *const bad[][2] = {{"", "it has no pairs"},
                                         {"# i j\n\n", "it has no pairs"},
                                         {"0 1.5\n", "pairs:1: a line must hold two row numbers"},
                                         {"0 nan\n", "two row numbers"},
                                         {"0 1 0\n", "two row numbers"},
                                         {"-1 0\n", "rows from 0 to 1"},
                                         {"0 1e30\n", "rows from 0 to 1"}};
    for (size_t k = 0; k < PB_LENGTH(bad); k++) {
        write_file("pairs", bad[k][0]);
        expect_refusal(shell("pairbound train --data " INPUTS "epoch2.svm --pairs pairs"),
                       bad[k][1]);
    }
}

Test(inputs, every_command_takes_the_positive_labels)
{
    shell("cp " INPUTS "transductive.svm three; sed 's/^0/-1/' three > two");
    expect_text(shell("pairbound train --data three").err, "--positive LIST");
    static const char *const runs[][2] = {
        {"data", "positives"},
        {"train --data", "w"},
        {"train --solver olp --data - <", "w"},
        {"experiment stability --repetitions 2 --data", "datasets.0.curves"},
        {"experiment buffers --repetitions 1 --data", "datasets.0.curves"},
        {"verify lei.b1 --data", "claims.0.tightness_by_origin"}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran named = shell("pairbound %s three --json --positive +1", runs[k][0]),
                  two = shell("pairbound %s two --json", runs[k][0]);
        cr_expect_str_empty(named.err);
        cr_expect(json_equal(at(named.json, runs[k][1]), at(two.json, runs[k][1])), "%s",
                  runs[k][0]);
        expect_refusal(shell("pairbound %s three --positive 7", runs[k][0]), "none of its labels");
    }
}

Test(inputs, positive_labels_are_a_list_of_labels_and_ranges)
{
    write_file("rows", "-1 1:1\n0 1:2\n0.5 1:3\n2 1:4\n3 1:5\n");
    static const struct {
        const char *list;
        double positives;
    } lists[] = {{"-1", 1},   {"3,-1", 2},      {"'0.5, 2'", 2},
                 {"0..2", 3}, {"-1..0.5,3", 4}, {"2,9", 1}};
    for (size_t k = 0; k < PB_LENGTH(lists); k++)
        cr_expect_eq(
            number_at(shell("pairbound data rows --json --positive %s", lists[k].list).json,
                      "positives"),
            lists[k].positives, "%s", lists[k].list);
    expect_text(shell("pairbound data rows --positive 2,9").err, "has no label 9");
    static const char *const bad[] = {"''", "yes", "1,", "3..2", "1..", "'1 2'", "nan", "1-3"};
    for (size_t k = 0; k < PB_LENGTH(bad); k++)
        expect_refusal(shell("pairbound data rows --positive %s", bad[k]),
                       "--positive needs labels");
    expect_refusal(shell("pairbound data rows --positive -1..3"), "all of its labels");
    expect_refusal(shell("pairbound data rows --positive 2 --positive 3"), "once");
    expect_refusal(shell("pairbound verify lei.b1 --positive 1"), "needs --data");
}
