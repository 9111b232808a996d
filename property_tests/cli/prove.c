#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/lines.h"
#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/conjecture.h"
#include "property_tests/cli/job.h"
#include "property_tests/cli/vary.h"
#include "property_tests/prove/proof.h"
#include "property_tests/report/proofs.h"
#include "property_tests/report/text.h"
#include "theorems/language/run/measure.h"

/* ---- the result ---- */

static pb_exit status(const json_t *document)
{
    return pb_count_verdicts(document, "proofs", "violated") +
                       pb_count_verdicts(document, "proofs", "inconclusive") >
                   0
               ? PB_EXIT_UNEXPECTED
           : pb_count_verdicts(document, "proofs", "proved") > 0 ? PB_EXIT_OK
                                                                 : PB_EXIT_BAD_INPUT;
}

static void assemble(json_t *document, const json_t *parts)
{
    pb_json_put(document, "ok", json_false());
    pb_json_put(document, "proofs", json_copy((json_t *)parts));
    pb_json_put(document, "ok", json_boolean(status(document) == PB_EXIT_OK));
}

/* Each file takes the place of its own contents in the document. */
static void compose(pb_folder *out, json_t *document)
{
    static const char *const keys[] = {"certificate", "witness"}, *const folders[] = {
                                                                      "certificates", "witnesses"};
    size_t k;
    json_t *proof;
    json_array_foreach (json_object_get(document, "proofs"), k, proof)
        for (size_t kind = 0; kind < PB_LENGTH(keys); kind++) {
            if (!json_is_object(json_object_get(proof, keys[kind])))
                continue;
            json_t *name = json_sprintf("%s/%s-%zu.json", folders[kind],
                                        pb_json_get_text(proof, "claim"), k + 1),
                   *path = json_sprintf("%s/%s", out->path, json_string_value(name));
            pb_json_write(pb_folder_file(out, "%s", json_string_value(name)),
                          json_object_get(proof, keys[kind]));
            pb_json_put(proof, keys[kind], path ? path : json_incref(name));
            json_decref(name);
        }
    pb_write_proofs(pb_folder_file(out, "summary.md"), document, PB_MARKDOWN);
}

static const pb_job_kind kind = {
    "prove", assemble, compose, pb_print_proofs, pb_write_proofs_page, .status = status};

/* ---- one line at one point ---- */

static const char *reason_of(const pb_proof *proof, const pb_worst_witness *witness)
{
    if (proof->holds || witness->violated)
        return NULL;
    if (*proof->failure.message)
        return proof->failure.message;
    if (proof->upper < 1.0001)
        return "the bound is attained or nearly so, and has no exact certificate; try --bound "
               "'1.0001*rhs'";
    return isnan(witness->ratio)
               ? "the model allows more than the bound, but no loss could be built from its worst "
                 "case"
               : "the model allows more than the bound, but no loss that could be built breaks it";
}

static json_t *result_of(pb_proof *proof, const json_t *numbers)
{
    const pb_worst_witness witness = proof->applicable ? pb_find_witness(proof, pb_find_claim)
                                                       : (pb_worst_witness){.ratio = NAN};
    const bool proved = proof->holds;
    pb_error error;
    if ((proved && witness.violated) || witness.ratio > proof->upper * (1 + 1e-6) + 1e-9)
        pb_quit(pb_fail(&error, PB_FAILED,
                        "%s: a real run has the ratio %.9g, above the model's %.9g. That is a "
                        "fault in pairbound",
                        proof->claim->id, witness.ratio, proof->upper),
                &error);
    json_t *result =
        json_pack("{so so so ss so so so so? so}", "claim", pb_json_text(proof->claim->id), "line",
                  pb_json_text(proof->conjecture.line), "set", json_deep_copy(numbers), "verdict",
                  !proof->applicable ? "inapplicable"
                  : witness.violated ? "violated"
                  : proved           ? "proved"
                                     : "inconclusive",
                  "lower", pb_json_number(witness.ratio), "upper", pb_json_number(proof->upper),
                  "certificate", proved ? pb_certificate_of(proof) : json_null(), "witness",
                  witness.file, "reason", pb_json_text(reason_of(proof, &witness)));
    pb_json_put(result, "exactly", json_deep_copy(proof->set));
    pb_json_put(result, "statement",
                json_sprintf("%s %s %s", proof->q.line->left,
                             proof->q.line->identity ? "=" : "<=", proof->q.line->right));
    pb_json_put(result, "problems", pb_json_count(json_array_size(proof->multipliers)));
    pb_json_put(result, "rounded_steps", json_boolean(proof->rounded));
    pb_json_put(result, "sum", proved ? json_incref(proof->sum) : json_null());
    return result;
}

/* Fractions stay exact. Anything else is rounded to 12 digits, and the result shows that. */
static void read_point(json_t *exact, json_t *numbers, const pb_assignments *point,
                       const pb_scope *names)
{
    pb_pool pool = {0};
    pb_algebra A = {.pool = &pool};
    const pb_symbolic *value[PB_MAX_SYMBOLS] = {0};
    for (const pb_assignment *a = point->of; a < point->of + point->count; a++) {
        const pb_symbolic *x = pb_symbolic_formula(&A, a->formula, value)[a->formula->count - 1];
        if (!(pb_middle_of(x) > -INFINITY))
            pb_refuse(
                "--set %s=%s is no number. A formula may use only the names that are set before it",
                a->name, a->text);
        const bool finite = isfinite(pb_middle_of(x));
        value[a->symbol] = x = finite ? pb_linear(&A, pb_step_of(&A, x)) : x;
        if (a->symbol >= names->count)
            continue;
        pb_json_put(exact, a->name,
                    json_string(finite ? pb_spell_fraction(&pool, x->form) : "inf"));
        pb_json_put(numbers, a->name,
                    pb_json_number(finite && !isnan(a->value) ? a->value : pb_middle_of(x)));
    }
    pb_release(&pool, (pb_pool){0});
}

