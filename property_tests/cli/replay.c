#include "property_tests/run/replay.h"

#include "property_tests/cli/commands.h"
#include "property_tests/cli/tables.h"
#include "property_tests/report/record.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"
#include "property_tests/run/witness.h"

static json_t *document_of(const pb_attempt *attempt, const pb_question *q,
                           pb_certificate certificate)
{
    const pb_outcome *outcome = &attempt->outcome;
    json_t *document = pb_json_document(), *lines = json_array();
    pb_json_put(document, "claim", pb_json_text(q->claim->id));
    pb_json_put(document, "verdict", pb_json_text(pb_verdict_name(outcome->verdict)));
    json_object_update_new(document, pb_line_to_json(attempt, q, pb_leading_line(outcome)));
    pb_json_put(document, "certified", pb_certificate_to_json(certificate));
    pb_json_put(document, "reason",
                pb_json_text(outcome->verdict == PB_HOLDS || outcome->verdict == PB_VIOLATED
                                 ? NULL
                                 : outcome->reason));
    for (size_t k = 0; k < outcome->lines; k++) {
        const double sides[] = {outcome->line[k].lhs, outcome->line[k].rhs};
        const bool reversed = q->line[k].reversed;
        json_array_append_new(lines,
                              json_pack("{ss ss so so}", "name", pb_line_name(q->line[k].line),
                                        "verdict", pb_verdict_name(outcome->line[k].verdict), "lhs",
                                        pb_json_number(sides[reversed]), "rhs",
                                        pb_json_number(sides[!reversed])));
    }
    pb_json_put(document, "degenerate",
                json_boolean(outcome->verdict == PB_HOLDS && !pb_is_decided(outcome)));
    pb_json_put(document, "lines", lines);
    return document;
}

static void print_result(const json_t *document, const pb_case_file *file)
{
    const json_t *lines = json_object_get(document, "lines"), *line;
    size_t k;
    printf("%s: %s\n", file->claim->id, pb_json_get_text(document, "verdict"));
    if (*pb_json_get_text(document, "reason")) {
        fputs("  cause    ", stdout);
        pb_write_wrapped(stdout, pb_json_get_text(document, "reason"), 11, 11);
        if (!json_is_number(json_object_get(document, "lhs")))
            return;
    }
    json_t *record = pb_claim_record(file->claim);
    pb_write_sides(stdout, document, record, file->conjecture.bound ? file->conjecture.bound : "");
    json_decref(record);
    json_array_foreach (json_array_size(lines) > 1 ? lines : NULL, k, line) {
        const double lhs = pb_json_get_number(line, "lhs"), rhs = pb_json_get_number(line, "rhs");
        const int digits =
            pb_json_is(line, "verdict", "violated") ? pb_digits_apart(lhs, rhs, 9) : 9;
        printf("  %-8s %-14s %-12s lhs %-16s rhs %s\n", k ? "" : "lines",
               pb_json_get_text(line, "name"), pb_json_get_text(line, "verdict"),
               pb_figure_of(lhs, digits).text, pb_figure_of(rhs, digits).text);
    }
}

static pb_exit replay(const pb_arguments *args)
{
    static pb_case_file file; /* kept until the process ends */
    const char *path = pb_operand(args, 0);
    static pb_attempt attempt;
    static pb_question q;
    attempt.budget = (pb_budget){.key = pb_flag_seed(args), .level = PB_FALSE_ALARM};
    pb_error error;
    pb_load_case_file(&file, args, path);
    pb_status status = pb_replay(&attempt, &q, &file, &error);
    if (status == PB_OK && attempt.outcome.too_large)
        status = pb_fail(&error, PB_BAD_INPUT, "%s", attempt.outcome.reason);
    if (status == PB_OK && file.claim->kind == PB_RATE)
        pb_notice("a rate is claimed only on its named instances: on another ladder a correct "
                  "solver can show any slope");
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, path), &error);

    if (json_object_get(file.document, "expected") &&
        pb_compare_with_expected(&attempt.outcome, &q, file.document, &error) != PB_OK)
        pb_attempt_fail(&attempt, error.message);

    const pb_certificate certificate =
        attempt.outcome.verdict == PB_VIOLATED ? pb_recheck(&attempt, &q) : (pb_certificate){0};
    json_t *document = document_of(&attempt, &q, certificate);
    pb_require_no_shortage();
    if (!pb_print_json(args, document))
        print_result(document, &file);
    json_decref(document);
    pb_question_clear(&q);
    pb_case_clear(&attempt.c);
    return attempt.outcome.verdict == PB_VIOLATED ? PB_EXIT_UNEXPECTED
           : attempt.outcome.verdict == PB_ERROR  ? PB_EXIT_FAILED
                                                  : PB_EXIT_OK;
}

static const pb_flag flags[] = {
    {"data", "FILE", "where the data file is, if the case names one that has moved"},
    {0},
};

const pb_command pb_replay_command = {"replay", "CASE.json", "evaluate one case file", 1, 1,
                                      {flags},  replay};
