/* `prove`: known worst cases, false bounds, certificates and witnesses. The values were computed by
 * two other solvers, from models written by hand, or are in closed form. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(proofs);

#define PROVE                                                                                      \
    "pairbound prove --json --claims \"$TOP/fixtures/claims/textbook.claim\" --claims "            \
    "\"$TOP/fixtures/claims/descent.claim\" "

typedef struct {
    const char *arguments;
    double upper, lower; /* lower is what real losses reach, where that is less */
} known;

static const known worst_cases[] = {
    {"lei.b1 --set L=1", 1},
    {"lei.e1 --set L=1,eta=2", 1},
    {"lei.e1 --set L=1,eta=2.5 --waive 'small steps'", 1.5},
    {"lei.thm3.step --set L=1,eta=0.5,t=1 --line hit", 1},
    {"lei.thm3.step --set L=3,eta=0.1,t=2 --line miss", 1},
    {"lei.thm6.step --set G=1,eta=1,t=1 --line hit", 1},
    {"lei.thm6.step --set G=0.3,eta=7,t=2 --line miss", 1},
    {"lei.thm6.path --set t=4,eta=1,G=1 --line after", 0.4146723},
    {"lei.thm6.exp --set n=2,t=3,eta=1,G=1", 0.2759096},
    {"lei.thm6.exp --set n=4,t=2,eta=1,G=1", 0.2145963},
    {"lei.thm6.exp --set n=4,t=3,eta=1,G=1", 0.2612682, 0.2471567},
    {"lei.d1a --set t=4,eta=0.5,G=1 --line iterates", 1},
    {"lei.d1a --set t=4,eta=1/8,G=1 --line iterates --assume 'w_norm == 1'", 13.0 / 17, -1},
    {"lei.d1a --set t=4,eta=1/8,G=1 --line average --assume 'w_norm == 1'", 13.0 / 17, -1},
    {"lei.d1b.1 --set t=1,eta=0.5,L=1", 0.6403882},
    {"lei.d1b.2 --set t=1,eta=0.5,L=1", 0.75},
    {"lei.d1b.1 --set t=10,eta=0.1,L=1", 0.802583},
    {"textbook.regret --set T=10,eta=0.5,L=1 --line first", 0.773826},
    {"textbook.regret --set T=10,eta=0.5,L=1 --line second", 0.886721},
    {"lei.f3 --set n=10,sigma=1,G=1 --line distance", 1},
    {"descent.rate --set T=5,eta=1,L=1,sigma=0", 1},
    {"descent.rate --set T=10,eta=1,L=1,sigma=0", 1},
    {"textbook.linear --set T=3,eta=1,L=1,sigma=0.1", 0.531441},
    {"textbook.subgradient --set T=9,eta=1/3,G=1", 1.0 / 3},
    {"textbook.projected --set T=4,eta=0.5,R=1,G=1", 1},
    {"textbook.heavy --set T=4,beta=0.5,L=1", 1.8229078},
    {"textbook.nesterov --set T=6,L=1", 1.4561325},
    {"classic.sgd.convex --set T=3,n=4,eta=0.5,G=1,L=1", 1},
};

Test(proofs, known_worst_cases_are_enclosed)
{
    for (const known *k = worst_cases; k < worst_cases + PB_LENGTH(worst_cases); k++) {
        const ran r = shell(PROVE "%s", k->arguments);
        const double upper = number_at(r.json, "proofs.0.upper"),
                     lower = number_at(r.json, "proofs.0.lower");
        expect_status(r, k->upper > 1);
        cr_expect_str_eq(text_at(r.json, "proofs.0.verdict"), k->upper > 1 ? "violated" : "proved",
                         "%s", k->arguments);
        cr_expect(fabs(upper - k->upper) <= (k->upper == 1 ? 0 : 2e-6), "%s: upper is %.9g",
                  k->arguments, upper);
        cr_expect(!(lower > upper), "%s", k->arguments);
        cr_expect(k->lower < 0 || fabs(lower - (k->lower > 0 ? k->lower : k->upper)) <= 1e-5,
                  "%s: lower is %.9g", k->arguments, lower);
        if (k->upper <= 1)
            expect_status(
                shell("pairbound prove --check '%s'", text_at(r.json, "proofs.0.certificate")), 0);
    }
}

