/* `sweep`. A part of the job is one point. */
#include "property_tests/report/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/conjecture.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"
#include "property_tests/cli/labels.h"
#include "property_tests/cli/tables.h"
#include "property_tests/cli/vary.h"
#include "property_tests/report/record.h"
#include "property_tests/report/verdicts.h"

#define MOST_WORK 2.4e10 /* of a point, whose last trial must stay within the engine's limit */

static const double work_of_a_point[] = {
    [PB_QUICK] = 3e8, [PB_STANDARD] = 4e9, [PB_THOROUGH] = MOST_WORK};

typedef struct {
    const pb_arguments *args;
    const pb_claim *claim;
    pb_case_file file; /* if the operand is one */
    pb_table table;
    pb_conjecture conjecture;
    pb_question q;
    pb_sweep sweep;
    const pb_variation *variation;
    json_t *settings;
} request;

/* ---- the question ---- */

static bool names_a_case_file(const char *word)
{
    const char *dot = strrchr(word, '.');
    struct stat about;
    return !pb_names_a_claim_file(word) && !pb_find_claim(word) &&
           (strcmp(word, "-") == 0 || strchr(word, '/') || (dot && strcmp(dot, ".json") == 0) ||
            stat(word, &about) == 0);
}

static void add_each(const char **list, const char *const *more)
{
    for (size_t k = 0; k < PB_MAX_ASKED && *more; k++)
        list[k] = list[k] ? list[k] : *more++;
}

/* The flags replace a case file's bound and line, and add to its lists. */
static void find_claim(request *r)
{
    const char *operand = pb_operand(r->args, 0);
    r->conjecture = pb_flag_conjecture(r->args);
    if (names_a_case_file(operand)) {
        pb_load_case_file(&r->file, r->args, operand);
        if (r->file.worst)
            pb_refuse("%s has a loss that `prove` made for its one size. Use prove --vary",
                      operand);
        r->claim = r->file.claim;
        r->conjecture.bound = r->conjecture.bound ? r->conjecture.bound : r->file.conjecture.bound;
        r->conjecture.line = r->conjecture.line ? r->conjecture.line : r->file.conjecture.line;
        add_each(r->conjecture.assume, r->file.conjecture.assume);
        add_each(r->conjecture.waive, r->file.conjecture.waive);
    } else {
        const pb_selection chosen = pb_select_named_claims(r->args);
        if (chosen.count != 1)
            pb_refuse("sweep takes one claim, and %s has %zu. Give its id, and --claims FILE",
                      operand, chosen.count);
        r->claim = *chosen.claim;
    }
    if (r->claim->kind == PB_RATE)
        pb_refuse("%s is a rate, and has a ladder of sizes of its own: `verify` shows it",
                  r->claim->id);
}

static void ask(request *r)
{
    pb_error error;
    pb_question_clear(&r->q);
    pb_require(pb_question_ask(&r->q, r->claim, &r->conjecture, &error), &error);
}

/* ---- the base case ---- */

/* NULL unless the flag is given. */
static const char *word_for(const request *r, const char *key, const char *word)
{
    if (word && !pb_field_named(r->claim->measure->fields, key))
        pb_notice("--%s is ignored: %s has no such key", key, r->claim->id);
    return pb_field_named(r->claim->measure->fields, key) ? word : NULL;
}

static void load_table(request *r, const char *task)
{
    const char *path = pb_flag_text(r->args, "data", NULL);
    if (!pb_takes_data(r->claim->measure))
        pb_refuse("%s takes no data", r->claim->id);
    if (pb_flag_at(r->args, "data", 1))
        pb_refuse("sweep takes one --data");
    pb_json_append(r->settings, "data",
                   pb_load_table(&r->table, r->args, path, !task || pb_task_named(task)->binary));
    r->sweep.table = &r->table;
}

static void take_base(request *r, const char *task, const char *loss)
{
    pb_case *base = &r->sweep.base;
    pb_error error;
    if (r->file.claim)
        pb_case_copy(base, &r->file.c);
    else
        pb_require(pb_instance_case(base, *r->claim->instances, r->claim->measure->fields, &error),
                   &error);
    if (task && r->sweep.table)
        pb_refuse(
            "--task cannot change a case on rows of a data file. Give the claim's id and --data");
    if (task)
        pb_case_set_word(base, "task", task);
    if (loss)
        pb_case_set_word(base, "loss", loss);
}

