/* Claims in text, as a user runs them. */
#include <stdlib.h>

#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(language);

#define CLAIMS "\"$TOP/fixtures/claims\""

static const json_t *claim_of(const json_t *result, const char *id)
{
    size_t k;
    const json_t *claim;
    json_array_foreach (at(result, "claims"), k, claim)
        if (pb_json_is(claim, "id", id))
            return claim;
    cr_assert_fail("no claim %s", id);
    return NULL;
}

Test(language, the_examples_give_their_verdicts)
{
    const ran r = shell("pairbound verify " CLAIMS
                        "/{descent,stability,theorem3}.claim --effort quick --json");
    size_t k;
    const json_t *claim;
    expect_status(r, 1);
    json_array_foreach (at(r.json, "claims"), k, claim)
        cr_expect_str_eq(text_at(claim, "verdict"),
                         pb_json_is(claim, "id", "pointwise.halved") ? "violated" : "holds");
    cr_expect(k == 7 &&
              json_is_true(at(claim_of(r.json, "pointwise.halved"), "counterexample.certified")));
    expect_text(read_file("pairbound-out/report.html"), "<h4>Algorithm</h4>");
}

/* In verdicts.claim the first word of an id is the verdict that it must get. */
Test(language, every_kind_of_line_gets_its_verdict)
{
    const ran r =
        shell("pairbound verify " CLAIMS "/verdicts.claim --effort quick --seconds 0.05 --json");
    size_t k;
    const json_t *claim;
    json_array_foreach (at(r.json, "claims"), k, claim) {
        const char *id = text_at(claim, "id"), *verdict = text_at(claim, "verdict");
        cr_expect(strncmp(id, verdict, strlen(verdict)) == 0, "%s is %s: %s", id, verdict,
                  text_at(claim, "reason"));
    }
    cr_assert(k > 20, "%s", r.err);
    expect_text(text_at(claim_of(r.json, "inconclusive.no_range"), "reason"), "E(X, low, high)");
    expect_text(text_at(claim_of(r.json, "error.index"), "reason"), "verdicts.claim:");
    cr_expect(number_at(claim_of(r.json, "holds.overflow"), "overflowed") > 0);
}

/* The sides are those that release 0.1.0 gives for lei.thm3, on its golden cases with eta = 1/4. */
Test(language, theorem_3_as_a_user_writes_it_has_the_released_values)
{
    static const struct {
        const char *loss;
        double lhs, rhs;
    } cases[] = {{"logistic", 0.01651447322246768, 0.5206017531072384},
                 {"squared", 0.16103616467228646, 3.932537142343607}};
    for (size_t k = 0; k < PB_LENGTH(cases); k++) {
        json_t *file = shell("cat \"$TOP/fixtures/golden/lei.thm3--%s.json\"", cases[k].loss).json;
        json_object_set_new(file, "claim", json_string("text.thm3"));
        json_object_set_new(at(file, "case"), "eta", json_real(0.25));
        json_object_del(file, "expected");
        char *text = json_dumps(file, 0);
        write_file("case", text);
        free(text);
        const ran r = shell("pairbound replay case --json --claims " CLAIMS "/theorem3.claim");
        cr_expect_str_eq(text_at(r.json, "method"), "exact");
        expect_close(number_at(r.json, "lhs"), cases[k].lhs, 1e-12);
        expect_close(number_at(r.json, "rhs"), cases[k].rhs, 1e-12);
    }
}

Test(language, a_new_claim_holds_and_its_slip_leaves_a_witness_that_replays_alone)
{
    expect_status(shell("pairbound new my.bound && pairbound verify my.bound.claim --effort quick"),
                  0);
    expect_text(shell("cp my.bound.claim MY.CLAIM; pairbound list MY.CLAIM").out, "my.bound");
    expect_refusal(shell("pairbound list my.claim.txt"), "must end in .claim");
    expect_refusal(shell("pairbound new my.bound"), "File exists");
    expect_refusal(shell("pairbound new ../up"), "a claim's id");
    expect_refusal(shell("pairbound new lei.b1"), "exists already");
    expect_status(
        shell("sed 's/<= 2\\*G/<= 1.9*G/' my.bound.claim >slip.claim; pairbound search slip.claim"),
        1);
    expect_status(shell("rm slip.claim; pairbound replay pairbound-out/witnesses/my.bound.json"),
                  1);
    expect_status(
        shell("pairbound replay pairbound-out/witnesses/my.bound.json --claims my.bound.claim"), 0);
}

#define HUBER                                                                                      \
    "surrogate %s(u):\\n  has convex, slope <= 1, curvature <= 1\\n  r = max(0, 1 - u)\\n  "       \
    "return r^2/2 if r <= 1 else r - 1/2\\n"

