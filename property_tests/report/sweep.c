#include "property_tests/report/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/page.h"
#include "property_tests/report/plot.h"
#include "property_tests/report/table.h"
#include "property_tests/report/text.h"

enum {
    DIGITS = 4,
    MOST_CURVES = PB_MOST_SERIES / 2
};

static const json_t *settings_of(const json_t *document)
{
    return json_object_get(document, "settings");
}

static const json_t *points_of(const json_t *document)
{
    return json_object_get(document, "points");
}

static json_t *set_of(const json_t *point)
{
    return json_object_get(point, "set");
}

/* ---- sentences ---- */

typedef void writer(FILE *file, const json_t *document);

/* For free(). */
static char *text_from(writer *write, const json_t *document)
{
    pb_text text;
    FILE *file = pb_text_stream(&text);
    write(file, document);
    fclose(file);
    return text.bytes;
}

static void write_values(FILE *file, const json_t *object)
{
    const char *name, *separator = "";
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        fprintf(file, "%s%s = %s", separator, name,
                json_is_string(value)
                    ? json_string_value(value)
                    : pb_figure_of(json_number_value(value), json_is_integer(value) ? 15 : 6).text);
        separator = ", ";
    }
}

static void write_title(FILE *file, const json_t *document)
{
    fprintf(file, "%s against %s", pb_json_get_text(document, "claim"), pb_swept_name(document));
}

static void write_question(FILE *file, const json_t *document)
{
    const json_t *settings = settings_of(document);
    fprintf(file, "The line '%s' is %s %s %s.", pb_json_get_text(document, "line"),
            pb_json_get_text(settings, "lhs_formula"), pb_json_get_text(settings, "relation"),
            pb_json_get_text(settings, "rhs_formula"));
    if (*pb_json_get_text(settings, "stated_rhs"))
        fprintf(file, " In it, rhs is the claim's %s.", pb_json_get_text(settings, "stated_rhs"));
    fprintf(file, " The case is from %s", pb_json_get_text(settings, "from"));
    fputs(json_object_size(json_object_get(settings, "fixed")) > 0 ? ", with " : "", file);
    write_values(file, json_object_get(settings, "fixed"));
    fputs(json_object_size(json_object_get(settings, "set")) > 0 ? ". At each point, " : "", file);
    write_values(file, json_object_get(settings, "set"));
    fputc('.', file);
}

static void write_slope(FILE *file, const json_t *holder)
{
    const json_t *slope = json_object_get(holder, "slope");
    const double lhs = pb_json_get_number(slope, "lhs"), rhs = pb_json_get_number(slope, "rhs");
    fprintf(file, "%s on the left and %s on the right",
            isnan(lhs) ? "unknown" : pb_figure_of(lhs, 3).text,
            isnan(rhs) ? "unknown" : pb_figure_of(rhs, 3).text);
}

static bool is_so_somewhere(const json_t *document, const char *flag)
{
    size_t k;
    const json_t *point;
    json_array_foreach (points_of(document), k, point)
        if (pb_json_get_flag(point, flag))
            return true;
    return false;
}

static void write_findings(FILE *file, const json_t *document)
{
    const json_t *curves = json_object_get(document, "curves"), *curve;
    size_t k;
    fprintf(file, "The log-log slope against %s is ", pb_swept_name(document));
    write_slope(file, document);
    json_array_foreach (json_array_size(curves) > 1 ? curves : NULL, k, curve) {
        fputs("; at ", file);
        write_values(file, set_of(curve));
        fputs(" it is ", file);
        write_slope(file, curve);
    }
    fputs(". The limits are two-sided, at 99%", file);
    fputs(is_so_somewhere(document, "normal_limit")
              ? "; those marked ~ rest on a normal approximation."
              : ".",
          file);
    if (is_so_somewhere(document, "worst_path"))
        fputs(" The line is judged on every path, so a sampled point is the worst run that was "
              "seen, and has no sampling error.",
              file);
    if (is_so_somewhere(document, "kappa_is_a_bound"))
        fputs(" The constants rest on an upper bound for kappa.", file);
}

/* ---- the table ---- */

static void add_number(json_t *row, double x, int digits, const char *mark)
{
    json_array_append_new(row, json_sprintf("%s%s", pb_figure_of(x, digits).text, mark));
}

