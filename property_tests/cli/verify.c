/* `verify` and `search`. A part of the job is one claim. */
#include <string.h>

#include "property_tests/cases/builtin.h"
#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/conjecture.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"
#include "property_tests/cli/labels.h"
#include "property_tests/cli/search_progress.h"
#include "property_tests/cli/tables.h"
#include "property_tests/report/baseline.h"
#include "property_tests/report/record.h"
#include "property_tests/run/verify.h"

enum {
    MOST_TABLES = 64
};

typedef struct {
    pb_plan plan;
    pb_selection claims;
    pb_table table[MOST_TABLES];
    json_t *baseline;
    pb_job job;
} trial;

static void load_tables(trial *t, const pb_arguments *args, json_t *settings)
{
    const pb_scaling scaling = pb_flag_scaling(args, PB_SCALE_UNIT);
    pb_error error;
    size_t k = 0;
    pb_put_data_settings(settings, args);
    for (; pb_flag_at(args, "data", k); k++) {
        if (k == MOST_TABLES)
            pb_refuse("--data may be given at most %d times", MOST_TABLES);
        pb_json_append(settings, "data",
                       pb_load_table(&t->table[k], args, pb_flag_at(args, "data", k),
                                     !t->plan.task || pb_task_named(t->plan.task)->binary));
    }
    for (; t->plan.mode == PB_VERIFY && pb_fixture_under("data/", k); k++)
        pb_require(
            pb_table_from_fixture(&t->table[k], pb_fixture_under("data/", k), scaling, &error),
            &error);
    t->plan.tables = t->table;
    t->plan.table_count = k;
}

static void load_baseline(trial *t, const pb_arguments *args, json_t *settings)
{
    const char *path = pb_flag_text(args, "baseline", NULL);
    size_t k;
    const json_t *claim;
    if (!path)
        return;
    pb_error error;
    pb_protect_baseline(args, path);
    t->baseline = pb_read_result(path);
    if (pb_check_baseline(t->baseline, &error) != PB_OK)
        pb_quit(pb_fail_within(&error, PB_BAD_INPUT, path), &error);
    if (!pb_owes_tightness(t->baseline))
        pb_notice("the baseline is from version %s, which counted tightness differently. Its "
                  "verdicts and controls are owed, and its tightness is not",
                  pb_json_get_text(json_object_get(t->baseline, "settings"), "version"));
    const char *effort = pb_json_get_text(json_object_get(t->baseline, "settings"), "effort");
    if (*effort && strcmp(effort, pb_effort_names[t->plan.effort]) != 0)
        pb_notice(
            "the baseline was made with --effort %s; less effort loses instances and controls",
            effort);
    size_t missing = 0;
    for (k = 0; k < t->claims.count; k++)
        missing += !pb_claim_in(t->baseline, t->claims.claim[k]->id);
    if (missing > 0)
        pb_notice("%zu of the %zu claims are not in the baseline, and are not compared", missing,
                  t->claims.count);
    json_t *vanished = json_array();
    json_array_foreach (json_object_get(t->baseline, "claims"), k, claim)
        if (!pb_find_claim(pb_json_get_text(claim, "id")) &&
            pb_is_selected(args, pb_json_get_text(claim, "id")))
            json_array_append_new(vanished, pb_json_text(pb_json_get_text(claim, "id")));
    pb_json_put(settings, "baseline", pb_json_digest(json_object_get(t->baseline, "claims")));
    pb_json_put(settings, "vanished", vanished);
}

static json_t *settings_of(const trial *t, const pb_job_kind *kind, const pb_arguments *args)
{
    json_t *settings = pb_settings_for(kind, args), *records = json_array(),
           *plugins = json_array();
    pb_json_put_if_given(settings, "effort", pb_effort_names[t->plan.effort]);
    pb_json_put_if_given(settings, "task", t->plan.task);
    pb_json_put_if_given(settings, "loss", t->plan.loss);
    pb_put_conjecture(settings, &t->plan.conjecture);
    pb_json_put_if_given(settings, "seconds", pb_flag_text(args, "seconds", NULL));
    pb_json_put(settings, "cold", json_boolean(t->plan.mode == PB_SEARCH_COLD));
    pb_json_put(settings, "fail_fast", json_boolean(t->plan.fail_fast));
    for (size_t k = 0; k < t->claims.count; k++)
        json_array_append_new(records, pb_claim_record(t->claims.claim[k]));
    pb_json_put(settings, "claims", pb_json_digest(records));
    json_decref(records);
    for (size_t k = 0; pb_flag_at(args, "plugin", k); k++)
        json_array_append_new(plugins, pb_json_text(pb_flag_at(args, "plugin", k)));
    pb_json_put(settings, "plugins", plugins);
    pb_put_claim_files(settings);
    return settings;
}

