/* Plugins whose records are wrong, or unusual: the release's example with one thing changed. */
#include "core/numeric/status.h"
#include "property_tests/engine/claim_check.h"
#include "property_tests/suites/support.h"
#include "theorems/registry.h"

SUITE(plugins);

#define COMPILE "${CC:-cc} -std=c11 -w -shared -fPIC -I\"$TOP\" -x c - -o p.so || exit 9\n"
#define LONG_NAME "\"a_name_that_is_thirty_two_bytes_\""
#define TWELVE(entry) entry entry entry entry entry entry entry entry entry entry entry entry

static ran with_plugin(const char *edit, const char *command)
{
    write_file("edit", edit);
    return shell("sed -f edit " RELEASED "/plugin.c | " COMPILE
                 "pairbound %s --plugin p.so --effort quick",
                 command);
}

static void expect_refused(const char *const faults[][2], size_t count)
{
    for (size_t k = 0; k < count; k++)
        expect_refusal(with_plugin(faults[k][0], "verify my.cocoercive"), faults[k][1]);
}

Test(plugins, every_claim_of_the_tree_passes_the_same_check)
{
    pb_error error;
    for (size_t k = 0; pb_claim_at(k); k++)
        cr_expect(pb_claim_check(pb_claim_at(k), &error) == PB_OK, "%s", error.message);
}

Test(plugins, a_faulty_claim_is_refused)
{
    static const char *const faults[][2] = {
        {"s/PB_POINTWISE/77777/", "p.so: my.cocoercive: it has the unknown .kind 77777"},
        {"s/PB_PRINTED/-1/", "unknown .provenance -1"},
        {"s/.loss = \"squared\"/&, .effort = 3/", "unknown .effort 3"},
        {"s/.loss = \"sigmoid\"/&, .effort = 3/", "unknown .effort 3"},
        {"s/\"squared\"/" LONG_NAME "/", "from 1 to 31 bytes"},
        {"s/{\"w\", -2}/{0, -2}/", "a setting of an instance lacks"},
        {"/\\.title/d", "lacks a title"},
        {"s/{&parabola}/{" TWELVE("\\&parabola,") "\\&parabola}/", "limit of 12 instances"},
        {"s/{&parabola}/{0, \\&parabola}/", "one of its instances lacks"},
        {"s/.controls = {/&" TWELVE("{\"c\", \\&parabola},") "/", "limit of 12 controls"},
        {"s/\"a doubled gradient\"/0/", "one of its controls lacks its .name"},
        {"s/&concave/0/", "without an instance"},
        {"s/.lines = {/&" TWELVE("{0, \"1\", \"2\"},") "/", "limit of 12 lines"},
        {"s/\"L.inner\"}/&, {\"second\", .rhs = \"1\"}/", "one of its lines lacks its .lhs"},
        {"s/\"L.inner\"}/&, {0, \"1\", \"2\"}/", "'bound' is used twice"},
        {"s/{{.lhs/{{\"\\\\xe9\", .lhs/", "not UTF-8"},
        {"s/, .rhs = \"L.inner\"//", "lacks a side"},
        {"s/PB_SMOOTH/" TWELVE("{\"h\", \"1\"},") "/", "limit of 8 hypotheses"},
        {"s/PB_SMOOTH/{\"smooth\"}/", "'smooth' lacks its .formula"},
        {"s/PB_SMOOTH/PB_CONVEX/", "'convex' is used twice"},
        {"s/L.inner/L*iner/", "iner"},
        {"s/0.99.rhs/0.99*/", "the constant less 1%: my.cocoercive"},
        {"s/.waive = \"convex\"/.waive = \"concave\"/", "no hypothesis is named 'concave'"},
        {"s/PB_PLUGIN(.*)/PB_PLUGIN(0)/", "has no claim"},
    };
    expect_refused(faults, PB_LENGTH(faults));
}

#define FIRST_FIELD(field) "s/.fields = {/&" field ",/"

