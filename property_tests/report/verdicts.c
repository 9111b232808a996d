/* The table of verdicts, for the terminal and in Markdown. */
#include "property_tests/report/verdicts.h"

#include <math.h>
#include <string.h>

#include "property_tests/cases/table.h"
#include "property_tests/report/text.h"

pb_totals pb_totals_of(const json_t *document)
{
    pb_totals t = {0};
    size_t k;
    const json_t *claim;
    json_array_foreach (json_object_get(document, "claims"), k, claim) {
        const json_t *controls = json_object_get(claim, "controls");
        const bool ok = pb_json_get_flag(claim, "ok");
        t.claims++;
        t.failed += !ok;
        t.applied += !pb_json_is(claim, "verdict", "inapplicable");
        t.held += pb_json_is(claim, "verdict", "holds");
        t.refuted += ok && pb_json_is(claim, "verdict", "violated");
        t.tight += pb_json_is(claim, "verdict", "holds") &&
                   pb_json_get_number(claim, "tightness") > PB_TIGHT;
        t.powerless += pb_json_get_flag(claim, "powerless");
        t.cases += pb_json_get_count(claim, "cases");
        t.undecided += pb_json_get_count(claim, "undecided");
        t.goldens += pb_json_get_count(claim, "goldens");
        t.controls += pb_json_get_count(controls, "run");
        t.caught += pb_json_get_count(controls, "caught");
        t.skipped +=
            pb_json_get_count(controls, "skipped") + pb_json_get_count(claim, "instances_skipped");
    }
    return t;
}

void pb_write_headline(FILE *file, const json_t *document)
{
    const pb_totals t = pb_totals_of(document);
    const bool conjecture = json_object_get(json_object_get(document, "settings"), "bound") != NULL;
    if (t.failed > 0 && t.claims == 1)
        fputs(conjecture ? "The conjecture does not stand" : "The claim is not as expected", file);
    else if (t.failed > 0)
        fprintf(file, "%zu of %zu claims %s not as expected", t.failed, t.claims,
                t.failed == 1 ? "is" : "are");
    else if (t.applied == 0)
        fputs("No claim applies", file);
    else if (t.held + t.refuted == 0)
        fputs("Nothing failed, but no claim could be decided", file);
    else if (t.claims == 1)
        fputs(conjecture ? "No case breaks the conjecture" : "The claim is as expected", file);
    else
        fprintf(file, "All %zu claims are as expected", t.claims);
}

void pb_write_power(FILE *file, const json_t *document)
{
    const pb_totals t = pb_totals_of(document);
    fprintf(file, "%zu held", t.held);
    if (t.refuted > 0)
        fprintf(file, " and %zu known to be false %s refuted", t.refuted,
                t.refuted == 1 ? "was" : "were");
    fprintf(file, ", on %zu cases (%zu undecided).", t.cases, t.undecided);
    if (t.controls > 0)
        fprintf(file, " %zu of %zu planted faults were caught.", t.caught, t.controls);
    if (t.powerless > 0)
        fprintf(file, " %zu claim%s no control.", t.powerless,
                t.powerless == 1 ? " has" : "s have");
    if (t.skipped > 0)
        fprintf(file, " %zu instances and controls need more effort, and were skipped.", t.skipped);
}

void pb_write_remarks(FILE *file, const json_t *claim)
{
    const bool ok = pb_json_get_flag(claim, "ok"),
               applies = !pb_json_is(claim, "verdict", "inapplicable");
    const char *remarks[] = {
        !ok                                        ? "FAILED"
        : pb_json_is(claim, "verdict", "violated") ? "as expected"
                                                   : NULL,
        pb_json_get_flag(json_object_get(claim, "counterexample"), "certified") ? "certified"
                                                                                : NULL,
        applies && pb_json_get_flag(claim, "powerless") ? "powerless" : NULL,
        pb_json_get_flag(claim, "vacuous") ? "vacuous" : NULL,
        applies && pb_json_get_flag(claim, "approximate") ? "normal approximation" : NULL,
        applies ? NULL : pb_json_get_text(claim, "reason"),
    };
    const char *separator = "";
    for (size_t k = 0; k < PB_LENGTH(remarks); k++)
        if (remarks[k]) {
            fputs(separator, file);
            pb_write_plain(file, remarks[k]);
            separator = ", ";
        }
}

typedef struct {
    pb_figure tightness, on_data, controls;
} cells;

