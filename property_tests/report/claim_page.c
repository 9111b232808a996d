/* One claim of the HTML report. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/algorithm.h"
#include "property_tests/report/mathml.h"
#include "property_tests/report/page.h"
#include "property_tests/report/plot.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

static void write_math(FILE *file, const char *formula)
{
    fputs("<math>", file);
    pb_write_mathml(file, formula);
    fputs("</math>", file);
}

static void write_lines(FILE *file, const json_t *record)
{
    const json_t *lines = json_object_get(record, "lines"), *line;
    size_t k;
    json_array_foreach (lines, k, line) {
        fputs("<div class=\"scroll\">", file);
        pb_write_between(file, "<span class=\"soft\">",
                         json_array_size(lines) > 1 ? pb_json_get_text(line, "name") : "",
                         ":</span>&#160;");
        fputs(pb_json_get_flag(line, "exists") ? "On some case, " : "", file);
        fputs("<math displaystyle=\"true\">", file);
        pb_write_mathml(file, pb_json_get_text(line, "lhs"));
        fputs(pb_json_is(line, "relation", "=")    ? "<mo>=</mo>"
              : pb_json_is(line, "relation", ">=") ? "<mo>&#8805;</mo>"
                                                   : "<mo>&#8804;</mo>",
              file);
        pb_write_mathml(file, pb_json_get_text(line, "rhs"));
        if (json_object_get(line, "when")) {
            fputs("<mtext>,&#160;&#160;where&#160;</mtext>", file);
            pb_write_mathml(file, pb_json_get_text(line, "when"));
        }
        fputs("</math></div>\n", file);
    }
}

static bool is_used(const json_t *record, const char *name)
{
    size_t k;
    const json_t *line;
    json_array_foreach (json_object_get(record, "lines"), k, line)
        if (pb_mentions(pb_json_get_text(line, "lhs"), name) ||
            pb_mentions(pb_json_get_text(line, "rhs"), name))
            return true;
    return false;
}

static void write_names(FILE *file, const json_t *record, const char *key)
{
    size_t k;
    const json_t *entry;
    json_array_foreach (json_object_get(record, key), k, entry)
        if (is_used(record, pb_json_get_text(entry, "name"))) {
            fputs("<li>", file);
            write_math(file, pb_json_get_text(entry, "name"));
            pb_write_between(file, ": ", pb_json_get_text(entry, "meaning"), "");
            fputs("</li>\n", file);
        }
}

static void write_hypotheses(FILE *file, const json_t *record)
{
    size_t k;
    const json_t *h;
    fputs("<h4>Hypotheses</h4>\n<ul>\n", file);
    json_array_foreach (json_object_get(record, "hypotheses"), k, h) {
        pb_write_between(file, "<li>", pb_json_get_text(h, "name"), "");
        if (!pb_json_is(h, "name", pb_json_get_text(h, "formula"))) {
            fputs(": ", file);
            write_math(file, pb_json_get_text(h, "formula"));
        }
        fputs("</li>\n", file);
    }
    fputs(k ? "</ul>\n" : "<li>none beyond a legal case</li></ul>\n", file);
}

static void write_controls(FILE *file, const json_t *claim)
{
    const json_t *each = json_object_get(json_object_get(claim, "controls"), "each"), *control;
    size_t k;
    pb_write_between(file, "<h4>Powerless</h4>\n<p>",
                     pb_json_get_text(json_object_get(claim, "record"), "powerless"), "</p>\n");
    if (json_array_size(each) == 0) {
        const json_t *record = json_object_get(claim, "record");
        if (pb_json_get_flag(claim, "powerless") && !json_object_get(record, "powerless"))
            fprintf(file,
                    "<h4>Controls</h4>\n<p>It has no control%s. A control is a planted fault that "
                    "the claim must catch.</p>\n",
                    json_array_size(json_object_get(record, "instances"))
                        ? ""
                        : " and no named instance");
        return;
    }
    fputs("<h4>Controls</h4>\n<ul>\n", file);
    json_array_foreach (each, k, control) {
        fputs(pb_json_is(control, "result", "caught")
                  ? "<li><span class=\"good\">&#10003; caught</span>"
              : pb_json_is(control, "result", "missed") ? "<li><b class=\"bad\">&#10007; missed</b>"
                                                        : "<li><span class=\"warn\">skipped</span>",
              file);
        pb_write_between(file, ": ", pb_json_get_text(control, "name"), "</li>\n");
    }
    fputs("</ul>\n", file);
}

/* ---- plots ---- */

