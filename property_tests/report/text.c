#include "property_tests/report/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_WIDTH = 100
};

/* The bytes of the character at s, or 0 if it is malformed or steers a terminal or the direction of
 * text. */
static size_t printable_length(const unsigned char *s)
{
    static const unsigned least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    const size_t length = s[0] < 0x7f   ? 1
                          : s[0] < 0xc2 ? 0
                          : s[0] < 0xe0 ? 2
                          : s[0] < 0xf0 ? 3
                          : s[0] < 0xf5 ? 4
                                        : 0;
    unsigned code = length == 1 ? s[0] : s[0] & (0x7fU >> length);
    for (size_t k = 1; k < length; k++) {
        if ((s[k] & 0xc0U) != 0x80)
            return 0;
        code = code << 6U | (s[k] & 0x3fU);
    }
    const bool steers = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool illegal =
        (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least[length] || steers || illegal ? 0 : length;
}

/* A character among `special` is written by `format`. */
static void write_escaped(FILE *file, const char *text, size_t size, const char *special,
                          const char *format)
{
    for (const char *end = text + size; text < end;) {
        const size_t length = printable_length((const unsigned char *)text);
        if (length == 0)
            fprintf(file, "\\x%02x", (unsigned char)*text);
        else if (strchr(special, *text))
            fprintf(file, format, *text);
        else
            fwrite(text, 1, length, file);
        text += length ? length : 1;
    }
}

void pb_write_plain(FILE *file, const char *text)
{
    write_escaped(file, text, strlen(text), "", "");
}

void pb_write_xml(FILE *file, const char *text)
{
    write_escaped(file, text, strlen(text), "<>&\"'", "&#%d;");
}

void pb_write_markdown(FILE *file, const char *text)
{
    write_escaped(file, text, strlen(text), "\\`*_[]<>|&#~$", "\\%c");
}

void pb_write_csv(FILE *file, const char *text)
{
    const bool formula = *text && strchr("=+-@", *text), quoted = formula || strpbrk(text, ",\"");
    fputs(formula ? "\"'" : quoted ? "\"" : "", file);
    write_escaped(file, text, strlen(text), "\"", "\"%c");
    fputs(quoted ? "\"" : "", file);
}

void pb_write_shell(FILE *file, const char *text)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=+,:";
    const char *quote = *text && !text[strspn(text, harmless)] ? "" : "'";
    fputs(quote, file);
    write_escaped(file, text, strlen(text), "'", "'\\%c'");
    fputs(quote, file);
}

/* The typewriter font has every sign of ASCII in its own place. */
void pb_write_latex(FILE *file, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c > '~')
            fprintf(file, "\\texttt{\\char92x%02x}", *c);
        else if (strchr("#$%&", *c))
            fprintf(file, "\\%c", *c);
        else if (strchr("\\{}^_~<>|\"`", *c))
            fprintf(file, "\\texttt{\\char%d}", *c);
        else
            fprintf(file, strchr("[]", *c) || (*c == '-' && c[1] == '-') ? "{%c}" : "%c", *c);
}

void pb_write_wrapped(FILE *file, const char *text, size_t column, size_t indent)
{
    for (bool first = true; *text; first = false) {
        const size_t length = strcspn(text, " ");
        if (!first && column + 1 + length > LINE_WIDTH) {
            fprintf(file, "\n%*s", (int)indent, "");
            column = indent;
        } else if (!first) {
            fputc(' ', file);
            column++;
        }
        write_escaped(file, text, length, "", "");
        column += length;
        text += length + strspn(text + length, " ");
    }
    fputc('\n', file);
}

pb_figure pb_figure_of(double x, int digits)
{
    pb_figure figure = {"-"};
    if (!isnan(x))
        snprintf(figure.text, sizeof figure.text, "%.*g", digits, x);
    return figure;
}

int pb_digits_apart(double a, double b, int least)
{
    const double shared = ceil(log10(fmax(fabs(a), fabs(b)) / fabs(a - b)));
    return isfinite(shared) ? (int)fmax(least, fmin(shared + 3, DBL_DECIMAL_DIG)) : least;
}

bool pb_is_terminal(FILE *file)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(file)) && !(kind && strcmp(kind, "dumb") == 0);
}

void pb_colour_on(FILE *file, pb_colour colour)
{
    const char *refused = getenv("NO_COLOR");
    if (pb_is_terminal(file) && !(refused && *refused))
        fprintf(file, "\033[%dm", (int)colour);
}
