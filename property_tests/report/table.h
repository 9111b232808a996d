/* A table of text, written for the terminal, in Markdown or in HTML. */
#ifndef PB_REPORT_TABLE_H
#define PB_REPORT_TABLE_H

#include "property_tests/cases/json.h"

typedef enum {
    PB_PLAIN,
    PB_MARKDOWN,
    PB_HTML
} pb_markup;

/* Takes over `rows`: a list of lists of strings, with the headings first. */
void pb_write_table(FILE *file, json_t *rows, pb_markup markup);

void pb_write_latex_table(FILE *file,
                          json_t *rows); /* the same, as a tabular that needs no package */

/* One field of a CSV file, and then `end`. It is empty for null. */
void pb_write_csv_value(FILE *file, const json_t *value, char end);

void pb_write_heading(FILE *file, const char *text, pb_markup markup);
void pb_write_paragraph(FILE *file, const char *text, pb_markup markup);

#endif
