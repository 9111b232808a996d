/* `verify --baseline`. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(baselines);

#define RUN "pairbound verify lei.b1 --effort quick "

static ran against_changed_baseline(const char *change)
{
    return shell("[ -e whole ] || pairbound verify lei.thm3 --effort quick --json >whole\n"
                 "sed '%s' whole >before && pairbound verify 'lei.thm3' 'lei.b*' --effort quick "
                 "--baseline before",
                 change);
}

Test(baselines, a_baseline_notices_what_was_lost)
{
    static const char *const losses[][2] = {
        {"s/\"tightness\": [0-9.]*/\"tightness\": 2/", "the tightness is"},
        {"s/2 in place of 16/another/", "the control \"another\""},
        {"s/\"caught\": [0-9]*/\"caught\": 99/", "against 99"},
        {"s/\"id\": \"lei.thm3\"/\"id\": \"lei.bygone\"/", "this build has not"},
        {"s/\"verdict\": \"holds\"/\"verdict\": \"violated\"/", "verdict was violated"},
    };
    expect_status(against_changed_baseline(""), 0);
    for (size_t k = 0; k < PB_LENGTH(losses); k++) {
        const ran r = against_changed_baseline(losses[k][0]);
        expect_status(r, 1);
        expect_text(r.out, losses[k][1]);
    }
    expect_refusal(against_changed_baseline("1d"), "not valid JSON");
    expect_refusal(against_changed_baseline("s/\"claims\"/\"other\"/"), "no claims");
}

Test(baselines, what_is_not_a_result_is_refused)
{
    static const char *const others[][2] = {
        {"pairbound list --json", "not a result of `verify`"},
        {"pairbound explain lei.b1 --json", "not a result of `verify`"},
        {"cat " RELEASED "/shards/buffers-1.json", "not a result of `verify`"},
        {RUN "--json | sed 's/\"holds\"/\"Holds\"/'", "its claim 1 lacks"},
        {RUN "--json | sed 's/\"controls\"/\"c\"/'", "its claim 1 lacks"},
        {"pairbound verify lei.thm3 --effort quick --loss hinge --bound rhs --json",
         "nothing to compare"},
    };
    for (size_t k = 0; k < PB_LENGTH(others); k++)
        expect_refusal(shell("%s >before; " RUN "--baseline before", others[k][0]), others[k][1]);
}

Test(baselines, a_run_does_not_overwrite_its_baseline)
{
    static const char *const flags[] = {
        "--baseline o/result.json --out o", "--baseline ./o/../o/result.json --out \"$PWD/o/\"",
        "--baseline link --out o", "--baseline - --out o <o/result.json"};
    expect_status(shell(RUN "--out o; cp o/result.json o/kept.json; ln -s o/result.json link"), 0);
    for (size_t k = 0; k < PB_LENGTH(flags); k++)
        expect_refusal(shell(RUN "%s", flags[k]), "would overwrite");
    expect_refusal(
        shell(RUN "--baseline link --shard 1/1 --out s; pairbound merge s/result.json --out o"),
        "would overwrite");
    expect_status(shell("cmp o/result.json o/kept.json && " RUN "--baseline o/kept.json --out o"),
                  0);
}