Test(proofs, a_bound_just_below_the_worst_case_is_not_proved)
{
    for (const known *k = worst_cases; k < worst_cases + PB_LENGTH(worst_cases); k++) {
        if (k->lower > 0 || strstr(k->arguments, "=10"))
            continue;
        const ran r = shell(PROVE "%s --bound '%.9f*rhs'", k->arguments, k->upper * (1 - 1e-6));
        expect_status(r, 1);
        cr_expect(json_is_null(at(r.json, "proofs.0.certificate")), "%s", k->arguments);
    }
}

Test(proofs, an_unbounded_problem_has_no_upper_bound)
{
    const ran r = shell(PROVE "textbook.unbounded --vary L=1,inf");
    expect_status(r, 1);
    cr_assert(json_array_size(at(r.json, "proofs")) == 4);
    for (size_t k = 0; k < 4; k++) {
        const json_t *proof = json_array_get(at(r.json, "proofs"), k);
        cr_expect(json_is_null(at(proof, "upper")) &&
                  strcmp(text_at(proof, "verdict"), "proved") != 0);
    }
}

/* Late hits are worst, and the real solver follows the path. */
Test(proofs, a_witness_fixes_its_draws_and_replays)
{
    const ran r = shell(PROVE "lei.thm6.path --line after --set t=9,eta=1,G=1 --assume 'step == 9 "
                              "and K == 3' --bound '0.45*rhs'");
    expect_status(r, 1);
    expect_close(0.45 * number_at(r.json, "proofs.0.upper"), 0.5058517, 1e-6);
    expect_close(0.45 * number_at(r.json, "proofs.0.lower"), 0.5058517, 1e-6);
    const char *witness = text_at(r.json, "proofs.0.witness");
    cr_expect(json_array_size(at(read_json(witness), "worst_case.path")) == 18);
    const ran again = shell("pairbound replay '%s' --json", witness);
    expect_status(again, 1);
    expect_close(number_at(again.json, "lhs"), 86.332021, 1e-6);
}

static ran after_a_change(const char *command, const char *path, const char *change)
{
    return shell(PYTHON " -c 'import json, sys\nc = json.load(open(sys.argv[1]))\n%s\njson.dump(c, "
                        "open(\"changed.json\", \"w\"))' '%s' && pairbound %s changed.json",
                 change, path, command);
}

Test(proofs, an_altered_certificate_is_refused)
{
    static const char *const changes[] = {
        "c[\"set\"][\"t\"] = \"2\"",
        "c[\"set\"][\"n\"] = 5",
        "del c[\"set\"][\"G\"]",
        "c[\"set\"][\"eta\"] = \"1/0\"",
        "c[\"bound\"] = \"0.26*rhs\"",
        "c[\"upper\"] = 0.5",
        "c[\"waive\"] = [\"convex\"]",
        "c[\"claim\"] = \"lei.thm6.hp\"",
        "c[\"text\"] = c[\"text\"].replace(\"<= 4*G^2*e*t\", \"<= 3*G^2*e*t\")",
        "c[\"problems\"] = []",
        "c[\"problems\"] *= 2",
        "c[\"problems\"][0][\"bound\"] = \"1\"",
        "c[\"problems\"][0][\"weights\"].pop()",
        "c[\"problems\"][0][\"weights\"].reverse()",
        "w = c[\"problems\"][0][\"weights\"]; w[:] = [\"0\"]*len(w)",
        "w = c[\"problems\"][0][\"weights\"]; w[:] = [\"-\" + x for x in w]",
        "c = [c]",
    };
    const ran r = shell(PROVE "lei.thm6.exp --set n=4,t=3,eta=1,G=1 --bound '0.27*rhs'");
    const char *path = text_at(r.json, "proofs.0.certificate");
    expect_text(after_a_change("prove --check", path, "pass").out,
                "valid: lei.thm6.exp, line bound, has lhs/rhs <= 0.96766");
    for (size_t k = 0; k < PB_LENGTH(changes); k++) {
        const ran changed = after_a_change("prove --check", path, changes[k]);
        cr_expect(changed.status == 1 && strstr(changed.out, "is invalid"), "%s: %s%s", changes[k],
                  changed.out, changed.err);
    }
}