static void plot_ladder(pb_plot *plot, const json_t *sides)
{
    const json_t *ladder = json_object_get(sides, "ladder"), *first = json_array_get(ladder, 0),
                 *rung;
    pb_series *measured = pb_add_series(plot, "measured", 0, PB_JOINED),
              *allowed = pb_add_series(plot, "the slope allowed", 4, PB_DASHED);
    size_t k;
    snprintf(plot->title, sizeof plot->title, "Slope %.3g, against at most %.3g",
             pb_json_get_number(sides, "lhs"), pb_json_get_number(sides, "rhs"));
    plot->x_label = "size", plot->y_label = "value", plot->ticks_at_points = true;
    json_array_foreach (ladder, k, rung) {
        const double size = pb_json_get_number(rung, "size"),
                     growth = pow(size / pb_json_get_number(first, "size"),
                                  pb_json_get_number(sides, "rhs"));
        if (!pb_json_is(rung, "slope", pb_json_get_text(first, "slope")))
            continue;
        pb_add_point(measured, size, pb_json_get_number(rung, "value"),
                     pb_json_get_number(rung, "error"));
        pb_add_point(allowed, size, pb_json_get_number(first, "value") * growth, 0);
    }
}

/* A law has no bound to plot against, so its cases stand in a row. */
static void plot_cases(pb_plot *plot, const json_t *points, bool law, bool tail)
{
    static const char *const origins[] = {"instance", "data",   "golden",
                                          "search",   "random", "control"};
    double low = INFINITY, high = 0, number = 0;
    snprintf(plot->title, sizeof plot->title,
             law    ? "Distance from the reference law"
             : tail ? "Tail against delta"
                    : "Measured against bound");
    plot->x_label = law ? "case" : tail ? "delta" : "right side";
    plot->y_label = law    ? "total variation, at least"
                    : tail ? "P(over the threshold)"
                           : "left side";
    plot->log_x = plot->log_y = !law;
    for (size_t style = sizeof origins / sizeof *origins; style-- > 0;) {
        pb_series *series = pb_add_series(plot, origins[style], style, PB_MARKS);
        for (size_t k = 0; k < json_array_size(json_object_get(points, origins[style])); k += 2) {
            const double x = law ? ++number : pb_json_get_at(points, origins[style], k + 1);
            if (x > 1e-9 && x < 1e9) {
                pb_add_point(series, x, pb_json_get_at(points, origins[style], k), 0);
                low = fmin(low, x), high = fmax(high, x);
            }
        }
    }
    pb_series *diagonal = pb_add_series(plot, "equality", 4, PB_DASHED);
    for (int k = 0; !law && k <= 32; k++)
        pb_add_point(diagonal, low * pow(high / low, k / 32.), low * pow(high / low, k / 32.), 0);
    plot->count = high > 0 ? plot->count : 0;
}

static void write_plot(FILE *file, const json_t *claim, const json_t *record)
{
    const json_t *culprit = json_object_get(claim, "counterexample"),
                 *sides = json_is_object(culprit) ? culprit : json_object_get(claim, "tightest");
    pb_plot *plot = pb_require_memory(calloc(1, sizeof *plot));
    plot->log_x = plot->log_y = true;
    if (pb_json_is(record, "kind", "rate") && json_object_get(sides, "ladder"))
        plot_ladder(plot, sides);
    else
        plot_cases(plot, json_object_get(claim, "points"), pb_json_is(record, "kind", "law"),
                   pb_json_is(record, "kind", "tail"));
    if (plot->count > 0)
        pb_write_plot(file, plot, "");
    free(plot);
}

/* ---- the whole ---- */

