/* The table of verdicts, for the terminal and in Markdown. */
#include "property_tests/report/verdicts.h"

#include <math.h>
#include <string.h>

#include "property_tests/report/record.h"
#include "property_tests/report/text.h"

enum {
    SIZES_WIDTH = 28
};

void pb_write_remarks(FILE *file, const json_t *claim)
{
    char as_expected[64];
    snprintf(as_expected, sizeof as_expected, "as expected: %s",
             pb_kind_of_erratum(json_object_get(claim, "record")));
    const bool ok = pb_json_get_flag(claim, "ok"),
               applies = !pb_json_is(claim, "verdict", "inapplicable");
    const char *remarks[] = {
        !ok                                        ? "FAILED"
        : pb_json_is(claim, "verdict", "violated") ? as_expected
                                                   : NULL,
        pb_json_get_flag(json_object_get(claim, "counterexample"), "certified") ? "certified"
                                                                                : NULL,
        applies && pb_json_get_flag(claim, "powerless") ? "powerless" : NULL,
        pb_json_get_flag(claim, "vacuous") ? "vacuous" : NULL,
        applies && pb_json_get_flag(claim, "approximate") ? "normal approximation" : NULL,
        pb_json_get_flag(json_object_get(claim, "counterexample"), "shrunk") && !ok ? "shrunk"
                                                                                    : NULL,
        json_array_size(json_object_get(claim, "undecided_lines")) > 0 ? "a line is undecided"
                                                                       : NULL,
        applies && (!ok || !pb_json_is(claim, "verdict", "inconclusive"))
            ? NULL
            : pb_json_get_text(claim, "reason"),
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
    pb_figure tightness, on_data, controls, rows, at_full_size;
} cells;

static cells cells_of(const json_t *claim)
{
    const json_t *controls = json_object_get(claim, "controls");
    cells row = {
        pb_figure_of(pb_json_get_number(claim, "tightness"), 3),
        pb_figure_of(pb_json_get_number(json_object_get(claim, "tightness_by_origin"), "data"), 3),
        {"-"},
        {"-"},
        pb_figure_of(pb_json_get_number(claim, "full_size_ratio"), 3)};
    if (pb_json_get_count(claim, "data_rows") > 0)
        snprintf(row.rows.text, sizeof row.rows.text, "%zu%s",
                 pb_json_get_count(claim, "data_rows"), pb_is_cut(claim) ? "*" : "");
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
    fprintf(file, " %9s %9s %7s %9s %9s %7zu  %-*s  ", row.tightness.text, row.on_data.text,
            row.rows.text, row.at_full_size.text, row.controls.text,
            pb_json_get_count(claim, "cases"), SIZES_WIDTH, pb_greatest_sizes(claim).text);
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
    fprintf(file, "%-*s  %-12s %9s %9s %7s %9s %9s %7s  %s", (int)width, "claim", "verdict",
            "tightness", "on data", "rows", "full size", "controls", "cases",
            "sizes up to (+ is rising)");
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
    pb_write_wrapped(file, pb_power_of(document).text, 0, 0);
    if (*pb_rows_in_cases(document).text)
        pb_write_wrapped(file, pb_rows_in_cases(document).text, 0, 0);
}

void pb_write_verdicts_summary(FILE *file, const json_t *document)
{
    size_t k;
    const json_t *claim;
    fputs("## pairbound: ", file);
    pb_write_headline(file, document);
    fputs("\n\n", file);
    pb_write_markdown(file, pb_power_of(document).text);
    fputc(' ', file);
    pb_write_markdown(file, pb_rows_in_cases(document).text);
    fputs("\n\n| claim | verdict | tightness | on data | rows | full size | controls caught | "
          "cases | sizes up to (+ "
          "is rising) |\n"
          "|---|---|--:|--:|--:|--:|--:|--:|---|\n",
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
            fprintf(file, " | %s | %s | %s | %s | %s | %zu | ", row.tightness.text,
                    row.on_data.text, row.rows.text, row.at_full_size.text, row.controls.text,
                    pb_json_get_count(claim, "cases"));
            pb_write_markdown(file, pb_greatest_sizes(claim).text);
            fputs(" |\n", file);
        }
}