static void choose_base(request *r)
{
    const pb_arguments *args = r->args;
    const char *task = word_for(r, "task",
                                pb_flag_task(args, NULL) ? pb_flag_task(args, NULL)->name : NULL),
               *loss = word_for(r, "loss",
                                pb_flag_loss(args, NULL) ? pb_flag_loss(args, NULL)->name : NULL);
    const bool on_data = !r->file.claim && pb_flag_given(args, "data"),
               drawn = on_data || (!r->file.claim && !*r->claim->instances);
    r->sweep.table = r->file.table;
    if (on_data)
        load_table(r, task);
    else if (pb_flag_given(args, "rows") || pb_flag_given(args, "scale"))
        pb_notice("--rows and --scale are ignored: they are for a claim with --data");
    r->sweep.rows = r->sweep.table ? r->sweep.table->data.n : 0;
    if (on_data && pb_flag_rows(args) > 0 && pb_flag_rows(args) < r->sweep.rows)
        r->sweep.rows = pb_flag_rows(args);
    if (drawn)
        pb_draw_base(&r->sweep, r->variation->point, task, loss);
    else
        take_base(r, task, loss);
    pb_error from;
    pb_fail(&from, PB_OK, "%s%s",
            on_data         ? "the rows of "
            : r->file.claim ? ""
            : drawn         ? "a random draw"
                            : "the instance ",
            on_data         ? r->table.name
            : r->file.claim ? pb_operand(args, 0)
            : drawn         ? ""
                            : r->claim->instances[0]->name);
    pb_json_put(r->settings, "from", pb_json_text(from.message));
}

/* Every point is built before any is measured. Of several lines, the first point chooses. */
static void check_points(request *r)
{
    pb_case c = {0};
    for (size_t k = r->variation->points; k-- > 0;) {
        pb_assignments point = r->variation->point[k];
        pb_error error, place;
        const pb_status status = pb_sweep_case(&c, &point, &r->sweep, &error);
        pb_fail(&place, PB_OK, "at %s = %.9g", point.of->name, r->variation->point[k].of->value);
        if (status != PB_OK)
            pb_quit(pb_fail_within(&error, status, place.message), &error);
    }
    if (r->q.lines > 1) {
        r->conjecture.line = pb_line_name(r->q.line[pb_line_to_sweep(&r->sweep, &c)].line);
        pb_notice("%s has %zu lines. This is '%s'; --line NAME picks another", r->claim->id,
                  r->q.lines, r->conjecture.line);
        ask(r);
    }
    pb_case_clear(&c);
}

/* ---- settings ---- */

/* The words, numbers and sizes that no assignment changes. */
static json_t *fixed_keys(const request *r, const json_t *whole)
{
    const pb_field *fields = r->claim->measure->fields;
    const pb_sizes sizes = pb_sizes_of(&r->sweep.base, fields);
    const pb_assignments *point = r->variation->point;
    json_t *fixed = json_object();
    for (const pb_field *field = fields; field->name; field++) {
        json_t *value = json_object_get(whole, field->name);
        if (value && (pb_is_word(field) || pb_is_number(field)))
            pb_json_put(fixed, field->name,
                        json_is_array(value) ? json_string("a list") : json_incref(value));
    }
    for (size_t k = 0; k < sizes.count; k++)
        if (sizes.value[k] >= 0 && pb_field_named(fields, sizes.name[k]) &&
            !json_object_get(fixed, sizes.name[k]))
            pb_json_put(fixed, sizes.name[k], json_sprintf("%.0f rows", sizes.value[k]));
        else if (sizes.value[k] >= 0)
            pb_json_put(fixed, sizes.name[k], pb_json_count((size_t)sizes.value[k]));
    for (size_t k = 0; k < point->count; k++)
        json_object_del(fixed, point->of[k].name);
    return fixed;
}