Test(proofs, a_witness_outside_its_class_is_refused)
{
    static const char *const changes[][2] = {
        {"c[\"worst_case\"][\"G\"] = 0.5", "steeper than G"},
        {"c[\"worst_case\"][\"losses\"][0][\"planes\"].pop()", "may be negative"},
        {"c[\"worst_case\"][\"losses\"][0][\"planes\"][0].pop()", "1 + d numbers"},
        {"c[\"worst_case\"][\"path\"][0] = [7, 2]", "a path is a list"},
        {"del c[\"worst_case\"]", "go together"},
    };
    const ran r = shell(PROVE "lei.thm6.path --line after --set t=3,eta=1,G=1 --bound rhs/9");
    for (size_t k = 0; k < PB_LENGTH(changes); k++)
        expect_refusal(after_a_change("replay", text_at(r.json, "proofs.0.witness"), changes[k][0]),
                       changes[k][1]);
}

Test(proofs, the_report_shows_the_weighted_sum)
{
    const ran r = shell("pairbound prove lei.e1 --set L=1,eta=2");
    expect_text(r.out, "at L=1, eta=2: proved");
    expect_text(r.out, "4       convexity and smoothness, from x1 to x2  D >= |e|^2/(2 L)");
    expect_text(read_file("pairbound-out/report.html"), "convexity and smoothness, from x2 to x1");
}

Test(proofs, what_cannot_be_modelled_is_named)
{
    static const char *const refused[][2] = {
        {"lei.thm6.hp --set n=4,t=2,eta=1,G=1,delta=0.1", "not about a tail"},
        {"lei.thm6.exp --set n=4,t=2,G=1", "eta has no value"},
        {"lei.thm6.exp --set n=4,t=8,eta=1,G=1", "past the limit"},
        {"lei.e1 --set L=1,eta=3", "the hypothesis 'small steps' fails"},
        {"lei.b1", "the hypothesis 'smooth' fails"},
        {"lei.b1 --set L=1 --bound 'kappa*f'", "has no kappa"},
        {"lei.b1 --set L=1 --bound 'f^2'", "one_pair.claim:"},
        {"descent.rate --set T=60,eta=1,L=1", "past the limit"},
        {"classic.sgd.lower --set G=1", "exists"},
        {"solver.sgd", "written in C"},
    };
    for (size_t k = 0; k < PB_LENGTH(refused); k++) {
        const ran r = shell(PROVE "%s", refused[k][0]);
        expect_status(r, 2);
        expect_text(text_at(r.json, "proofs.0.reason"), refused[k][1]);
    }
    expect_refusal(shell(PROVE "lei.e1 --set L=1,eta=-1"), "eta must be positive");
    expect_refusal(shell(PROVE "lei.e1 --set L=1,sigma=2,eta=1"), "below its ridge");
    expect_refusal(shell(PROVE "lei.thm6.exp --set t=2.5"), "whole number");
    expect_refusal(shell("pairbound prove"), "--check");
}