static json_t *row_of(const json_t *point)
{
    const char *name, *mark = pb_json_get_flag(point, "normal_limit") ? "~" : "";
    const double lhs = pb_json_get_number(point, "lhs"), rhs = pb_json_get_number(point, "rhs");
    const int digits =
        pb_json_is(point, "verdict", "violated") ? pb_digits_apart(lhs, rhs, DIGITS) : DIGITS;
    const bool sampled = pb_json_is(point, "method", "sampled"),
               unresolved = !isnan(lhs) && !pb_json_get_flag(point, "resolved");
    json_t *row = json_array(), *value;
    json_object_foreach (set_of(point), name, value)
        add_number(row, json_is_number(value) ? json_number_value(value) : NAN,
                   json_is_integer(value) ? 15 : DIGITS, "");
    add_number(row, lhs, digits, unresolved ? "?" : "");
    add_number(row, pb_json_get_number(point, "lhs_low"), digits, mark);
    add_number(row, pb_json_get_number(point, "lhs_high"), digits, mark);
    add_number(row, rhs, digits, "");
    add_number(row, rhs > 0 ? lhs / rhs : NAN, digits - 1, "");
    json_array_append_new(row, sampled ? json_sprintf("%zu", pb_json_get_count(point, "runs"))
                                       : json_string(isnan(lhs) ? "-" : "exact"));
    json_array_append_new(row, pb_json_text(pb_json_get_text(point, "verdict")));
    return row;
}

static json_t *rows_of(const json_t *document)
{
    static const char *const headings[] = {"lhs",     "low",  "high",   "rhs",
                                           "lhs/rhs", "runs", "verdict"};
    json_t *head = json_array(), *rows = json_pack("[o]", head), *item;
    const char *name;
    size_t k;
    json_object_foreach (set_of(json_array_get(points_of(document), 0)), name, item)
        json_array_append_new(head, pb_json_text(name));
    for (k = 0; k < PB_LENGTH(headings); k++)
        json_array_append_new(head, json_string(headings[k]));
    json_array_foreach (points_of(document), k, item)
        json_array_append_new(rows, row_of(item));
    return rows;
}

static void write_paragraph(FILE *file, writer *write, const json_t *document, pb_markup markup)
{
    char *text = text_from(write, document);
    if (markup == PB_PLAIN)
        pb_write_wrapped(file, text, 0, 0);
    else
        pb_write_paragraph(file, text, markup);
    free(text);
}

static void write_reason(FILE *file, const json_t *point)
{
    fputs("At ", file);
    write_values(file, set_of(point));
    fprintf(file, ": %s.", pb_json_get_text(point, "reason"));
}

static void write_witness(FILE *file, const json_t *document)
{
    fputs("To check the violation: pairbound replay ", file);
    pb_write_shell(file, pb_json_get_text(document, "witness"));
}

static void write_all(FILE *file, const json_t *document, pb_markup markup, writer *figure)
{
    char *title = text_from(write_title, document);
    size_t k;
    const json_t *point;
    pb_write_heading(file, title, markup);
    free(title);
    write_paragraph(file, write_question, document, markup);
    if (figure)
        figure(file, document);
    fputs(markup == PB_PLAIN ? "\n" : "", file);
    pb_write_table(file, rows_of(document), markup);
    write_paragraph(file, write_findings, document, markup);
    json_array_foreach (points_of(document), k, point)
        if (*pb_json_get_text(point, "reason"))
            write_paragraph(file, write_reason, point, markup);
    if (*pb_json_get_text(document, "witness"))
        write_paragraph(file, write_witness, document, markup);
}

/* ---- the figure ---- */

