#include "property_tests/audit/audit.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/reference.h"
#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"
#include "property_tests/report/checks.h"
#include "property_tests/report/verdicts.h"

/* ---- the document ---- */

static void assemble(json_t *document, const json_t *parts)
{
    json_object_update(document, json_array_get(parts, 0));
}

static void compose(pb_folder *out, json_t *document)
{
    pb_write_junit(pb_folder_file(out, "junit.xml"), document);
    pb_write_checks_summary(pb_folder_file(out, "summary.md"), document);
}

static void complain_of(const json_t *check)
{
    pb_complain("%s: %s", pb_json_get_text(check, "id"), pb_json_get_text(check, "message"));
}

/* A wrong number that was found outranks a broken reply that may follow from it. */
static pb_exit status(const json_t *document)
{
    if (pb_failed_check(document, "error", 0))
        complain_of(pb_failed_check(document, "error", 0));
    if (pb_json_get_flag(document, "ok"))
        return PB_EXIT_OK;
    if (pb_failed_check(document, "violated", 0) || pb_failed_check(document, "holds", 0))
        return PB_EXIT_UNEXPECTED;
    if (pb_json_get_flag(document, "broken") || pb_json_get_flag(document, "interrupted"))
        return PB_EXIT_FAILED;
    for (size_t k = 0; pb_failed_check(document, "inapplicable", k); k++)
        complain_of(pb_failed_check(document, "inapplicable", k));
    if (pb_json_get_count(document, "requests") <= 1)
        pb_complain(
            "no check applies: the subject lists nothing to try, or nothing that is chosen");
    return PB_EXIT_BAD_INPUT;
}

static const pb_job_kind kind = {"audit", assemble, compose, pb_print_checks, pb_write_checks_page,
                                 status};

/* ---- what is asked ---- */

/* These are kept until the process ends. */
static pb_selection own_claims;
static json_t *earlier, *failures, *expected;

static const char *id_at(size_t k)
{
    size_t built_in = 0;
    while (pb_audit_check_at(built_in))
        built_in++;
    return k < built_in                      ? pb_audit_check_at(k)->id
           : k - built_in < own_claims.count ? own_claims.claim[k - built_in]->id
                                             : NULL;
}

static bool names_a_check(const char *pattern)
{
    size_t k = 0;
    while (id_at(k) && fnmatch(pattern, id_at(k), 0) != 0)
        k++;
    return id_at(k);
}

static void require_check(const char *flag, const char *pattern)
{
    pb_error all = {"The checks:"};
    for (size_t k = 0; id_at(k); k++)
        pb_error_list(&all, id_at(k));
    if (!names_a_check(pattern) && fnmatch(pattern, "hello", 0) != 0)
        pb_refuse("--%s: no check matches '%s'. %s", flag, pattern, all.message);
}

static const json_t *patterns_of(const pb_arguments *args, const char *flag)
{
    for (size_t k = 0; pb_flag_at(args, flag, k); k++)
        require_check(flag, pb_flag_at(args, flag, k));
    return json_object_get(args->flags, flag);
}

static const json_t *read_expectations(const pb_arguments *args)
{
    expected = json_array();
    for (size_t k = 0; pb_flag_at(args, "expect", k); k++) {
        const char *text = pb_flag_at(args, "expect", k), *verdict = text + strcspn(text, "=");
        json_t *pattern = json_stringn_nocheck(text, (size_t)(verdict - text));
        if (strcmp(verdict, "=violated") != 0 && strcmp(verdict, "=holds") != 0)
            pb_refuse("--expect needs CHECK=violated, not '%s'", text);
        require_check("expect", json_string_value(pattern));
        if (strcmp(verdict, "=violated") == 0)
            json_array_append(expected, pattern);
        json_decref(pattern);
    }
    return expected;
}

static void add_claims(json_t *settings, const char *path)
{
    const pb_claim_file *file = pb_load_claim_file(path);
    pb_load_claims(path);
    pb_json_append(settings, "claims", pb_json_text(path));
    for (size_t k = 0; k < file->claims; k++)
        if (!names_a_check(file->claim[k]->id) && own_claims.count + 1 < PB_CLAIM_SHARES)
            own_claims.claim[own_claims.count++] = file->claim[k];
}

static void read_def(pb_audit_settings *asked, json_t *settings, const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *colon = strrchr(text, ':');
    pb_error error;
    if (!colon || colon == text || !colon[1] || colon[1 + strspn(colon + 1, letters)])
        pb_refuse("--as needs FILE.claim:NAME, for a `def NAME(S, eta)` in that file, not '%s'",
                  text);
    char *path = pb_require_memory(strndup(text, (size_t)(colon - text)));
    asked->file = &pb_load_claim_file(path)->script;
    asked->def = colon + 1;
    free(path);
    pb_require(pb_check_def(asked->file, asked->def, &error), &error);
    pb_json_put(settings, "as", pb_json_text(text));
}

