/* The document and the files of `verify` and `search`. */
#include <string.h>

#include "property_tests/cli/job.h"
#include "property_tests/report/baseline.h"
#include "property_tests/report/verdicts.h"

static void assemble(json_t *document, const json_t *parts)
{
    const json_t *settings = json_object_get(document, "settings");
    json_t *claims = json_array(), *item;
    size_t k;
    bool ok = true;
    json_array_foreach (parts, k, item)
        if (json_is_object(item) && (ok || !pb_json_get_flag(settings, "fail_fast"))) {
            json_array_append_new(claims, json_copy(item)); /* to take its witness's path */
            ok = ok && pb_json_get_flag(item, "ok");
        }
    json_array_foreach (json_object_get(settings, "vanished"), k, item) {
        json_array_append_new(claims, pb_vanished_claim(json_string_value(item)));
        ok = false;
    }
    pb_json_put(document, "ok", json_boolean(ok));
    pb_json_put(document, "claims", claims);
    /* Whether any claim applies to the whole run is for `merge` to say. */
    if (pb_totals_of(document).applied == 0 && !json_object_get(document, "shard"))
        pb_json_put(document, "ok", json_false());
}

static bool is_part(const json_t *settings, const json_t *part)
{
    (void)settings;
    return pb_is_claim_result(part) && json_is_object(json_object_get(part, "record"));
}

static void save_case(pb_folder *out, json_t *claim, const char *from, const char *key,
                      const char *suffix)
{
    const json_t *file = json_object_get(json_object_get(claim, from), "file");
    const char *id = pb_json_get_text(claim, "id");
    char path[4096];
    if (!file || strchr(id, '/'))
        return;
    pb_json_write(pb_folder_file(out, "witnesses/%s%s.json", id, suffix), file);
    snprintf(path, sizeof path, "%s/witnesses/%s%s.json", out->path, id, suffix);
    pb_json_put(claim, key, pb_json_text(path));
}

static void compose(pb_folder *out, json_t *document)
{
    size_t k;
    json_t *claim;
    json_array_foreach (json_object_get(document, "claims"), k, claim) {
        save_case(out, claim, "counterexample", "witness", "");
        if (!json_is_object(json_object_get(claim, "counterexample")))
            save_case(out, claim, "tightest", "tightest_case", ".tightest");
    }
    pb_write_junit(pb_folder_file(out, "junit.xml"), document);
    pb_write_verdicts_summary(pb_folder_file(out, "summary.md"), document);
}

static pb_exit status(const json_t *document)
{
    if (pb_json_get_flag(document, "ok"))
        return PB_EXIT_OK;
    if (pb_totals_of(document).failed > 0)
        return PB_EXIT_UNEXPECTED;
    pb_complain("no claim applies to these data, this task and this loss");
    return PB_EXIT_BAD_INPUT;
}

const pb_job_kind pb_verify_job = {
    "verify", assemble, compose, pb_print_verdicts, pb_write_verdicts_page, status, is_part};
const pb_job_kind pb_search_job = {
    "search", assemble, compose, pb_print_verdicts, pb_write_verdicts_page, status, is_part};