static cells cells_of(const json_t *claim)
{
    const json_t *controls = json_object_get(claim, "controls");
    cells row = {
        pb_figure_of(pb_json_get_number(claim, "tightness"), 3),
        pb_figure_of(pb_json_get_number(json_object_get(claim, "tightness_by_origin"), "data"), 3),
        {"-"}};
    if (pb_json_get_count(controls, "run") > 0)
        snprintf(row.controls.text, sizeof row.controls.text, "%zu/%zu",
                 pb_json_get_count(controls, "caught"), pb_json_get_count(controls, "run"));
    return row;
}

static void print_row(FILE *file, const json_t *claim, int width)
{
    const cells row = cells_of(claim);
    const bool decided =
        pb_json_is(claim, "verdict", "holds") || pb_json_is(claim, "verdict", "violated");
    fprintf(file, "%-*s  ", width, pb_json_get_text(claim, "id"));
    pb_colour_on(file, !pb_json_get_flag(claim, "ok") ? PB_RED : decided ? PB_GREEN : PB_YELLOW);
    fprintf(file, "%-12s", pb_json_get_text(claim, "verdict"));
    pb_colour_on(file, PB_NO_COLOUR);
    fprintf(file, " %9s %9s %9s %7zu  ", row.tightness.text, row.on_data.text, row.controls.text,
            pb_json_get_count(claim, "cases"));
    pb_write_remarks(file, claim);
    fputc('\n', file);
}

static void print_evidence(FILE *file, const json_t *claim, const json_t *settings)
{
    fputc('\n', file);
    pb_colour_on(file, PB_BOLD);
    fprintf(file, "%s: %s", pb_json_get_text(claim, "id"), pb_json_get_text(claim, "verdict"));
    pb_colour_on(file, PB_NO_COLOUR);
    if (!pb_json_is(claim, "verdict", pb_json_get_text(claim, "expected")))
        fprintf(file, " (expected: %s)", pb_json_get_text(claim, "expected"));
    fputc('\n', file);
    pb_write_evidence(file, claim, settings);
}

void pb_print_verdicts(FILE *file, const json_t *document)
{
    const json_t *claims = json_object_get(document, "claims"),
                 *settings = json_object_get(document, "settings"), *claim;
    size_t k, width = strlen("claim");
    json_array_foreach (claims, k, claim)
        width = (size_t)fmax((double)width, (double)strlen(pb_json_get_text(claim, "id")));
    pb_colour_on(file, PB_BOLD);
    fprintf(file, "%-*s  %-12s %9s %9s %9s %7s", (int)width, "claim", "verdict", "tightness",
            "on data", "controls", "cases");
    pb_colour_on(file, PB_NO_COLOUR);
    fputc('\n', file);
    json_array_foreach (claims, k, claim)
        print_row(file, claim, (int)width);
    json_array_foreach (claims, k, claim)
        if (!pb_json_get_flag(claim, "ok") ||
            (json_array_size(claims) == 1 && (json_is_string(json_object_get(claim, "witness")) ||
                                              json_object_get(claim, "tightest_case"))))
            print_evidence(file, claim, settings);
    fputc('\n', file);
    pb_colour_on(file, pb_json_get_flag(document, "ok") ? PB_GREEN : PB_RED);
    pb_write_headline(file, document);
    pb_colour_on(file, PB_NO_COLOUR);
    fputs(".\n", file);
    pb_write_power(file, document);
    fputc('\n', file);
    if (json_array_size(json_object_get(settings, "data")) > 0)
        fprintf(file,
                "Each case is a seeded choice of at most %d rows (and %d features for a metric).\n",
                PB_MAX_CASE_ROWS, PB_MAX_METRIC_FEATURES);
}

void pb_write_verdicts_summary(FILE *file, const json_t *document)
{
    size_t k;
    const json_t *claim;
    fputs("## pairbound: ", file);
    pb_write_headline(file, document);
    fputs("\n\n", file);
    pb_write_power(file, document);
    fputs("\n\n| claim | verdict | tightness | on data | controls caught | cases "
          "|\n|---|---|--:|--:|--:|--:|\n",
          file);
    for (int failures = 1; failures >= 0; failures--)
        json_array_foreach (json_object_get(document, "claims"), k, claim) {
            const cells row = cells_of(claim);
            if (pb_json_get_flag(claim, "ok") == failures)
                continue;
            fputs("| ", file);
            pb_write_markdown(file, pb_json_get_text(claim, "id"));
            fputs(failures ? " | **FAILED** " : " | ", file);
            pb_write_markdown(file, pb_json_get_text(claim, "verdict"));
            fprintf(file, " | %s | %s | %s | %zu |\n", row.tightness.text, row.on_data.text,
                    row.controls.text, pb_json_get_count(claim, "cases"));
        }
}