/* What one claim of several has no use for is left out of its parameters. */
static json_t *narrowed(const json_t *all, const pb_claim *claim)
{
    const pb_scope names = pb_parameter_names(claim);
    json_t *some = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)all, name, value)
        if (pb_scope_find(&names, name) < names.count)
            json_object_set(some, name, value);
    return some;
}

static void prove_lines(json_t *results, const pb_claim *claim, const pb_conjecture *conjecture,
                        json_t *const set[2])
{
    static pb_question q; /* kept if the process ends */
    static pb_proof proof;
    json_t *exact = narrowed(set[0], claim), *numbers = narrowed(set[1], claim);
    pb_error error;
    pb_require(pb_question_ask(&q, claim, conjecture, &error), &error);
    for (size_t k = 0; k < q.lines; k++) {
        proof = (pb_proof){claim, *conjecture, .set = exact};
        proof.conjecture.line = pb_line_name(q.line[k].line);
        const pb_status done = pb_prove(&proof, &error);
        if (done != PB_OK)
            pb_quit(pb_fail_within(&error, done, claim->id), &error);
        json_array_append_new(results, result_of(&proof, numbers));
        pb_proof_clear(&proof);
    }
    pb_question_clear(&q);
    json_decref(exact);
    json_decref(numbers);
}

/* ---- the command ---- */

static pb_scope names_of(const pb_selection *claims)
{
    pb_scope all = {0};
    for (size_t c = 0; c < claims->count; c++) {
        const pb_scope names = pb_parameter_names(claims->claim[c]);
        for (size_t k = 0; k < names.count && all.count + PB_MAX_ASSIGNMENTS / 2 < PB_MAX_SYMBOLS;
             k++)
            if (pb_scope_find(&all, names.name[k]) == all.count)
                all.name[all.count++] = names.name[k];
    }
    return all;
}

static pb_exit check(const pb_arguments *args, const char *path)
{
    char *text = NULL;
    pb_error error;
    json_error_t fault;
    pb_require(pb_read_text(&text, path, PB_MAX_CASE_FILE_BYTES, &error), &error);
    json_t *certificate = json_loads(text, JSON_REJECT_DUPLICATES, &fault),
           *result = pb_json_document();
    free(text);
    const pb_status checked =
        certificate
            ? pb_check_certificate(certificate, &error)
            : pb_fail(&error, PB_BAD_INPUT, "line %d: not valid JSON: %s", fault.line, fault.text);
    pb_require_no_shortage();
    pb_json_put(result, "ok", json_boolean(checked == PB_OK));
    pb_json_put(result, "reason", pb_json_text(checked == PB_OK ? NULL : error.message));
    json_object_del(certificate, "problems");
    const pb_claim *known = pb_find_claim(pb_json_get_text(certificate, "claim"));
    const pb_text_claim *own = known ? pb_text_of(known->measure) : NULL;
    if (checked == PB_OK && known && !(own && pb_json_is(certificate, "text", own->script->bytes)))
        pb_notice("the certificate's text is not the one that %s has here. It proves what its own "
                  "text says",
                  known->id);
    json_object_del(certificate, "text");
    json_object_update_missing(result, checked == PB_OK ? certificate : NULL);
    if (!pb_print_json(args, result))
        pb_print_check_of_certificate(stdout, result);
    json_decref(certificate);
    json_decref(result);
    return checked == PB_OK ? PB_EXIT_OK : PB_EXIT_UNEXPECTED;
}

static pb_exit run(const pb_arguments *args)
{
    static pb_job job; /* kept until the process ends */
    if (pb_flag_given(args, "check") == (pb_operand(args, 0) != NULL))
        pb_refuse("prove needs either the claims to prove, or --check CERTIFICATE.json");
    if (pb_flag_given(args, "check"))
        return check(args, pb_flag_text(args, "check", NULL));
    if (pb_flag_given(args, "shard") || pb_flag_given(args, "resume") ||
        pb_flag_given(args, "range") || pb_flag_given(args, "seconds"))
        pb_refuse("prove takes no --shard, --resume, --range or --seconds");
    const pb_selection claims = pb_select_claims(args);
    const pb_conjecture conjecture = pb_flag_conjecture(args);
    const pb_scope names = names_of(&claims);
    const pb_variation *variation = pb_flag_variation(args, &names, ~UINT64_C(0));
    json_t *settings = pb_settings_for(&kind, args);
    pb_put_conjecture(settings, &conjecture);
    job = pb_job_open(&kind, args, settings, 0);
    for (size_t c = 0; c < claims.count; c++)
        for (size_t k = 0; k < variation->points; k++) {
            json_t *const set[] = {json_object(), json_object()};
            read_point(set[0], set[1], &variation->point[k], &names);
            prove_lines(job.parts, claims.claim[c], &conjecture, set);
            json_decref(set[0]);
            json_decref(set[1]);
        }
    pb_require_no_shortage();
    return pb_job_close(&job);
}

static const pb_flag flags[] = {
    {"check", "CERTIFICATE.json", "check a certificate in exact arithmetic, with no solver"}, {0}};

const pb_command pb_prove_command = {
    "prove",
    "[PATTERN...]",
    "the worst case over all losses of a class, with a certificate",
    0,
    SIZE_MAX,
    {flags, pb_vary_flags, pb_conjecture_flags},
    run,
    .takes_claim_files = true};
