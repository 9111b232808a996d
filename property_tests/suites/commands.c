/* The commands of the public interface, as a script would use them. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(commands);

Test(commands, each_has_help_and_refuses_an_unknown_flag)
{
    static const char *const names[] = {"list",
                                        "explain",
                                        "verify",
                                        "search",
                                        "replay",
                                        "audit",
                                        "data",
                                        "train",
                                        "experiment stability",
                                        "experiment buffers",
                                        "merge"};
    const char *overview = shell("pairbound --help").out,
               *manual = shell("pairbound --man-page").out;
    for (size_t k = 0; k < PB_LENGTH(names); k++) {
        expect_text(overview, names[k]);
        expect_text(manual, names[k]);
        expect_text(shell("pairbound %s --help", names[k]).out, "--json");
        expect_text(shell("pairbound help %s", names[k]).out, "--json");
        expect_refusal(shell("pairbound %s --nonsense", names[k]), "--nonsense");
    }
}

Test(commands, bad_usage_is_status_2_with_the_cause)
{
    static const char *const bad[][2] = {
        {"", "Usage"},
        {"frobnicate", "not a command"},
        {"experiment", "stability or buffers"},
        {"explain", "usage"},
        {"explain thm3", "lei.thm3"},
        {"verify lei.b1 'nope*'", "no claim matches 'nope*'"},
        {"verify --seed -1", "--seed"},
        {"verify --threads 0", "--threads"},
        {"verify --effort some", "quick, standard, thorough"},
        {"verify --task chess", "auc"},
        {"verify --shard 3/2", "--shard"},
        {"verify --bound rhs", "exactly one claim"},
        {"verify lei.c4 --line x", "above, below"},
        {"search lei.cor5a", "rate"},
        {"verify lei.c4 --data \"$TOP/fixtures/data/heart_scale\"", "no claim applies"},
        {"verify lei.b1 --out ''", "--out"},
    };
    for (size_t k = 0; k < PB_LENGTH(bad); k++)
        expect_refusal(shell("pairbound %s", bad[k][0]), bad[k][1]);
    expect_status(shell("pairbound list >/dev/full"), 3);
}

Test(commands, bash_completes_commands_flags_and_claims)
{
    const ran r = shell("source <(pairbound --bash-completion)\n"
                        "try() { COMP_WORDS=(pairbound \"$@\"); COMP_CWORD=$#; _pairbound "
                        "pairbound; echo \"${COMPREPLY[*]}\"; }\n"
                        "try ver; try search --co; try explain lei.thm6.e; try experiment st");
    cr_expect_str_eq(r.out, "verify\n--cold\nlei.thm6.exp lei.thm6.exp.sharp\nstability\n");
}

Test(commands, list_has_every_claim_of_the_reference)
{
    const ran r = shell("comm -23 <(tail -n +2 \"$TOP/fixtures/expected.tsv\" | cut -f 1,2 | sort) "
                        "<(pairbound list | awk '{ print $1 \"\\t\" $3 }' | sort)");
    cr_expect_str_eq(r.out, "");
    const json_t *listed = shell("pairbound list 'lei.c4*' --json").json;
    cr_expect(number_at(listed, "format") == 1 && json_array_size(at(listed, "claims")) == 2);
    cr_expect_str_eq(text_at(listed, "claims.1.kind"), "tail");
    cr_expect_str_eq(text_at(listed, "claims.1.provenance"), "printed");
}

Test(commands, three_false_statements_are_printed_and_the_others_are_our_readings)
{
    const ran r = shell("pairbound list | awk '/a printed slip/ { print $1 }'");
    cr_expect_str_eq(r.out, "kar.rad.auc-lq.printed\nlei.c4.printed\nlei.h9.step.printed\n");
    expect_text(shell("pairbound explain lei.c4.printed").out, "violated, as a printed slip");
    expect_text(shell("pairbound explain lei.h5.printed").out, "violated, as a reading of ours");
    expect_text(shell("pairbound list lei.c4 lei.h5 lei.h10.step lei.d1c.smooth '*.literal'").err,
                "0 printed, 6 reconstructed and 0 derived");
}

Test(commands, our_own_golden_cases_are_counted_apart)
{
    const ran r = shell("pairbound verify lei.h3 lei.b1 --effort quick --json");
    cr_expect(number_at(r.json, "claims.0.own_goldens") == 0);
    cr_expect(number_at(r.json, "claims.1.own_goldens") == 1);
}

Test(commands, explain_shows_the_lines_the_keys_and_the_controls)
{
    const char *text = shell("pairbound explain lei.thm6.exp").out;
    expect_text(text, "mean_r2 <= 4*G^2*e*t*(1 + 4*t/n^2)*eta^2");
    expect_text(text, "dataset2");
    expect_text(text, "a doubled gradient");
    expect_text(shell("pairbound explain lei.h5.printed").out, "Repair");
    cr_expect_str_eq(text_at(shell("pairbound explain lei.b1 --json").json, "lines.0.rhs"),
                     "2*L*f");
}

Test(commands, the_catalogue_has_not_drifted)
{
    expect_status(shell("cd \"$TOP\" && \"${PYTHON:-python3}\" property_tests/tools/catalogue.py "
                        "pairbound \"$OLDPWD\" &&"
                        "diff docs/errata.md \"$OLDPWD/errata.md\" && ! diff docs/catalogue.md "
                        "\"$OLDPWD/catalogue.md\" | grep '^<'"),
                  0);
}

Test(commands, a_loss_narrows_the_named_instances_too)
{
    const ran r = shell("pairbound verify lei.thm3 --effort quick --loss hinge --bound '0.1*rhs'");
    expect_status(r, 2);
    expect_text(r.out, "'smooth' fails");
}

Test(commands, rounding_that_swamps_both_sides_decides_nothing)
{
    const ran r =
        shell("pairbound verify lei.b1 --effort quick --bound 'rhs + 1e30 - 1e30 - 1' --json");
    cr_expect_str_eq(text_at(r.json, "claims.0.verdict"), "inconclusive");
}

#define FEW "lei.b1 lei.thm6.exp 'lei.c4*' lei.alg1"

Test(commands, a_result_depends_on_the_seed_and_on_nothing_else)
{
    json_t *one = shell("pairbound verify " FEW " --effort quick --threads 1 --json").json;
    json_t *three = shell("pairbound verify " FEW " --effort quick --threads 3 --json").json;
    cr_assert(json_is_true(at(one, "ok")) && json_object_del(one, "run") == 0 &&
              json_object_del(three, "run") == 0);
    cr_expect(json_equal(one, three));
    cr_expect(
        json_equal(at(one, "claims.1"),
                   at(shell("pairbound verify lei.b1 --effort quick --json").json, "claims.0")));
    cr_expect(!json_equal(
        at(one, "claims.1"),
        at(shell("pairbound verify lei.b1 --effort quick --json --seed 2").json, "claims.0")));
}

Test(commands, colour_and_progress_appear_only_on_a_terminal)
{
    const ran piped = shell("pairbound verify " FEW " --effort quick");
    cr_expect(!strchr(piped.out, '\033') && !*piped.err);
    const ran shown = shell("TERM=xterm NO_COLOR= \"${PYTHON:-python3}\" -c 'import pty, sys; "
                            "pty.spawn(sys.argv[1:])' pairbound verify lei.b1 --effort quick");
    expect_text(shown.out, "\033[32mholds");
    expect_text(shown.out, "1/1, ");
}

Test(commands, awkward_data_raises_no_false_alarm)
{
    static const char *const files[] = {
        "1 1:1e150 2:3e150\n-1 1:2e150\n1 2:-1e150\n",
        "1 1:1e-150 2:3e-150\n-1 1:2e-150\n1 2:-1e-150\n",
        "1\n-1\n1 1:0\n-1 2:1\n",
        "1 1:1 2:2\n-1 1:1 2:2\n1 1:1 2:2\n",
        "1 1:1\n0 1:2\n0 2:1\n0 1:3 2:1e8\n0 1:-1\n",
    };
    for (size_t k = 0; k < PB_LENGTH(files); k++) {
        write_file("f", files[k]);
        const ran r = shell("pairbound verify 'lei.[Kbe]*' lei.thm3.step lei.h4.step "
                            "kar.olp.regret --data f --scale none --effort quick");
        expect_status(r, 0);
        if (k < 2)
            expect_text(shell("pairbound verify lei.b1 --data f --scale none --task auc").out,
                        "beyond double precision");
    }
}

/* The widest kernel of these two points is exp(-742.6), a subnormal number with three bits. */
Test(commands, a_run_that_underflows_is_no_violation)
{
    write_file("case", "{\"format\": 1, \"claim\": \"lei.alg1\", \"case\": {\"task\": \"mkl\","
                       "\"loss\": \"sigmoid\", \"t\": 2, \"eta\": 1, \"schedule\": \"pl\","
                       "\"dataset\": [{\"x\": [194.5], \"y\": 1}, {\"x\": [140], \"y\": -1}]}}");
    const ran r = shell("pairbound replay case");
    expect_text(r.out, "inapplicable");
    expect_text(r.out, "underflow");
}

