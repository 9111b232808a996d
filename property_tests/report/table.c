#include "property_tests/report/table.h"

#include <stdlib.h>
#include <string.h>

#include "property_tests/report/text.h"

static void (*const write_text[])(FILE *, const char *) = {pb_write_plain, pb_write_markdown,
                                                           pb_write_xml};

static const char *cell(const json_t *rows, size_t row, size_t column)
{
    const char *text = json_string_value(json_array_get(json_array_get(rows, row), column));
    return text ? text : "";
}

static int padding(const json_t *rows, size_t row, size_t column)
{
    size_t width = 0;
    for (size_t k = 0; k < json_array_size(rows); k++)
        width = strlen(cell(rows, k, column)) > width ? strlen(cell(rows, k, column)) : width;
    return (int)(width - strlen(cell(rows, row, column))) + 2;
}

static void write_row(FILE *file, const json_t *rows, size_t row, pb_markup markup)
{
    const size_t columns = json_array_size(json_array_get(rows, 0));
    fputs(markup == PB_HTML ? "<tr>" : markup == PB_MARKDOWN ? "| " : "  ", file);
    for (size_t column = 0; column < columns; column++) {
        fputs(markup != PB_HTML ? "" : row == 0 ? "<th>" : "<td>", file);
        write_text[markup](file, cell(rows, row, column));
        if (markup == PB_PLAIN)
            fprintf(file, "%*s", column + 1 < columns ? padding(rows, row, column) : 0, "");
        else
            fputs(markup == PB_MARKDOWN ? column + 1 < columns ? " | " : " |"
                  : row == 0            ? "</th>"
                                        : "</td>",
                  file);
    }
    fputs(markup == PB_HTML ? "</tr>\n" : "\n", file);
    for (size_t column = 0; markup == PB_MARKDOWN && row == 0 && column <= columns; column++)
        fputs(column < columns ? "|---" : "|\n", file);
}

void pb_write_table(FILE *file, json_t *rows, pb_markup markup)
{
    fputs(markup == PB_HTML ? "<div class=\"scroll\"><table>\n" : "", file);
    for (size_t row = 0; row < json_array_size(rows); row++)
        write_row(file, rows, row, markup);
    fputs(markup == PB_HTML ? "</table></div>\n" : "\n", file);
    json_decref(rows);
}

/* ---- LaTeX and CSV ---- */

/* A number is set as mathematics, with its power of ten. */
static void write_latex_cell(FILE *file, const char *text)
{
    const size_t digits = strspn(text, "-0123456789.");
    char *rest = (char *)text + digits;
    if (strcspn(text, "0123456789") < digits) {
        fprintf(file, "$%.*s", (int)digits, text);
        if (*rest == 'e')
            fprintf(file, "\\cdot10^{%ld}", strtol(rest + 1, &rest, 10));
        fputc('$', file);
        text = rest;
    }
    pb_write_latex(file, text);
}

void pb_write_latex_table(FILE *file, json_t *rows)
{
    const size_t columns = json_array_size(json_array_get(rows, 0));
    fputs("\\begin{tabular}{", file);
    for (size_t column = 0; column < columns; column++)
        fputc('r', file);
    fputs("}\n\\hline\n", file);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t column = 0; column < columns; column++) {
            write_latex_cell(file, cell(rows, row, column));
            fputs(column + 1 < columns ? " & " : " \\\\\n", file);
        }
        fputs(row == 0 || row + 1 == json_array_size(rows) ? "\\hline\n" : "", file);
    }
    fputs("\\end{tabular}\n", file);
    json_decref(rows);
}

void pb_write_csv_value(FILE *file, const json_t *value, char end)
{
    if (json_is_string(value))
        pb_write_csv(file, json_string_value(value));
    else if (json_is_number(value) || json_is_boolean(value))
        pb_json_write_line(file, value);
    fputc(end, file);
}

/* ---- around a table ---- */

void pb_write_heading(FILE *file, const char *text, pb_markup markup)
{
    fputs(markup == PB_HTML ? "<h2>" : markup == PB_MARKDOWN ? "## " : "", file);
    write_text[markup](file, text);
    fputs(markup == PB_HTML ? "</h2>\n" : markup == PB_MARKDOWN ? "\n\n" : "\n", file);
}

void pb_write_paragraph(FILE *file, const char *text, pb_markup markup)
{
    fputs(markup == PB_HTML ? "<p class=\"soft\">" : "", file);
    write_text[markup](file, text);
    fputs(markup == PB_HTML ? "</p>\n" : "\n\n", file);
}
