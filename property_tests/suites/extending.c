/* New claims: as the README and the tutorial write them, and in C. `make check-install` follows the
 * whole page on plugins. */
#include "property_tests/suites/support.h"

SUITE(extending);

Test(extending, the_tutorial_goes_from_a_slip_to_its_repair)
{
    const ran r = shell("PATH=${PAIRBOUND%%/*}:$PATH \"$TOP/property_tests/tools/follow\" "
                        "\"$TOP/docs/tutorial.md\" >log && cat log");
    expect_status(r, 0);
    expect_text(r.out, "exact; certified in ball arithmetic");
    expect_status(shell("grep -E '^my.echo +holds +1 .* powerless' log && "
                        "grep -E '^my.echo +holds .* 2/2 ' log"),
                  0);
}

Test(extending, the_claim_of_the_readme_holds_and_is_attained)
{
    const ran r = shell("sed -n '/^```python/,/^```$/{/```/!p}' \"$TOP/README.md\" >sgd.claim\n"
                        "pairbound verify sgd.claim --seconds 0.5 --json");
    expect_status(r, 0);
    cr_expect_gt(number_at(r.json, "claims.0.tightness"), 1.9 / 2);
    expect_status(shell("sed -i 's/<= 2\\*G/<= 1.9*G/' sgd.claim; pairbound verify sgd.claim"), 1);
}

/* The template as `new-claim` writes it, changed by `edit`, as the plugin p.so. */
static void build_plugin(const char *edit, const char *flags)
{
    expect_status(
        shell("rm -rf theorems; mkdir theorems; \"$TOP/property_tests/tools/new-claim\" my.bound\n"
              "{ cat theorems/my/bound.c; echo '#include "
              "\"theorems/plugin.h\"\nPB_PLUGIN(&pb_claim_my_bound);'; } | sed '%s' >p.c\n"
              "${CC:-cc} -std=c11 -shared -fPIC -I\"$TOP\" %s p.c -o p.so",
              edit, flags),
        0);
}

Test(extending, the_template_is_listed_tried_searched_and_reported)
{
    build_plugin("", "");
    expect_text(shell("pairbound list --plugin p.so").out, "my.bound");
    const ran r = shell("pairbound verify my.bound --plugin p.so --effort quick --json");
    expect_status(r, 0);
    cr_expect(number_at(r.json, "claims.0.controls.caught") == 2);
    expect_text(read_file("pairbound-out/report.html"), "The gradient is bounded");
    expect_text(shell("pairbound search my.bound --plugin p.so --bound 0.9*rhs").out,
                "my.bound.json --plugin p.so");
    expect_status(shell("pairbound replay pairbound-out/witnesses/my.bound.json --plugin p.so"), 1);
    expect_refusal(shell("\"$TOP/property_tests/tools/new-claim\" my.bound"), "exists already");
    expect_refusal(shell("\"$TOP/property_tests/tools/new-claim\" ../x"), "give an id");
}

Test(extending, a_missed_control_fails_the_run)
{
    build_plugin("s/0.99\\*rhs/2*rhs/", "");
    const ran r = shell("pairbound verify my.bound --plugin p.so --effort quick");
    expect_status(r, 1);
    expect_text(r.out, "missed   the control \"the bound less 1%\"");
}

Test(extending, an_instance_outside_its_hypotheses_is_an_error)
{
    build_plugin("s/PB_LIPSCHITZ/PB_SMOOTH, &/", "");
    expect_text(text_at(shell("pairbound verify my.bound --plugin p.so --effort quick --json").json,
                        "claims.0.reason"),
                "'smooth' fails");
}

Test(extending, fail_fast_stops_after_the_first_failure)
{
    build_plugin("s/0.99\\*rhs/2*rhs/", "");
    const ran r = shell(
        "sed s/my.bound\\\"/my.other\\\"/ p.c | ${CC:-cc} -shared -fPIC -I\"$TOP\" -x c - -o q.so\n"
        "pairbound verify lei.b1 'my.*' --plugin p.so --plugin q.so --effort quick --fail-fast "
        "--json");
    expect_status(r, 1);
    cr_expect(json_array_size(at(r.json, "claims")) == 2);
}

Test(extending, a_plugin_that_does_not_fit_is_refused)
{
    build_plugin("", "-DPB_PLUGIN_VERSION=99");
    expect_refusal(shell("pairbound list --plugin p.so"), "built for plugin version 99");
    build_plugin("s/\"my.bound\"/\"lei.b1\"/", "");
    expect_refusal(shell("pairbound list --plugin p.so"), "lei.b1 is a duplicate");
    build_plugin("s/\"my.bound\"/\"..\\/x\"/", "");
    expect_refusal(shell("pairbound list --plugin p.so"), "id must be");
    build_plugin("/PB_PLUGIN/d", "");
    expect_refusal(shell("pairbound list --plugin p.so"), "not a plugin");
    expect_refusal(shell("pairbound list --plugin p.c"), "cannot load");
}
