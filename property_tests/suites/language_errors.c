/* What newcomers type. */
#include <stdio.h>

#include "property_tests/suites/support.h"
#include "theorems/language/compile/claim_file.h"

SUITE(language_errors);

#define HEAD                                                                                       \
    "claim a.b \"T\":\n    given loss: pointwise\n    given S: sample, T: count, eta: positive, "  \
    "w: weights\n    "

static pb_status read_text(const char *text, pb_error *error)
{
    pb_claim_file file;
    const pb_status status =
        pb_claim_file_read(&file, (pb_script){"x.claim", text, strlen(text)}, error);
    pb_claim_file_clear(&file);
    return status;
}

static void expect_faults(const char *const faults[][2], size_t count)
{
    for (size_t k = 0; k < count; k++) {
        pb_error error = {""};
        cr_expect(read_text(faults[k][0], &error) == PB_BAD_INPUT, "%s", faults[k][0]);
        expect_text(error.message, faults[k][1]);
    }
}

Test(language_errors, a_fault_has_its_place_and_its_cause)
{
    static const char *const faults[][2] = {
        {HEAD "while T > 0:\n        T -= 1\n", "x.claim:4:5: there is no `while`"},
        {HEAD "g = lambda x: x\n", "4:9: there are no lambda functions"},
        {HEAD "check nrom(w) <= 1\n",
         "did you mean 'norm'?\n      check nrom(w) <= 1\n            ^"},
        {HEAD "check norm(w) <= Eta\n", "did you mean 'eta'?"},
        {HEAD "check norm(w) = 1\n", "a comparison is written <=, >= or =="},
        {HEAD "check w <= 1\n", "this is a vector"},
        {HEAD "check 2 eta <= 1\n", "a product is written with *"},
        {HEAD "check |w| <= 1\n", "write abs(x) or norm(v)"},
        {HEAD "check norm(w <= 1\n", "4:15: this '(' is never closed"},
        {HEAD "w -= grad(w, S[0], S[1])\n", "the loss is pointwise"},
        {HEAD "i = np.random.choice(n)\n", "pick(k)"},
        {HEAD "assume pick(2) == 0\n    check 1 <= 1\n", "a hypothesis is never random"},
        {HEAD "check E(pick(2)) <= pick(2)\n", "take its mean"},
        {HEAD "x = 1\n", "the claim has no line"},
        {HEAD "x = 1\n  check 1 <= 2\n", "indented like no block"},
        {"def h(x):\n    return x*eta\n" HEAD "check h(1) <= 3\n", "pass it as an argument"},
        {"def h(x):\n    return h(x)\n" HEAD "check h(1) <= 3\n", "There is no recursion"},
        {"surrogate s(u):\n    has slope <= 1\n    return (1 - u)^2\n",
         "2:9: this is false near u ="},
        {"surrogate s(u):\n    has convex\n    return min(1, max(0, 1 - u))\n", "the slope falls"},
        {"surrogate s(u):\n    has curvature <= 1e4\n    return max(0, 1 - u)\n",
         "near u = 0.9999"},
        {"surrogate s(u):\n    return 1 - u\n", "a loss is never negative"}};
    expect_faults(faults, PB_LENGTH(faults));
}