Test(language, a_surrogate_works_in_built_in_claims_and_travels_with_a_witness)
{
    expect_status(shell("printf '" HUBER "' >g.claim\n"
                        "pairbound verify lei.b1 lei.thm6.exp kar.olp.regret --claims g.claim "
                        "--loss mine --effort quick",
                        "mine"),
                  0);
    expect_status(shell("pairbound search lei.b1 --claims g.claim --loss mine --bound 0.9*rhs"), 1);
    const ran r = shell("rm g.claim; pairbound replay pairbound-out/witnesses/lei.b1.json --json");
    expect_status(r, 1);
    cr_expect(json_is_true(at(r.json, "certified")));
    /* Under the name of one of ours it is not held to our definition, nor to our golden values. */
    expect_status(shell("printf '" HUBER "' >g.claim\n"
                        "pairbound verify lei.b1 lei.K lei.thm3 --claims g.claim --effort quick",
                        "logistic"),
                  0);
}

Test(language, a_hypothesis_may_be_added_on_a_path_or_dropped)
{
    write_file("a.claim", "claim a.b:\n  given T: count, x: positive\n  assume small: x <= 1\n"
                          "  for t in range(T):\n    check x*t <= 5\n");
    expect_status(shell("pairbound verify a.claim --effort quick"), 1);
    expect_status(shell("pairbound verify a.claim --effort quick --assume 'T <= 6'"), 0);
    expect_status(shell("pairbound verify a.claim --effort quick --assume 'T <= 6' --waive small"),
                  1);
    write_file("b.claim", "claim a.b:\n  given T: count\n  k = pick(T)\n  check k <= 5\n");
    expect_status(shell("pairbound verify b.claim --effort quick --assume 'k < 6'"), 0);
    expect_status(shell("pairbound verify b.claim --effort quick --assume 'k < 7'"), 1);
}

Test(language, a_changed_text_is_tried_again_and_not_resumed)
{
    write_file("a.claim",
               "def k():\n  return 1\nclaim a.b:\n  given p: probability\n  check p <= k()\n");
    expect_status(shell("pairbound verify a.claim --effort quick --resume"), 0);
    expect_status(shell("sed -i 's/return 1/return 0.5/' a.claim; pairbound verify a.claim "
                        "--effort quick --resume"),
                  1);
    expect_refusal(shell("sed 's/0.5/2/' a.claim >b.claim; pairbound verify a.claim b.claim"),
                   "duplicate");
    expect_status(shell("pairbound list a.claim --claims ./a.claim"), 0);
}

Test(language, a_program_in_c_plus_plus_loads_tries_and_reports_a_claim)
{
    write_file(
        "use.cc",
        "#include <cstdio>\n#include \"theorems/pairbound.h\"\n"
        "int main() {\n"
        "  pb_claims *claims; pb_result *result; pb_error error;\n"
        "  const char *options[] = {\"effort=quick\", \"bound=0.5*rhs\", NULL}, *bad[] = "
        "{\"effort=no\", NULL};\n"
        "  if (pb_claims_parse(&claims, \"text\", \"claim a.b:\\n given p: probability\\n check p "
        "<= 1\", &error) ||\n"
        "      pb_try(&result, claims, \"a.b\", bad, &error) != PB_BAD_INPUT ||\n"
        "      pb_try(&result, claims, pb_claims_id(claims, 0), options, &error)) return 2;\n"
        "  std::puts(pb_result_witness(result));\n"
        "  const bool ok = pb_result_ok(result);\n"
        "  pb_result_free(result); pb_claims_free(claims);\n"
        "  return ok;\n}\n");
    expect_status(shell("ln -sf " LIBRARY
                        " libpairbound.so.0; g++ -Wall -Werror -I\"$TOP\" -c use.cc &&\n"
                        "${LINK:-cc} use.o ./libpairbound.so.0 -o use && LD_LIBRARY_PATH=. ./use "
                        ">witness.json"),
                  0);
    expect_status(shell("pairbound replay witness.json"), 1);
}

Test(language, a_lower_bound_shows_its_example)
{
    write_file("low.claim", "claim my.low:\n"
                            "    given loss: pointwise, z: example, w: weights\n"
                            "    exists f(w, z) >= 3\n"
                            "    instance far: case(loss=squared-hinge, z=([1], 1), w=-1)\n");
    const ran r = shell("pairbound verify low.claim --effort quick --json");
    expect_status(r, 0);
    const ran again =
        shell("pairbound replay '%s' --json", text_at(r.json, "claims.0.tightest_case"));
    cr_expect_str_eq(text_at(again.json, "verdict"), "holds");
    cr_expect(number_at(again.json, "lhs") == 4);
}