static void put_settings(const request *r)
{
    const pb_parsed_line *line = r->q.line;
    const pb_assignments *point = r->variation->point;
    json_t *settings = r->settings, *set = json_object(), *record = pb_claim_record(r->claim),
           *base = pb_case_to_json(&r->sweep.base, r->claim->measure->fields);
    pb_json_put(settings, "claim", pb_json_text(r->claim->id));
    pb_put_conjecture(settings, &r->conjecture);
    pb_json_put(settings, "line", pb_json_text(pb_line_name(line->line)));
    pb_json_put(settings, "lhs_formula", pb_json_text(line->left));
    pb_json_put(settings, "relation",
                json_string(line->identity                   ? "="
                            : line->reversed != line->exists ? ">="
                                                             : "<="));
    pb_json_put(settings, "rhs_formula", pb_json_text(line->right));
    pb_json_put_if_given(settings, "stated_rhs",
                         pb_mentions(line->right, "rhs") ? line->line->rhs : NULL);
    pb_json_put_if_given(settings, "effort", pb_flag_text(r->args, "effort", "standard"));
    pb_json_put_if_given(settings, "seconds", pb_flag_text(r->args, "seconds", NULL));
    for (size_t k = 0; k < point->count; k++)
        if (k < point->varied)
            pb_json_append(settings, "varied", pb_json_text(point->of[k].name));
        else
            pb_json_put(set, point->of[k].name, pb_json_text(point->of[k].text));
    for (size_t k = 0; pb_flag_at(r->args, "vary", k); k++)
        pb_json_append(settings, "vary", pb_json_text(pb_flag_at(r->args, "vary", k)));
    pb_json_put(settings, "set", set);
    pb_json_put(settings, "fixed", fixed_keys(r, base));
    pb_json_put(settings, "claims", pb_json_digest(record));
    pb_json_put(settings, "case", pb_json_digest(base));
    pb_put_claim_files(settings);
    json_decref(record);
    json_decref(base);
}

/* ---- the run ---- */

static json_t *measure(const request *r, size_t k)
{
    pb_swept *swept = pb_require_memory(calloc(1, sizeof *swept));
    pb_assignments point = r->variation->point[k];
    pb_error error;
    pb_require(pb_sweep_case(&swept->attempt.c, &point, &r->sweep, &error), &error);
    pb_measure_point(swept, &r->sweep, k);
    json_t *result = pb_point_to_json(swept, &point, &r->q, &r->conjecture);
    pb_require_no_shortage();
    pb_case_clear(&swept->attempt.c);
    pb_case_clear(&swept->witness.c);
    free(swept);
    return result;
}

static pb_exit sweep(const pb_arguments *args)
{
    static request r; /* kept until the process ends */
    uint64_t assignable = 0;
    r.args = args;
    if (!pb_flag_given(args, "vary"))
        pb_refuse("sweep needs --vary NAME=LO..HI, such as --vary t=1..1024");
    if (pb_flag_given(args, "fail-fast"))
        pb_notice("--fail-fast is ignored: a sweep measures every point");
    find_claim(&r);
    ask(&r);
    r.sweep = (pb_sweep){&r.q, pb_sweep_names(&r.q, &assignable), .seed = pb_flag_seed(args)};
    r.variation = pb_flag_variation(args, &r.sweep.names, assignable);
    const size_t points = r.sweep.points = r.variation->points;
    r.sweep.work =
        pb_flag_work(args) > 0
            ? fmin(pb_flag_work(args) / (double)points, MOST_WORK)
            : work_of_a_point[pb_flag_choice(args, "effort", pb_effort_names, PB_STANDARD)];
    r.settings = pb_settings_for(&pb_sweep_job, args);
    pb_put_data_settings(r.settings, args);
    choose_base(&r);
    check_points(&r);
    put_settings(&r);
    pb_job job = pb_job_open(&pb_sweep_job, args, r.settings, points);
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < points; k++) /* the last are usually the dearest */
        if (pb_job_wants(&job, points - 1 - k))
            pb_job_record(&job, points - 1 - k, measure(&r, points - 1 - k));
    return pb_job_close(&job);
}

static const pb_flag flags[] = {
    {"data", "FILE", "take the claim's sample or population from this LIBSVM file"},
    PB_POSITIVE_FLAG,
    {"rows", "N", "the most rows of the data file to use, or all (all)"},
    {"task", "TASK", "the task (that of the case; on data, auc)"},
    {"loss", "LOSS", "the surrogate (that of the case; on data, the first that applies)"},
    {0},
};

const pb_command pb_sweep_command = {"sweep",
                                     "CASE.json | ID | FILE.claim",
                                     "measure both sides of a bound as sizes or parameters vary",
                                     1,
                                     1,
                                     {pb_vary_flags, flags, pb_conjecture_flags},
                                     sweep,
                                     true};