Test(plugins, a_faulty_measure_is_refused)
{
    static const char *const faults[][2] = {
        {"/\\.run/d", "a measure with its .run"},
        {FIRST_FIELD("{\"x\", \"\", 12}"), "'x' has the unknown .type 12"},
        {FIRST_FIELD("{\"x\", \"\", PB_REAL, 4}"), "unknown .domain 4"},
        {FIRST_FIELD("{" LONG_NAME ", \"\", PB_REAL}"), "from 1 to 31 bytes"},
        {FIRST_FIELD("{\"w\", \"\", PB_REAL}"), "'w' is used twice"},
        {FIRST_FIELD("{0, \"\", PB_REAL}"), "one of its fields lacks its .name"},
        {FIRST_FIELD(TWELVE("{\"x\"},{\"y\"},") "{\"z\"}"), "limit of 20 fields"},
        {FIRST_FIELD("{\"x\", \"\", PB_WORD}"), ".words"},
        {FIRST_FIELD("{\"x\", \"\", PB_WORD, .words = (const char *const[]){0}}"), ".words"},
        {FIRST_FIELD("{\"x\", \"\", PB_NEIGHBOUR}"), "must come right after a sample"},
        {FIRST_FIELD("{\"x\", \"\", PB_COUNT, .least = 3, .most = 2}"), ".least above .most"},
        {FIRST_FIELD("{\"x\", \"\", PB_POINTS, .most = -1}"), "past the limit"},
        {FIRST_FIELD("{\"x\", \"\", PB_POINT, .most = 2}"), "takes no .least"},
        {FIRST_FIELD("{\"x\", \"\", PB_REAL, .from = 2, .to = 1}"), ".from <= .to"},
        {FIRST_FIELD("{\"x\", \"\", PB_REAL, .to = INFINITY}"), ".from <= .to"},
        {FIRST_FIELD("{\"inner\", \"\", PB_REAL}"), "'inner' is used twice"},
        {"s/.quantities = {/&" TWELVE("{\"a\"},{\"b\"},{\"c\"},{\"d\"},") "/",
         "limit of 44 quantities"},
    };
    expect_refused(faults, PB_LENGTH(faults));
}

Test(plugins, headers_with_another_limit_are_noticed)
{
    expect_refusal(shell("mkdir theorems; sed 's/LINES = 12/LINES = 13/' \"$TOP/theorems/claim.h\" "
                         ">theorems/claim.h\n"
                         "cat theorems/claim.h " RELEASED "/plugin.c | " COMPILE
                         "pairbound list --plugin p.so"),
                   "headers with other limits");
}

Test(plugins, text_that_is_only_shown_may_be_left_out)
{
    const char *edit = "/\\.source\\|\\.statement\\|two gradients/d; s/\"the squared loss, an "
                       "equality\"/0/; s/\"one point\"/0/";
    expect_status(with_plugin(edit, "explain my.cocoercive"), 0);
    const ran r = with_plugin(edit, "verify my.cocoercive --bound 0.5*rhs");
    expect_status(r, 1);
    expect_text(r.out, "an instance without a name");
}

Test(plugins, a_measure_with_the_name_of_ours_is_not_read_as_ours)
{
    static const char *const edits[] = {"s/two gradients/chaos/", "s/two gradients/twin steps/",
                                        "s/two gradients/U-statistic/"};
    for (size_t k = 0; k < PB_LENGTH(edits); k++) {
        const ran r = with_plugin(edits[k], "verify my.cocoercive --bound 0.5*rhs --json");
        expect_status(r, 1);
        cr_expect(json_is_false(at(r.json, "claims.0.counterexample.certified")));
    }
}

Test(plugins, a_claim_on_a_measure_of_ours_is_certified)
{
    const ran r =
        with_plugin("s/measure.constants.h/measure\\/one_pair.h/; 1i #include "
                    "\"theorems/measure/constants.h\"\n"
                    "s/&two_gradients/\\&pb_measure_loss/; s/change^2/grad^2/; s/L.inner/2*L*f/",
                    "verify my.cocoercive --bound 0.5*rhs --json");
    expect_status(r, 1);
    cr_expect(json_is_true(at(r.json, "claims.0.counterexample.certified")));
}

Test(plugins, a_number_that_is_read_as_a_point_is_an_error)
{
    const ran r = with_plugin("/the first example/s/PB_POINT/PB_REAL/; s/{&parabola}/{0}/",
                              "verify my.cocoercive --bound rhs --json");
    expect_text(text_at(r.json, "claims.0.reason"), "asks for points");
}

Test(plugins, a_measure_that_exits_is_no_pass)
{
    const ran r = with_plugin("1i #include <stdlib.h>\ns/pb_admit(lab)/exit(0)/",
                              "verify my.cocoercive --threads 1");
    expect_status(r, 3);
    expect_text(r.err, "before it was done");
}
