#include "theorems/language/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES ((size_t)1 << 28) /* of memory, for all that is made from one text */

enum {
    SHOWN = 100, /* bytes of a line, on either side of a fault */
    LONGEST_NAME = 40
};

struct pb_piece {
    struct pb_piece *older;
    max_align_t memory[];
};

pb_status pb_reading_try(pb_reading *r, void (*work)(void *context), void *context, pb_error *error)
{
    r->error = error;
    r->status = PB_OK;
    if (setjmp(r->back) == 0)
        work(context);
    return r->status;
}

void pb_reading_clear(pb_reading *r)
{
    while (r->memory) {
        struct pb_piece *piece = r->memory;
        r->memory = piece->older;
        free(piece);
    }
}

/* ---- memory ---- */

void *pb_keep(pb_reading *r, size_t count, size_t size)
{
    r->bytes += count * size;
    struct pb_piece *piece = r->bytes < MOST_BYTES ? calloc(1, sizeof *piece + count * size) : NULL;
    if (!piece) {
        r->status = r->bytes < MOST_BYTES
                        ? pb_out_of_memory(r->error)
                        : pb_fail(r->error, PB_BAD_INPUT,
                                  "the text makes a program past the limit of 256 MiB");
        longjmp(r->back, 1);
    }
    piece->older = r->memory;
    r->memory = piece;
    return piece->memory;
}

char *pb_keep_text(pb_reading *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pb_keep(r, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *pb_keep_more(pb_reading *r, void *list, size_t count, size_t size)
{
    if (list && (count & (count - 1)) != 0)
        return list;
    void *longer = pb_keep(r, 2 * count + 1, size);
    return list ? memcpy(longer, list, count * size) : longer;
}

/* ---- faults ---- */

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xc0U) == 0x80;
}

static size_t characters(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += !continues_a_character(*from);
    return count;
}

size_t pb_line_number(pb_place place)
{
    size_t line = 1;
    for (size_t k = 0; k < place.start; k++)
        line += place.text->bytes[k] == '\n';
    return line;
}

static void describe(pb_error *error, pb_place place, const char *cause)
{
    const char *bytes = place.text->bytes, *at = bytes + place.start, *line = at;
    while (line > bytes && line[-1] != '\n')
        line--;
    const char *from = at - line > SHOWN ? at - SHOWN : line;
    while (from < at && continues_a_character(*from))
        from++;
    char shown[2 * SHOWN + 1];
    const size_t rest = strcspn(from, "\r\n");
    size_t length = rest < sizeof shown ? rest : sizeof shown - 1;
    while (length > 0 && continues_a_character(from[length]))
        length--;
    snprintf(shown, sizeof shown, "%.*s", (int)length, from);
    for (char *tab = strchr(shown, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    pb_fail(error, PB_BAD_INPUT, "%.250s:%zu:%zu: %s\n  %s\n  %*s", place.text->name,
            pb_line_number(place), characters(line, at) + 1, cause, shown,
            (int)characters(from, at) + 1, "^");
}

_Noreturn void pb_fault_at(pb_reading *r, pb_place place, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *bytes = place.text->bytes;
    if (place.text->name)
        describe(r->error, place, cause);
    else
        pb_fail(r->error, PB_BAD_INPUT, "formula '%.200s', position %zu: %s", bytes,
                characters(bytes, bytes + place.start) + 1, cause);
    r->status = PB_BAD_INPUT;
    longjmp(r->back, 1);
}

/* ---- the nearest name ---- */

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. A change of case is free. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            edits[i][j] =
                least(edits[i - 1][j - 1] + !same, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[m][n];
}

void pb_suggest(pb_suggestion *suggestion, const char *name)
{
    const size_t m = strnlen(suggestion->typed, LONGEST_NAME), n = strnlen(name, LONGEST_NAME);
    const size_t edits = edit_distance(suggestion->typed, m, name, n);
    if (2 * edits <= (m > n ? m : n) && edits <= 3 &&
        (!suggestion->nearest || edits < suggestion->edits)) {
        suggestion->nearest = name;
        suggestion->edits = edits;
    }
}

const char *pb_did_you_mean(pb_reading *r, const pb_suggestion *suggestion)
{
    return suggestion->nearest ? pb_keep_text(r, "; did you mean '%s'?", suggestion->nearest) : "";
}
