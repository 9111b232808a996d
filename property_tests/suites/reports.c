/* The files that a run leaves. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(reports);

#define WELL_FORMED                                                                                \
    "\"${PYTHON:-python3}\" -c 'import sys, xml.etree.ElementTree as E; [E.parse(f) for f in "     \
    "sys.argv[1:]]' "

Test(reports, the_page_stands_alone_and_has_a_plot_for_each_kind)
{
    static const char *const parts[] = {"All 5 claims are as expected",
                                        "<h2>Printed slips</h2>",
                                        "<mfrac>",
                                        "<msqrt>",
                                        "Tail against delta",
                                        "Measured against bound",
                                        "Distance from the reference law",
                                        "the slope allowed",
                                        "pairbound replay o/witnesses/lei.c4.printed.json",
                                        "href=\"./../build/coverage/html/index.html\""};
    expect_status(shell("mkdir -p build/coverage/html && touch build/coverage/html/index.html\n"
                        "pairbound verify lei.K lei.c4.printed lei.alg1 lei.cor5a lei.thm3 "
                        "--effort quick --out o &&" WELL_FORMED "o/junit.xml"),
                  0);
    const char *page = read_file("o/report.html");
    for (size_t k = 0; k < PB_LENGTH(parts); k++)
        cr_expect(strstr(page, parts[k]), "%s", parts[k]);
    cr_expect(!strstr(page, "http:") && !strstr(page, "https:") && !strstr(page, "<script") &&
              !strstr(page, "src="));
    char row[64];
    snprintf(row, sizeof row, "| lei.thm3 | holds | %.3g |",
             number_at(read_json("o/result.json"), "claims.4.tightness"));
    expect_text(read_file("o/summary.md"), row);
}

Test(reports, every_formula_is_set_as_mathematics)
{
    expect_status(shell("pairbound verify --effort quick --data \"$TOP/fixtures/data/heart_scale\" "
                        "--task auc --loss squared"),
                  0);
    cr_expect_str_eq(shell("grep -c '<math[^>]*><mtext>' pairbound-out/report.html").out, "0\n");
}

#define HOSTILE                                                                                    \
    "name=$'=<b>\"x,&\\033[31m\\377|\\n.svm'; cp \"$TOP/fixtures/data/heart_scale\" \"$name\"\n"

Test(reports, a_file_name_stays_text)
{
    static const char *const commands[] = {"experiment stability --repetitions 2",
                                           "experiment buffers --repetitions 1",
                                           "verify lei.b1 --bound '(1<2)*0.5*rhs' --effort quick"};
    for (size_t k = 0; k < PB_LENGTH(commands); k++) {
        const ran r = shell(HOSTILE "rm -rf o; pairbound %s --data \"$name\" --out o", commands[k]);
        expect_status(r, k == 2);
        cr_expect(!strchr(r.out, '\033') && !strchr(r.out, '\377'));
        expect_status(shell("shopt -s nullglob;" WELL_FORMED
                            "o/*.svg o/*.xml && ! grep -l '<b>\"x' o/*.html o/*.md"),
                      0);
        expect_text(read_file("o/report.html"), "=&#60;b&#62;&#34;x,&#38;\\x1b[31m");
        if (k < 2)
            expect_text(shell("cat o/*.csv").out, "\n\"'=<b>\"\"x,&\\x1b[31m?|\\x0a.svm\",");
    }
}

Test(reports, junit_has_the_time_of_each_case_and_of_all)
{
    static const char *const commands[] = {
        "verify lei.b1 lei.thm3 --effort quick",
        "verify lei.b1 lei.thm3 --effort quick --shard 1/1 --out s; pairbound merge s/result.json",
        "audit -- sh -c 'read hello; sleep 0.01; echo {\\\"protocol\\\": 1}; cat'"};
    for (size_t k = 0; k < PB_LENGTH(commands); k++)
        expect_status(
            shell("pairbound %s; " PYTHON " -c \"import xml.etree.ElementTree as E\n"
                  "suite = E.parse('pairbound-out/junit.xml').find('testsuite')\n"
                  "times = [float(case.get('time')) for case in suite]\n"
                  "assert min(times) > 0 and abs(sum(times) - float(suite.get('time'))) < 0.01\"",
                  commands[k]),
            0);
}