/* Each of these is false, in a way that a careless model would hide. */
Test(proofs, the_model_assumes_nothing_that_the_text_does_not_say)
{
    static const char *const claims[][2] = {
        {"given S2: neighbour(S), D: population\n"
         "    gap = 0\n"
         "    if pick(2) == 0:\n"
         "        k, z = pick(4), draw(D)\n"
         "    else:\n"
         "        k, i = pick(1), pick(n)\n"
         "        gap = norm(grad(w, S[i]) - grad(w, S2[i]))\n"
         "    check gap <= G",
         "n=3,G=1"},
        {"unused = argmin(S, 1, w)\n    check 0 <= dot(risk_grad(w, S) - risk_grad(2*w, S), -w)",
         "L=1"},
        {"given D: population, D2: population\n"
         "    first = risk(w, D) < risk(w, D2)\n"
         "    z, z2 = coupled(draw(D if first else D2), draw(D2 if first else D))\n"
         "    check f(w, z2) - f(w, z) <= 0.001",
         "L=1"},
        {"assume convex\n    check norm(risk_grad(argmin(S), S)) <= 0.01", "sigma=1"},
        {"check risk(w, S) % G <= 0.01", "L=1"},
    };
    for (size_t k = 0; k < PB_LENGTH(claims); k++) {
        char text[600];
        snprintf(text, sizeof text,
                 "claim my.false:\n    given loss: pointwise, w: weights, S: sample\n    %s\n",
                 claims[k][0]);
        write_file("false.claim", text);
        const ran r = shell("pairbound prove false.claim --json --set %s", claims[k][1]);
        cr_expect(*text_at(r.json, "proofs.0.verdict") &&
                      !(number_at(r.json, "proofs.0.upper") <= 1),
                  "%s%s", text, r.err);
    }
}

Test(proofs, a_gradient_and_a_normal_may_cancel_and_a_minimum_is_replayed)
{
    write_file("true.claim",
               "claim my.true:\n"
               "    given loss: pointwise, S: sample, start: weights, u: weights\n"
               "    assume convex and norm(u) <= 1 and norm(start) <= 1\n"
               "    w = project(start - risk_grad(start, S)/L, 1)\n"
               "    w = project(w - risk_grad(w, S)/L, 1)\n"
               "    check projected: risk(w, S) - risk(u, S) <= L*norm(start - u)^2/4\n"
               "    best = argmin(S)\n"
               "    check least: risk(u, S) - best.value <= L*norm(u - best)^2\n");
    const ran r = shell("pairbound prove true.claim --json --set L=1");
    expect_status(r, 0);
    expect_close(number_at(r.json, "proofs.0.upper"), 0.5, 1e-6);
    expect_close(number_at(r.json, "proofs.1.upper"), 0.5, 1e-6);
}

Test(proofs, other_draws_are_walked)
{
    write_file("draws.claim",
               "claim my.draws:\n"
               "    given loss: pointwise, S: sample, w: weights\n"
               "    g = grad(w, S[permutation(n)[0]])\n"
               "    check walk: E(norm(sign()*g + sign()*g)^2) <= 2*G^2\n"
               "    check coins: E(norm((binomial(3, 1/3) + coin(1/4))*g)) <= 5*G/4\n"
               "claim my.population:\n"
               "    given loss: pointwise, D: population, w: weights\n"
               "    assume convex\n"
               "    check E(f(w, draw(D))) <= risk(w, D)\n");
    const ran r = shell("pairbound prove draws.claim --set G=2,n=2 --json");
    expect_status(r, 0);
    for (size_t k = 0; k < 3; k++)
        cr_expect(number_at(json_array_get(at(r.json, "proofs"), k), "upper") == 1, "%s", r.out);
}

/* These ratios do not depend on the step or on G, so the search may vary those. */
Test(proofs, the_search_finds_nothing_above_a_proved_ratio)
{
    skip_in_slow_build();
    static const char *const pairs[][2] = {
        {"lei.thm6.exp --set n=4,t=2,eta=1,G=1", "lei.thm6.exp --range n=4..4 --range t=2..2"},
        {"lei.thm6.path --line after --set t=3,eta=1,G=1",
         "lei.thm6.path --line after --range t=3..3"},
        {"classic.previous --set n=4,T=2,eta=2,G=1,L=1",
         "classic.previous --range n=4..4 --range T=2..2"},
    };
    for (size_t k = 0; k < PB_LENGTH(pairs); k++) {
        const double upper = number_at(shell(PROVE "%s", pairs[k][0]).json, "proofs.0.upper");
        cr_expect(upper < 0.9);
        expect_status(
            shell("pairbound search %s --bound '%.17g*rhs' --effort quick", pairs[k][1], upper), 0);
        expect_status(
            shell("pairbound search %s --bound '%.17g*rhs' --effort quick", pairs[k][1], upper / 2),
            1);
    }
}