static void add_curve(pb_plot *plot, const json_t *document, size_t number)
{
    const json_t *curves = json_object_get(document, "curves"),
                 *curve = json_array_get(curves, number), *point;
    const bool alone = json_array_size(curves) == 1;
    char *label = text_from(write_values, set_of(curve));
    pb_series *lhs = pb_add_series(plot, alone ? "left side, with 99% limits" : label, number,
                                   PB_JOINED),
              *rhs = pb_add_series(plot, alone ? "right side" : "", number + alone, PB_DASHED);
    size_t k;
    free(label);
    json_array_foreach (points_of(document), k, point) {
        const double x = pb_json_get_number(set_of(point), pb_swept_name(document)),
                     y = pb_json_get_number(point, "lhs");
        if (!pb_is_on_curve(point, curve))
            continue;
        pb_add_point_between(lhs, x, y, pb_json_get_number(point, "lhs_low"),
                             pb_json_get_number(point, "lhs_high"));
        pb_add_point(rhs, x, pb_json_get_number(point, "rhs"), 0);
        plot->log_x = plot->log_x && x > 0;
        plot->log_y = plot->log_y && !(y < 0) && !(pb_json_get_number(point, "rhs") <= 0);
    }
}

static void write_plot(FILE *file, const json_t *document, const char *attributes)
{
    const size_t curves = json_array_size(json_object_get(document, "curves"));
    pb_plot *plot = pb_require_memory(calloc(1, sizeof *plot));
    char *title = text_from(write_title, document);
    snprintf(plot->title, sizeof plot->title, "%s", title);
    free(title);
    plot->x_label = pb_swept_name(document);
    plot->y_label = curves > 1 ? "left side, and right side (dashed)" : "value";
    plot->log_x = plot->log_y = true;
    for (size_t k = 0; k < curves && k < MOST_CURVES; k++)
        add_curve(plot, document, k);
    pb_write_plot(file, plot, attributes);
    free(plot);
}

static void write_panel(FILE *file, const json_t *document)
{
    fputs("<div class=\"panels\">", file);
    write_plot(file, document, "");
    fputs("</div>\n", file);
}

void pb_write_sweep_svg(FILE *file, const json_t *document)
{
    pb_open_figure(file, PB_PLOT_WIDTH, PB_PLOT_HEIGHT);
    write_plot(file, document, "");
    fputs("</svg>\n", file);
}

/* ---- whole files ---- */

void pb_print_sweep(FILE *file, const json_t *document)
{
    write_all(file, document, PB_PLAIN, NULL);
}

void pb_write_sweep_summary(FILE *file, const json_t *document)
{
    write_all(file, document, PB_MARKDOWN, NULL);
}

void pb_write_sweep_page(FILE *file, const json_t *document)
{
    write_all(file, document, PB_HTML, write_panel);
}

void pb_write_sweep_csv(FILE *file, const json_t *document)
{
    static const char *const keys[] = {"lhs",     "lhs_low",  "lhs_high",    "rhs",
                                       "rhs_low", "rhs_high", "verdict",     "method",
                                       "runs",    "resolved", "normal_limit"};
    const char *name;
    json_t *point, *value;
    size_t k;
    json_object_foreach (set_of(json_array_get(points_of(document), 0)), name, value) {
        pb_write_csv(file, name);
        fputc(',', file);
    }
    for (k = 0; k < PB_LENGTH(keys); k++)
        fprintf(file, "%s%c", keys[k], k + 1 < PB_LENGTH(keys) ? ',' : '\n');
    json_array_foreach (points_of(document), k, point) {
        json_object_foreach (set_of(point), name, value)
            pb_write_csv_value(file, value, ',');
        for (size_t key = 0; key < PB_LENGTH(keys); key++)
            pb_write_csv_value(file, json_object_get(point, keys[key]),
                               key + 1 < PB_LENGTH(keys) ? ',' : '\n');
    }
}

/* \@nodocument is \relax once a document has begun. */
void pb_write_sweep_latex(FILE *file, const json_t *document)
{
    static writer *const parts[] = {write_title, write_question, write_findings};
    fputs("% A table to \\input. It also compiles alone.\n"
          "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax \\def\\pairboundend{}\\else\n"
          "  \\documentclass{article}\\def\\pairboundend{\\end{document}}\\begin{document}\\fi\n"
          "\\begin{table}[htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\n",
          file);
    pb_write_latex_table(file, rows_of(document));
    fputs("\\caption[]{", file);
    for (size_t k = 0; k < PB_LENGTH(parts); k++) {
        char *text = text_from(parts[k], document);
        pb_write_latex(file, text);
        fputs(k == 0 ? ".\n" : k + 1 < PB_LENGTH(parts) ? "\n" : "}\n", file);
        free(text);
    }
    fputs("\\end{table}\n\\pairboundend\n", file);
}