/* A replay has the seed, the effort and the files of its result, unless others are given. */
static void read_texts(pb_audit_settings *asked, const pb_arguments *args, json_t *settings)
{
    const json_t *before = json_object_get(earlier, "settings"), *path,
                 *paths = json_object_get(pb_flag_given(args, "claims") ? args->flags : before,
                                          "claims");
    const char *def = pb_flag_text(args, "as", json_string_value(json_object_get(before, "as")));
    size_t k;
    json_array_foreach (paths, k, path)
        add_claims(settings, json_is_string(path) ? json_string_value(path) : "");
    if (def)
        read_def(asked, settings, def);
    if (earlier && !pb_flag_given(args, "seed"))
        pb_parse_unsigned(pb_json_get_text(earlier, "seed"), &asked->seed);
    for (pb_effort effort = PB_QUICK; effort <= PB_THOROUGH && !pb_flag_given(args, "effort");
         effort++)
        asked->effort =
            pb_json_is(before, "effort", pb_effort_names[effort]) ? effort : asked->effort;
}

static const json_t *read_failures(const char *path)
{
    size_t k;
    json_t *check;
    failures = json_object();
    if (!json_is_array(json_object_get(earlier, "checks")))
        pb_refuse("%s: not the result of an audit: it has no \"checks\"", path);
    json_array_foreach (json_object_get(earlier, "checks"), k, check)
        if ((pb_json_is(check, "verdict", "violated") || pb_json_is(check, "verdict", "error")) &&
            !pb_json_is(check, "id", "hello")) {
            require_check("replay", pb_json_get_text(check, "id"));
            json_object_set(failures, pb_json_get_text(check, "id"), check);
        }
    if (json_object_size(failures) == 0)
        pb_notice("no request failed in %s, so only hello is sent", path);
    return failures;
}

static pb_audit_settings read_settings(const pb_arguments *args, json_t *settings)
{
    const double seconds = pb_flag_number(args, "timeout", 10);
    const char *replay = pb_flag_text(args, "replay", NULL);
    pb_audit_settings asked = {
        pb_flag_seed(args),
        (pb_effort)pb_flag_choice(args, "effort", pb_effort_names, PB_STANDARD),
        pb_flag_given(args, "fail-fast"),
        pb_flag_number(args, "hello-timeout", fmax(10 * seconds, 20)),
        seconds,
        .claims = own_claims.claim};
    if (pb_flag_given(args, "shard") || pb_flag_given(args, "resume") || seconds == 0 ||
        asked.hello_seconds == 0)
        pb_refuse("an audit takes no --shard or --resume, and its --timeout must be positive");
    earlier = replay ? pb_read_result(replay) : NULL;
    read_texts(&asked, args, settings);
    asked.only = patterns_of(args, "only");
    asked.skip = patterns_of(args, "skip");
    asked.expected = read_expectations(args);
    asked.failures = replay ? read_failures(replay) : NULL;
    pb_json_put(settings, "seed", pb_json_seed(asked.seed));
    pb_json_put(settings, "effort", pb_json_text(pb_effort_names[asked.effort]));
    return asked;
}

/* ---- the command ---- */

/* The signal ends the process after all, so that a shell sees that it did. */
static void end_if_interrupted(void)
{
    if (!pb_interruption())
        return;
    pb_complain("interrupted. The results hold what was found so far");
    fflush(stdout);
    signal(pb_interruption(), SIG_DFL);
    raise(pb_interruption());
}

static pb_exit run(const pb_arguments *args)
{
    static char **argv; /* kept until the process ends */
    static pb_job job;
    pb_channel channel;
    pb_error error;
    json_t *settings = pb_settings_for(&kind, args);
    pb_audit audit = {read_settings(args, settings), &channel};
    argv = pb_require_memory(calloc(json_array_size(args->operands) + 1, sizeof *argv));
    for (size_t k = 0; pb_operand(args, k); k++)
        argv[k] = (char *)pb_operand(args, k);
    job = pb_job_open(&kind, args, settings, 0);
    audit.times = job.times;
    pb_require(pb_channel_open(&channel, argv, &error), &error);
    json_array_append_new(job.parts, pb_run_audit(&audit));
    pb_channel_close(&channel, !audit.broken && !pb_interruption());
    pb_require_no_shortage();
    const pb_exit verdict = pb_job_close(&job);
    end_if_interrupted();
    return verdict;
}

static const pb_flag flags[] = {
    {"as", "FILE.claim:NAME", "hold `train` to this def, in place of a declared variant"},
    {"only", "PATTERN", "run only the checks that match; may be repeated"},
    {"skip", "PATTERN", "leave out the checks that match; may be repeated"},
    {"expect", "CHECK=violated", "a known difference: green while it lasts; may be repeated"},
    {"replay", "RESULT.json", "send only the requests that failed there"},
    {"timeout", "SECONDS", "the time allowed for each reply (10)"},
    {"hello-timeout", "SECONDS",
     "the same for the first, which waits for imports (ten times that)"},
    {0}};

const pb_command pb_audit_command = {
    "audit", "-- COMMAND...", "try an implementation in any language, over a pipe",
    1,       SIZE_MAX,        {flags},
    run};
