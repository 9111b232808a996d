/* One test a claim. */
#include <stdlib.h>

#include "property_tests/cases/generate.h"
#include "property_tests/engine/evaluate.h"
#include "property_tests/suites/support.h"
#include "theorems/registry.h"

SUITE(claims);

static void check_record(const pb_claim *claim)
{
    cr_expect(claim->title && claim->source && claim->statement && claim->instances[0],
              "the record is incomplete");
    cr_expect(claim->controls->name || claim->powerless || claim->erratum,
              "it needs a control, or the reason why it has none");
    cr_expect(!claim->erratum == !claim->repair, "an erratum and its repair go together");
}

/* fixtures/expected.tsv has the verdict and the tightness that an independent implementation found,
 * and the effort that reaches it. Where only a degenerate case has that tightness, the last column
 * has our own figure without such cases. A claim need not be listed there. */
static void check_against_reference(const json_t *result, const char *id, const char *effort)
{
    char expected[32], tightness[32], needs[32];
    const ran row = shell(
        "awk '$1 == \"%s\" { print $2, $5 ? $5 : $3, $4 }' \"$TOP/fixtures/expected.tsv\"", id);
    if (sscanf(row.out, "%31s %31s %31s", expected, tightness, needs) != 3)
        return;
    cr_expect_str_eq(text_at(result, "verdict"), expected);
    if (strcmp(tightness, "-") != 0 &&
        (strcmp(effort, needs) == 0 || strcmp(effort, "thorough") == 0))
        cr_expect(number_at(result, "tightness") >= 0.9 * strtod(tightness, NULL),
                  "tightness %g, against %s", number_at(result, "tightness"), tightness);
}

/* Otherwise catching it would show nothing. */
static void check_that_controls_need_their_faults(const pb_claim *claim)
{
    for (const pb_control *control = claim->controls; control->name && !claim->erratum; control++) {
        const pb_instance *on = control->on;
        pb_question q;
        pb_case c = {0};
        pb_outcome outcome = {0};
        pb_error error;
        cr_assert(pb_question_init(&q, claim, &(pb_control){.line = control->line}, &error) ==
                      PB_OK,
                  "%s", error.message);
        cr_assert(pb_instance_case(&c, on, claim->measure->fields, &error) == PB_OK, "%s",
                  error.message);
        if (on->effort == PB_QUICK)
            pb_evaluate(&outcome, &q, &c,
                        &(pb_budget){1, 1e-12, 1e7, .trials = on->trials, .sampled = on->sampled});
        cr_expect(outcome.verdict != PB_VIOLATED, "%s", control->name);
        pb_case_clear(&c);
        pb_question_clear(&q);
    }
}

static void try_claim(const pb_claim *claim)
{
    const char *effort = test_effort();
    check_record(claim);
    check_that_controls_need_their_faults(claim);
    expect_status(shell("pairbound verify %s --effort %s --threads 1", claim->id, effort), 0);
    const json_t *result = at(read_json("pairbound-out/result.json"), "claims.0");
    cr_expect(number_at(result, "cases") > 0);
    check_against_reference(result, claim->id, effort);
    if (claim->erratum)
        expect_status(shell("pairbound replay %s", text_at(result, "witness")), 1);
}

#define CLAIM(symbol)                                                                              \
    extern PB_CLAIM(symbol);                                                                       \
    Test(claims, symbol)                                                                           \
    {                                                                                              \
        try_claim(&pb_claim_##symbol);                                                             \
    }
#include "claims.def"

#define TEXT(symbol, id)                                                                           \
    Test(claims, symbol)                                                                           \
    {                                                                                              \
        try_claim(pb_claim_named(id));                                                             \
    }
#include "texts.def"