Test(commands, a_sampled_violation_on_data_has_a_tightness)
{
    write_file("rows", "1 1:0\n-1 1:38\n1 1:-0.01\n");
    const ran r = shell("pairbound verify lei.h9.step.printed --data rows --scale none --task mkl"
                        " --effort quick --json");
    const json_t *claim = json_array_get(at(r.json, "claims"), 0);
    expect_text(text_at(claim, "verdict"), "violated");
    cr_expect(number_at(claim, "tightness") > 1);
}

Test(commands, a_run_that_fails_or_checks_nothing_is_not_ok)
{
    const ran r = shell("pairbound verify lei.c4 --data " HEART " --json --effort quick");
    expect_refusal(r, "no claim applies");
    cr_expect(json_is_false(at(r.json, "ok")));
    const ran merged = shell("pairbound verify lei.c4 --data " HEART
                             " --effort quick --shard 1/1 --out s >log &&\n"
                             "pairbound merge s/result.json --json");
    expect_refusal(merged, "no claim applies");
    cr_expect(json_is_false(at(merged.json, "ok")));
    const ran unwritten =
        shell("mkdir -p o/report.html; pairbound verify lei.b1 --effort quick --out o --json");
    expect_status(unwritten, 3);
    cr_expect(json_is_false(at(unwritten.json, "ok")));
}
