#include "property_tests/run/replay.h"

#include <math.h>
#include <string.h>

#include "theorems/registry.h"

#define REPLAY_PATHS 2000000
#define GOLDEN_TOLERANCE 1e-12

json_t *pb_witness_file(const pb_attempt *attempt, const pb_claim *claim,
                        const pb_conjecture *conjecture)
{
    json_t *file = pb_json_document();
    pb_json_put(file, "claim", pb_json_text(claim->id));
    pb_put_conjecture(file, conjecture);
    json_object_del(file, "range"); /* it only says where to look */
    pb_json_put(file, "case", pb_case_to_json(&attempt->c, claim->measure->fields));
    if (attempt->outcome.sampled) {
        const pb_budget *budget = &attempt->budget;
        pb_json_put(file, "draws",
                    json_pack("{so so so so sb}", "key", pb_json_seed(budget->key), "look",
                              pb_json_count(budget->look), "trials", pb_json_count(budget->trials),
                              "work", pb_json_number(budget->work), "sampled", budget->sampled));
        if (budget->fewest > 0)
            pb_json_put(json_object_get(file, "draws"), "fewest", pb_json_count(budget->fewest));
    }
    if (pb_case_lender(&attempt->c))
        pb_json_put(file, "data", json_deep_copy(pb_case_lender(&attempt->c)->origin));
    pb_put_texts(file, claim, &attempt->c);
    return file;
}

static pb_status read_draws(pb_budget *budget, const json_t *draws, pb_error *error)
{
    const size_t look = pb_json_get_count(draws, "look");
    budget->work = pb_json_get_number(draws, "work");
    budget->trials = pb_json_get_count(draws, "trials");
    budget->fewest = pb_json_get_count(draws, "fewest");
    budget->sampled = pb_json_get_flag(draws, "sampled");
    budget->look = (unsigned)look;
    if (!pb_parse_unsigned(pb_json_get_text(draws, "key"), &budget->key) || look >= PB_LOOKS ||
        budget->fewest > 1000 || !(budget->work >= 0 && budget->work <= PB_MOST_RECORDED_WORK))
        return pb_fail(error, PB_BAD_INPUT,
                       "the key \"draws\" is damaged; remove it to replay on fresh draws");
    return PB_OK;
}

/* A measure may skip what no formula uses. */
static void ask_for_the_expected(pb_question *q, const json_t *expected)
{
    for (size_t k = 0; k < q->scope.count; k++)
        q->uses |= (uint64_t)(json_object_get(expected, q->scope.name[k]) != NULL) << k;
}

pb_status pb_replay(pb_attempt *attempt, pb_question *q, const pb_case_file *file, pb_error *error)
{
    const json_t *draws = json_object_get(file->document, "draws");
    attempt->budget.paths = REPLAY_PATHS;
    attempt->budget.work = PB_MOST_RECORDED_WORK;
    attempt->unbiased = true;
    pb_status status = draws ? read_draws(&attempt->budget, draws, error) : PB_OK;
    if (status == PB_OK)
        status = pb_question_ask(q, file->claim, &file->conjecture, error);
    if (status == PB_OK)
        ask_for_the_expected(q, json_object_get(file->document, "expected"));
    q->worst = file->worst;
    pb_case_copy(&attempt->c, &file->c);
    if (status == PB_OK && attempt->c.failed)
        status = pb_out_of_memory(error);
    if (status == PB_OK)
        pb_decide(&attempt->outcome, q, &attempt->c, &attempt->budget, false);
    return status;
}

static double measured(const pb_outcome *outcome, const pb_question *q, const char *name)
{
    const pb_line_outcome *line = &outcome->line[pb_leading_line(outcome)];
    const pb_scope *scope = &q->scope;
    if (strcmp(name, "lhs") == 0 || strcmp(name, "rhs") == 0)
        return (name[0] == 'l') != q->line[pb_leading_line(outcome)].reversed ? line->lhs
                                                                              : line->rhs;
    if (strcmp(name, "probability") == 0)
        return line->probability;
    const size_t symbol = pb_scope_find(scope, name);
    return symbol < scope->count ? line->values[symbol] : NAN;
}

/* The tolerance is relative, and absolute below 1. A file states its own where its source gives
 * fewer digits. */
pb_status pb_compare_with_expected(const pb_outcome *outcome, const pb_question *q,
                                   const json_t *document, pb_error *error)
{
    const double tolerance = fmax(pb_json_get_number(document, "tolerance"), GOLDEN_TOLERANCE);
    json_t *expected = json_object_get(document, "expected"), *value;
    const char *name;
    if (outcome->verdict == PB_INAPPLICABLE || outcome->verdict == PB_ERROR)
        return pb_fail(error, PB_FAILED, "%s", outcome->reason);
    if (json_object_size(expected) == 0)
        return pb_fail(error, PB_FAILED, "a golden case needs values under the key \"expected\"");
    json_object_foreach (expected, name, value) {
        const double golden = json_number_value(value), x = measured(outcome, q, name);
        if (!json_is_number(value))
            return pb_fail(error, PB_FAILED, "the expected value of %.100s is not a number", name);
        if (!(fabs(x - golden) <= tolerance * fmax(fabs(golden), 1)))
            return pb_fail(error, PB_FAILED, "%s is %.15g, but its expected value is %.15g", name,
                           x, golden);
    }
    return PB_OK;
}

void pb_try_golden(pb_attempt *attempt, const pb_claim *claim, const pb_fixture *fixture)
{
    pb_case_file file;
    pb_question q = {0};
    pb_error error;
    snprintf(attempt->name, sizeof attempt->name, "fixtures/%s", fixture->path);
    pb_status status = pb_case_file_parse(&file, (const char *)fixture->bytes, fixture->size,
                                          pb_claim_named, &error);
    if (status == PB_OK && file.claim != claim)
        status = pb_fail(&error, PB_FAILED, "the file is named after another claim");
    if (status == PB_OK)
        status = pb_replay(attempt, &q, &file, &error);
    if (status == PB_OK)
        status = pb_compare_with_expected(&attempt->outcome, &q, file.document, &error);
    /* A file may single out a line. The attempt goes on record with all of them. */
    const bool narrowed = status == PB_OK && !pb_is_as_stated(&file.conjecture);
    pb_question_clear(&q);
    if (narrowed && (status = pb_question_init(&q, claim, NULL, &error)) == PB_OK)
        pb_decide(&attempt->outcome, &q, &attempt->c, &attempt->budget, false);
    if (status != PB_OK)
        pb_attempt_fail(attempt, error.message);
    pb_question_clear(&q);
    pb_case_file_clear(&file);
}