static void write_summary(FILE *file, const json_t *claim, const json_t *record)
{
    const bool ok = pb_json_get_flag(claim, "ok"),
               decided = pb_json_is(claim, "verdict", pb_json_get_text(claim, "expected"));
    fprintf(file, "<details%s>\n<summary><span class=\"%s ", ok ? "" : " open",
            !ok       ? "bad\">&#10007;"
            : decided ? "good\">&#10003;"
                      : "warn\">&#8211;");
    pb_write_between(file, "", pb_json_get_text(claim, "verdict"), "</span> ");
    pb_write_between(file, "<b>", pb_json_get_text(claim, "id"), "</b> ");
    pb_write_between(file, "", pb_json_get_text(record, "title"), "");
    fputs("</summary>\n", file);
}

static void write_remarks(FILE *file, const json_t *claim, const json_t *settings)
{
    (void)settings;
    pb_write_remarks(file, claim);
}

static void write_figures(FILE *file, const json_t *claim)
{
    const json_t *tightest = json_object_get(claim, "tightest");
    const size_t probes = pb_json_get_count(claim, "probes");
    fprintf(
        file,
        "<h4>Result</h4>\n<p>Cases: %zu (%zu undecided). Probes of a search: %zu (%zu undecided).",
        pb_json_get_count(claim, "cases") - probes, pb_json_get_count(claim, "undecided"), probes,
        pb_json_get_count(claim, "undecided_probes"));
    pb_write_xml(file, pb_coverage_of(claim).text);
    if (json_is_number(json_object_get(claim, "tightness"))) {
        fprintf(file, " Tightness %.3g", pb_json_get_number(claim, "tightness"));
        pb_write_between(file, " (", pb_json_get_text(tightest, "origin"), ": ");
        pb_write_between(file, "", pb_json_get_text(tightest, "name"), ").");
    }
    if (pb_json_get_flag(claim, "vacuous"))
        fprintf(
            file,
            " There the bound is above the trivial one; where it is not, the best figure is %s.",
            pb_figure_of(pb_json_get_number(claim, "tightness_nonvacuous"), 3).text);
    fputs(" <span class=\"soft\">", file);
    pb_write_as_xml(file, write_remarks, claim, NULL);
    fputs("</span></p>\n", file);
}

void pb_write_claim_page(FILE *file, const json_t *claim, const json_t *settings)
{
    const json_t *record = json_object_get(claim, "record");
    write_summary(file, claim, record);
    pb_write_between(file, "<div id=\"", pb_json_get_text(claim, "id"), "\">\n");
    pb_write_between(file, "<p class=\"soft\">", pb_json_get_text(record, "source"), "");
    pb_write_between(file, ". Provenance: ", pb_json_get_text(record, "provenance"), "");
    pb_write_between(file, ". Kind: ", pb_json_get_text(record, "kind"), ".</p>\n");
    pb_write_between(file, "<p>", pb_json_get_text(record, "statement"), "</p>\n");
    write_lines(file, record);
    pb_write_between(file, "<p>On trial in place of the bound: <code>",
                     pb_json_get_text(settings, "bound"), "</code></p>\n");
    pb_write_between(file, "<h4>Why it is false</h4>\n<p>", pb_json_get_text(record, "erratum"),
                     "</p>\n");
    pb_write_between(file, "<h4>Repair</h4>\n<p>", pb_json_get_text(record, "repair"), "</p>\n");
    fputs("<div class=\"panels\">\n<div>\n<ul class=\"soft\">\n", file);
    write_names(file, record, "quantities");
    write_names(file, record, "keys");
    fputs("</ul>\n", file);
    write_hypotheses(file, record);
    pb_write_algorithm(file, pb_json_get_text(record, "text"));
    write_controls(file, claim);
    write_figures(file, claim);
    fputs("</div>\n", file);
    write_plot(file, claim, record);
    fprintf(file, "</div>\n<h4>%s</h4>\n<pre>",
            json_is_string(json_object_get(claim, "witness")) ? "Witness" : "To reproduce");
    pb_write_as_xml(file, pb_write_evidence, claim, settings);
    fputs("</pre>\n</div>\n</details>\n", file);
}
