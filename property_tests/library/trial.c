#include "theorems/trial.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/lines.h"
#include "property_tests/cases/builtin.h"
#include "property_tests/library/options.h"
#include "property_tests/report/record.h"
#include "property_tests/run/verify.h"
#include "theorems/catalogue/built_in.h"
#include "theorems/registry.h"

struct pb_claims {
    pb_claim_file file;
};

struct pb_result {
    bool ok;
    pb_verdict verdict;
    double tightness;
    char *json, *witness;
};

/* ---- claims ---- */

pb_status pb_claims_parse(pb_claims **claims, const char *name, const char *text, pb_error *error)
{
    *claims = malloc(sizeof **claims);
    if (!*claims)
        return pb_out_of_memory(error);
    const pb_status status =
        pb_claim_file_read(&(*claims)->file, (pb_script){name, text, strlen(text)}, error);
    if (status != PB_OK) {
        free(*claims);
        *claims = NULL;
    }
    return status;
}

pb_status pb_claims_read(pb_claims **claims, const char *path, pb_error *error)
{
    char *text = NULL;
    *claims = NULL;
    pb_status status = pb_read_text(&text, path, PB_MAX_TEXT_SIZE, error);
    if (status == PB_OK)
        status = pb_claims_parse(claims, path, text, error);
    free(text);
    return status;
}

const char *pb_claims_id(const pb_claims *claims, size_t k)
{
    return claims && k < claims->file.claims ? claims->file.claim[k]->id : NULL;
}

void pb_claims_free(pb_claims *claims)
{
    if (claims)
        pb_claim_file_clear(&claims->file);
    free(claims);
}

/* ---- a trial ---- */

/* jansson leaves out what it has no memory for, and only errno tells. */
static void keep(void *context, size_t k, const pb_finding *finding)
{
    pb_result *result = context;
    (void)k;
    errno = 0;
    json_t *document = pb_finding_to_json(finding);
    const json_t *witness = json_object_get(json_object_get(document, "counterexample"), "file");
    *result = (pb_result){finding->ok, finding->verdict, pb_record_ratio(finding->tightest),
                          .witness = witness ? json_dumps(witness, JSON_INDENT(1)) : NULL};
    result->json = errno == ENOMEM ? NULL : json_dumps(document, JSON_INDENT(1));
    json_decref(document);
}

static pb_status run(pb_result *result, const pb_claim *claim, pb_plan plan, pb_error *error)
{
    pb_table table[8] = {0};
    pb_status status = PB_OK;
    plan.tables = table;
    for (size_t k = 0; plan.mode == PB_VERIFY && status == PB_OK && k < PB_LENGTH(table) &&
                       pb_fixture_under("data/", k);
         k++)
        status = pb_table_from_fixture(&table[plan.table_count++], pb_fixture_under("data/", k),
                                       PB_SCALE_UNIT, error);
    if (status == PB_OK)
        status = pb_verify(&claim, 1, &plan, (pb_listener){keep, result}, error);
    while (plan.table_count > 0)
        pb_table_clear(&table[--plan.table_count]);
    return status == PB_OK && !result->json ? pb_out_of_memory(error) : status;
}

pb_status pb_try(pb_result **result, const pb_claims *claims, const char *id,
                 const char *const *options, pb_error *error)
{
    pb_plan plan;
    size_t k = 0;
    *result = NULL;
    pb_status status = pb_read_built_in_claims(error);
    if (status != PB_OK || (status = pb_read_options(&plan, options, error)) != PB_OK)
        return status;
    while (pb_claims_id(claims, k) && strcmp(pb_claims_id(claims, k), id) != 0)
        k++;
    const pb_claim *claim = pb_claims_id(claims, k) ? claims->file.claim[k] : pb_claim_named(id);
    if (!claim)
        return pb_fail(error, PB_BAD_INPUT, "no claim has the id '%.100s'", id);
    pb_result *made = calloc(1, sizeof *made);
    status = made ? run(made, claim, plan, error) : pb_out_of_memory(error);
    if (status == PB_OK)
        *result = made;
    else
        pb_result_free(made);
    return status;
}

/* ---- its result ---- */

bool pb_result_ok(const pb_result *result)
{
    return result->ok;
}

const char *pb_result_verdict(const pb_result *result)
{
    return pb_verdict_name(result->verdict);
}

double pb_result_tightness(const pb_result *result)
{
    return result->tightness;
}

const char *pb_result_json(const pb_result *result)
{
    return result->json;
}

const char *pb_result_witness(const pb_result *result)
{
    return result->witness;
}

void pb_result_free(pb_result *result)
{
    if (result) {
        free(result->json);
        free(result->witness);
    }
    free(result);
}
