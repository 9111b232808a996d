/* The body of the HTML report of `verify` and `search`: the answer, the chart, then the claims. */
#include <math.h>

#include "property_tests/report/page.h"
#include "property_tests/report/plot.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

enum {
    LEAST_POWER = -6,
    MOST_POWER = 1
};

typedef enum {
    FAILED,
    SLIPS,
    READINGS,
    OTHERS
} group;

static group group_of(const json_t *claim)
{
    if (!pb_json_get_flag(claim, "ok"))
        return FAILED;
    if (!pb_json_is(claim, "expected", "violated"))
        return OTHERS;
    return pb_json_is(json_object_get(claim, "record"), "provenance", "printed") ? SLIPS : READINGS;
}

static void write_answer(FILE *file, const json_t *document)
{
    const pb_totals t = pb_totals_of(document);
    fputs(t.failed                ? "<h1 class=\"bad\">&#10007; "
          : pb_decided_claims(&t) ? "<h1 class=\"good\">&#10003; "
                                  : "<h1 class=\"warn\">",
          file);
    pb_write_headline(file, document);
    fputs("</h1>\n<p>", file);
    pb_write_xml(file, pb_power_of(document).text);
    pb_write_between(file, " ", pb_rows_in_cases(document).text, "");
    fputs("</p>\n", file);
    if (t.controls == 0)
        return;
    fprintf(file,
            "<div class=\"tiles\">\n<div><b>%zu of %zu</b>controls caught: faults planted to "
            "show that a check can fail, %zu of them in code</div>\n",
            t.caught, t.controls, t.of_code);
    fprintf(file, "<div><b>%zu of %zu</b>bounds that held would break if they were halved</div>\n",
            t.tight, t.held);
    fprintf(file,
            "<div><b>%zu</b>golden cases from an independent implementation, beside %zu of our "
            "own</div>\n",
            t.goldens - t.own_goldens, t.own_goldens);
    fprintf(
        file,
        "<div><b>%zu</b>claims are powerless: no fault is known that they catch</div>\n</div>\n",
        t.powerless);
}

/* ---- tightness ---- */

static double percent(double ratio)
{
    return 100 * (fmin(fmax(log10(ratio), LEAST_POWER), MOST_POWER) - LEAST_POWER) /
           (MOST_POWER - LEAST_POWER);
}

static void write_dot(FILE *file, size_t style, double ratio)
{
    if (isnan(ratio))
        return;
    fprintf(file, "<svg x=\"%.1f%%\" y=\"50%%\" overflow=\"visible\">", percent(ratio));
    pb_write_mark(file, style, 0, 0);
    fputs("</svg>", file);
}

static void write_row(FILE *file, const json_t *claim)
{
    const json_t *by_origin = json_object_get(claim, "tightness_by_origin");
    const double tightness = pb_json_get_number(claim, "tightness");
    pb_write_between(file, "<a href=\"#", pb_json_get_text(claim, "id"), "\">");
    pb_write_between(file, "", pb_json_get_text(claim, "id"), "</a><svg>");
    fputs("<line class=\"grid\" x2=\"100%\" y1=\"50%\" y2=\"50%\"/>", file);
    for (int power = LEAST_POWER; power <= 0; power++)
        fprintf(file, "<line class=\"%s\" x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>",
                power ? "grid" : "line", percent(pow(10, power)), percent(pow(10, power)));
    write_dot(file, 4, pb_json_get_number(by_origin, "random"));
    write_dot(file, 1, pb_json_get_number(by_origin, "data"));
    write_dot(file, pb_json_is(claim, "verdict", "violated") ? 5 : 0, tightness);
    fprintf(file, "</svg><span>%s</span>\n", pb_figure_of(tightness, 3).text);
}

static void write_key(FILE *file, size_t style, const char *meaning)
{
    fputs(" <span class=\"key\"><svg width=\"14\" height=\"12\">", file);
    pb_write_mark(file, style, 7, 7);
    fprintf(file, "</svg>&#160;%s</span>", meaning);
}

static void write_chart(FILE *file, const json_t *claims)
{
    size_t k;
    const json_t *claim;
    fputs("<h2>Tightness</h2>\n<p class=\"soft\">The largest left side seen, as a share of the "
          "bound. Above 1 a bound is broken; "
          "far below it, wrong code could pass. Laws and rates have no such ratio.<br>",
          file);
    write_key(file, 0, "tightest case");
    write_key(file, 1, "real data");
    write_key(file, 4, "random cases");
    write_key(file, 5, "violation");
    fputs("</p>\n<div class=\"chart\">\n<span></span><svg>", file);
    for (int power = LEAST_POWER; power <= MOST_POWER; power++)
        fprintf(file, "<text%s x=\"%.1f%%\" y=\"12\" text-anchor=\"middle\">%s%g</text>",
                power % 3 ? " class=\"odd\"" : "", percent(pow(10, power)),
                power == LEAST_POWER  ? "&#8804;"
                : power == MOST_POWER ? "&#8805;"
                                      : "",
                pow(10, power));
    fputs("</svg><span></span>\n", file);
    for (int errata = 0; errata < 2; errata++)
        json_array_foreach (claims, k, claim)
            if (pb_json_is(claim, "expected", "violated") == errata &&
                pb_json_get_number(claim, "tightness") > 0)
                write_row(file, claim);
    fputs("</div>\n", file);
}

static void write_group(FILE *file, const json_t *document, group wanted, const char *heading)
{
    size_t k;
    const json_t *claim;
    json_array_foreach (json_object_get(document, "claims"), k, claim)
        if (group_of(claim) == wanted) {
            fputs(heading, file);
            heading = "";
            pb_write_claim_page(file, claim, json_object_get(document, "settings"));
        }
}

void pb_write_verdicts_page(FILE *file, const json_t *document)
{
    write_answer(file, document);
    write_group(file, document, FAILED, "<h2>Not as expected</h2>\n");
    write_chart(file, json_object_get(document, "claims"));
    write_group(file, document, SLIPS,
                "<h2>Printed slips</h2>\n<p class=\"soft\">Statements that are false as printed. "
                "We had only an appendix and a poster: the full papers may repair them.</p>\n");
    write_group(file, document, READINGS,
                "<h2>Readings of ours that fail</h2>\n<p class=\"soft\">Ways to read or rebuild a "
                "step that are false. They are not the authors' statements.</p>\n");
    write_group(file, document, OTHERS, "<h2>Claims</h2>\n");
}
