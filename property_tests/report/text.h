/* Text from outside (file names, formulas, a subject's messages) stays text in every output. */
#ifndef PB_TEXT_H
#define PB_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* In all of these a control character, or a byte that is not UTF-8, is shown as \xNN. */
void pb_write_plain(FILE *file, const char *text);
void pb_write_xml(FILE *file, const char *text); /* also HTML and SVG, as content or attribute */
void pb_write_markdown(FILE *file, const char *text);
void pb_write_csv(FILE *file, const char *text);   /* one field, which no spreadsheet evaluates */
void pb_write_shell(FILE *file, const char *text); /* one word of a command */

/* For LaTeX with no package, which knows few letters: any that is not ASCII is shown as its bytes.
 */
void pb_write_latex(FILE *file, const char *text);

/* Plain text, broken at spaces into lines of 100 columns. The first starts at `column`. */
void pb_write_wrapped(FILE *file, const char *text, size_t column, size_t indent);

/* A number to `digits` significant digits, or "-" for NaN. */
typedef struct {
    char text[32];
} pb_figure;

pb_figure pb_figure_of(double x, int digits);

/* The significant digits, `least` or more, that show the first three of a - b. */
int pb_digits_apart(double a, double b, int least);

typedef enum {
    PB_NO_COLOUR,
    PB_BOLD,
    PB_DIM,
    PB_RED = 31,
    PB_GREEN,
    PB_YELLOW
} pb_colour;

bool pb_is_terminal(FILE *file);
void pb_colour_on(FILE *file, pb_colour colour); /* only on a terminal, and never under NO_COLOR */

#endif
