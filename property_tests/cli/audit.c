#include "property_tests/audit/audit.h"

#include <stdlib.h>

#include "property_tests/cli/commands.h"
#include "property_tests/cli/job.h"
#include "property_tests/report/checks.h"
#include "property_tests/report/verdicts.h"

static void assemble(json_t *document, const json_t *parts)
{
    json_object_update(document, json_array_get(parts, 0));
}

static void compose(pb_folder *out, json_t *document)
{
    pb_write_junit(pb_folder_file(out, "junit.xml"), document);
    pb_write_checks_summary(pb_folder_file(out, "summary.md"), document);
}

/* A wrong number that was found outranks a broken reply that may follow from it. */
static pb_exit status(const json_t *document)
{
    const json_t *broken = pb_check_with(document, "error", 0);
    if (broken)
        pb_complain("%s: %s", pb_json_get_text(broken, "id"), pb_json_get_text(broken, "message"));
    if (pb_json_get_flag(document, "ok"))
        return PB_EXIT_OK;
    if (pb_check_with(document, "violated", 0))
        return PB_EXIT_UNEXPECTED;
    if (broken)
        return PB_EXIT_FAILED;
    for (size_t k = 0; pb_check_with(document, "inapplicable", k); k++) {
        const json_t *check = pb_check_with(document, "inapplicable", k);
        if (!pb_json_get_flag(check, "ok"))
            pb_complain("%s: %s", pb_json_get_text(check, "id"),
                        pb_json_get_text(check, "message"));
    }
    if (!pb_check_with(document, "holds", 1))
        pb_complain("no check applies: the subject's reply to hello lists nothing to try");
    return PB_EXIT_BAD_INPUT;
}

static const pb_job_kind kind = {"audit", assemble, compose, pb_print_checks, pb_write_checks_page,
                                 status};

static pb_exit run(const pb_arguments *args)
{
    static char **argv; /* kept until the process ends */
    static pb_job job;
    const double seconds = pb_flag_number(args, "timeout", 10);
    pb_channel channel;
    pb_error error;
    if (pb_flag_given(args, "shard") || pb_flag_given(args, "resume") || seconds == 0)
        pb_refuse("an audit takes no --shard or --resume, and its --timeout must be positive");
    argv = pb_require_memory(calloc(json_array_size(args->operands) + 1, sizeof *argv));
    for (size_t k = 0; pb_operand(args, k); k++)
        argv[k] = (char *)pb_operand(args, k);
    job = pb_job_open(&kind, args, pb_settings_for(&kind, args), 0);
    pb_require(pb_channel_open(&channel, argv, seconds, &error), &error);
    pb_audit audit = {&channel, pb_flag_seed(args), pb_flag_given(args, "fail-fast"), job.times};
    json_array_append_new(job.parts, pb_run_audit(&audit));
    pb_channel_close(&channel, !audit.broken);
    pb_require_no_shortage();
    return pb_job_close(&job);
}

static const pb_flag flags[] = {{"timeout", "SECONDS", "the time allowed for each reply (10)"},
                                {0}};

const pb_command pb_audit_command = {
    "audit", "-- COMMAND...", "try an implementation in any language, over a pipe",
    1,       SIZE_MAX,        {flags},
    run};