/* Before any work is done, or any saved work is dropped. */
static void check_questions(const trial *t)
{
    if ((t->plan.conjecture.bound || t->plan.conjecture.line) && t->claims.count != 1)
        pb_refuse("--bound and --line need exactly one claim, and %zu are selected. For one claim "
                  "of a file, give its id and --claims FILE",
                  t->claims.count);
    for (size_t k = 0; k < t->claims.count; k++) {
        pb_question q;
        pb_error error;
        pb_require(pb_question_ask(&q, t->claims.claim[k], &t->plan.conjecture, &error), &error);
        pb_question_clear(&q);
    }
}

static void hear(void *context, size_t k, const pb_finding *finding)
{
    trial *t = context;
    json_t *result = pb_finding_to_json(finding);
    pb_compare_with_baseline(result, t->baseline, pb_json_get_text(t->job.settings, "seed"));
    pb_require_no_shortage();
    pb_job_record(&t->job, k, result);
}

static pb_exit run(const pb_arguments *args, const pb_job_kind *kind, pb_mode mode)
{
    static trial t; /* kept until the process ends */
    pb_error error;
    t.claims = pb_select_claims(args);
    t.plan = (pb_plan){mode,
                       pb_flag_seed(args),
                       (pb_effort)pb_flag_choice(args, "effort", pb_effort_names, PB_STANDARD),
                       .rows = pb_flag_rows(args),
                       .task = pb_flag_task(args, NULL) ? pb_flag_task(args, NULL)->name : NULL,
                       .loss = pb_flag_loss(args, NULL) ? pb_flag_loss(args, NULL)->name : NULL,
                       .conjecture = pb_flag_conjecture(args),
                       .work = pb_flag_work(args),
                       .fail_fast = pb_flag_given(args, "fail-fast")};
    if (mode >= PB_SEARCH)
        t.plan.progress = pb_search_progress(pb_work_of_the_search(&t.plan, *t.claims.claim) *
                                             (double)t.claims.count);
    check_questions(&t);
    t.job.settings = settings_of(&t, kind, args);
    load_baseline(&t, args, t.job.settings);
    load_tables(&t, args, t.job.settings);
    t.job = pb_job_open(kind, args, t.job.settings, t.claims.count);
    for (size_t k = 0; k < t.claims.count; k++)
        if (!pb_job_wants(&t.job, k))
            t.claims.claim[k] = NULL;
    pb_require(pb_verify(t.claims.claim, t.claims.count, &t.plan, (pb_listener){hear, &t}, &error),
               &error);
    pb_end_search_progress();
    return pb_job_close(&t.job);
}

static pb_exit verify(const pb_arguments *args)
{
    return run(args, &pb_verify_job, pb_flag_given(args, "data") ? PB_VERIFY_DATA : PB_VERIFY);
}

static pb_exit search(const pb_arguments *args)
{
    const pb_selection chosen = pb_select_named_claims(args);
    if (chosen.count == 1 && chosen.claim[0]->kind == PB_RATE)
        pb_refuse("%s is a rate, and is tried only on its named instances: elsewhere a correct "
                  "solver can show any slope",
                  chosen.claim[0]->id);
    if (pb_flag_given(args, "rows"))
        pb_notice("--rows is ignored: a search takes no data");
    return run(args, &pb_search_job, pb_flag_given(args, "cold") ? PB_SEARCH_COLD : PB_SEARCH);
}

static const pb_flag shared_flags[] = {
    {"task", "TASK", "draw cases of this task only"},
    {"loss", "LOSS", "draw cases of this surrogate only"},
    {0},
};

static const pb_flag verify_flags[] = {
    {"data", "FILE", "try the claims on the rows of this LIBSVM file; may be repeated"},
    PB_POSITIVE_FLAG,
    PB_ROWS_FLAG,
    {"baseline", "RESULT.json",
     "also fail on a claim, control or tightness lost since that result"},
    {0},
};

static const pb_flag search_flags[] = {{"cold", NULL, "ignore the named instances"},
                                       {"rows", "N", "ignored: a search takes no data"},
                                       {0}};

const pb_command pb_verify_command = {"verify",
                                      "[PATTERN | FILE.claim]...",
                                      "try the claims, on synthetic and real data",
                                      0,
                                      SIZE_MAX,
                                      {verify_flags, pb_conjecture_flags, shared_flags},
                                      verify,
                                      true};
const pb_command pb_search_command = {"search",
                                      "ID | FILE.claim",
                                      "maximise lhs/rhs, and shrink and save what is found",
                                      1,
                                      1,
                                      {pb_conjecture_flags, shared_flags, search_flags},
                                      search,
                                      true};