Test(language_errors, a_misused_key_line_or_value_has_its_cause)
{
    static const char *const faults[][2] = {
        {HEAD "given k: 3\n", "expected a type"},
        {HEAD "given k: cuont\n", "'cuont' is no type; did you mean 'count'?"},
        {HEAD "given k: count(lots=2)\n", "no option 'lots'"},
        {HEAD "given k: count(2)\n", "takes only options"},
        {HEAD "given T: count\n", "given twice"},
        {HEAD "given R: neighbour(w)\n", "write neighbour(S)"},
        {HEAD "given k\n", "a colon and a type"},
        {HEAD "assume a: T > 1\n    assume a: T > 2\n", "another hypothesis is named 'a'"},
        {HEAD "check a: T <= 1\n    check a: T <= 2\n", "another line is named 'a'"},
        {HEAD "check T + 1\n", "a line compares two numbers"},
        {HEAD "exists T == 1\n", "takes A >= B or A <= B"},
        {HEAD "check 0 <= pick(2) <= 1\n", "would draw its middle twice"},
        {HEAD "check pick(2) == 1 with probability 0.5\n", "a tail is written with <= or >="},
        {HEAD "chekc T <= 1\n", "no statement begins with 'chekc'"},
        {HEAD "T <= 1\n", "this line does nothing"},
        {HEAD "x = 1\n        y = 2\n", "no ':' opens"},
        {HEAD "if T > 1:\n    x = 1\n", "an indented block"},
        {HEAD "x = norm\n", "is a function, and needs"},
        {HEAD "x = T[0]\n", "has no items"},
        {HEAD "x = S[0].z\n", "the parts .x and .y, and no .z"},
        {HEAD "x = \"a\"\n", "text in quotes is no value"},
        {HEAD "a, b = T\n", "there are 2 names here"},
        {HEAD "for x in T:\n        y = x\n", "expected a list, a sample or a vector"},
        {HEAD "break\n", "outside any loop"},
        {HEAD "norm(w)\n", "the value of this call is lost"},
        {HEAD "x = norm(w, w, w, w)\n", "does not take 4 arguments"},
        {HEAD "x = 1\n    x[0][0] = 1\n", "but this is a number"},
        {HEAD "trivial 1\n", "follows a `check`"},
    };
    expect_faults(faults, PB_LENGTH(faults));
}

static const json_t *sides_of(const char *text)
{
    write_file("x.claim", text);
    write_file("case",
               "{\"format\": 1, \"claim\": \"a.b\", \"case\": {\"eta\": 0.5, \"w\": [3, 4]}}");
    const ran r = shell("pairbound replay case --claims x.claim --json");
    expect_status(r, 0);
    return r.json;
}

Test(language_errors, what_is_unambiguous_is_read)
{
    static const char *const habits[] = {
        "claim a.b:\n    given eta: positive, w: weights\n    check eta^2*norm(w) <= 2\n",
        "\xef\xbb\xbf"
        "claim a.b:\r\n\tgiven eta: positive, w: weights\r\n\tcheck eta**2*norm(w) <= 2",
        "claim a.b \u201cTitle\u201d:\n  given \u03b7: positive, w: weights\n  check "
        "\u03b7\u00b2\u00b7\u2016w\u2016 \u2264 2\n",
        "import numpy as np\nimport math\nclaim a.b:\n  given eta: positive, w: weights\n"
        "  check math.pow(eta, 2)*np.linalg.norm(w) <= 2\n",
        "claim a.b:\n  given eta: positive, w: weights\n  check (eta*eta  # squared\n      * "
        "sqrt(w @ w)) <= 2\n"};
    for (size_t k = 0; k < PB_LENGTH(habits); k++)
        expect_close(number_at(sides_of(habits[k]), "lhs"), 1.25, 1e-15);
}

Test(language_errors, past_a_limit_comes_a_refusal)
{
    expect_refusal(shell("{ echo 'claim a.b:'; yes '  x = 1' | head -c 1100000; } >a.claim; "
                         "pairbound list a.claim"),
                   "1 MiB");
    expect_refusal(shell("printf 'claim a.b:\\n check %%s1%%s <= 1' $(printf '(%%.0s' {1..70}) "
                         "$(printf ')%%.0s' {1..70}) >a.claim\n"
                         "pairbound list a.claim"),
                   "limit of 64");
    write_file("a.claim",
               "claim a.b:\n  given T: count\n  check sum(k for k in range(10^14*T)) >= 0\n");
    write_file("case", "{\"format\": 1, \"claim\": \"a.b\", \"case\": {\"T\": 1}}");
    expect_refusal(shell("pairbound replay case --claims a.claim"), "more work than the limit");
}

Test(language_errors, text_at_the_top_of_a_file_begins_no_statement)
{
    static const char *const faults[][2] = {{"\"a\" = m\n\"b\" = m\n", "stands alone here"}};
    pb_error error;
    expect_faults(faults, 1);
    cr_expect(read_text("\"one\"\n\"two\"\n" HEAD "check 0 <= T\n", &error) == PB_OK);
}
