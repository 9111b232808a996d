#include "core/data/libsvm.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/lines.h"
#include "core/data/number.h"

struct pb_reader {
    pb_lines *lines;
    const char *name;
    size_t line;
    pb_reader_notes notes;
    pb_point row;
    uint32_t *index;
    double *value;
    size_t capacity;
};

pb_reader *pb_reader_open(FILE *file, const char *name)
{
    pb_reader *reader = calloc(1, sizeof *reader);
    if (reader && (reader->lines = pb_lines_open(file))) {
        reader->name = name;
        return reader;
    }
    free(reader);
    return NULL;
}

void pb_reader_close(pb_reader *reader)
{
    if (!reader)
        return;
    pb_lines_close(reader->lines);
    free(reader->index);
    free(reader->value);
    free(reader);
}

const pb_reader_notes *pb_reader_noted(const pb_reader *reader)
{
    return &reader->notes;
}

/* ---- tokens ---- */

/* The length of the white space character at p, no-break space included, or 0. */
static inline size_t blank(const char *p)
{
    if (*p == ' ' || *p == '\t' || *p == '\v' || *p == '\f')
        return 1;
    return *p == '\xc2' && p[1] == '\xa0' ? 2 : 0;
}

static inline const char *skip_blanks(const char *p)
{
    for (size_t width; (width = blank(p));)
        p += width;
    return p;
}

static inline bool ends_row(const char *p)
{
    return *p == 0 || *p == '#';
}

static inline bool ends_token(const char *p)
{
    return blank(p) || ends_row(p);
}

static pb_status refuse(pb_error *error, const char *cause, const char *token)
{
    int length = 0;
    while (length < 40 && !ends_token(token + length))
        length++;
    return pb_fail(error, PB_BAD_INPUT, "%s: '%.*s'", cause, length, token);
}

/* ---- the parts of a row ---- */

/* Why `token`, of which a number takes up the part before `end`, is no label. */
static const char *label_fault(const char *token, const char *end)
{
    if (*token == '<')
        return "an HTML page, not data";
    if (!strchr(token, ':') && strpbrk(token, ",;"))
        return "dense CSV, not index:value pairs";
    if (end > token && *end == ':')
        return "label:weight in place of a label, or the label is missing";
    if (end > token && *end == ',')
        return "a comma-separated label list or a decimal comma; a row takes one label";
    return "label is not a number";
}

static pb_status read_label(pb_reader *reader, const char **p, pb_error *error)
{
    const char *token = *p;
    *p = pb_read_number(token, &reader->row.y);
    if (*p == token || !ends_token(*p))
        return refuse(error, label_fault(token, *p), token);
    return isfinite(reader->row.y) ? PB_OK : refuse(error, "label is NaN or infinite", token);
}

static pb_status read_qid(pb_reader *reader, const char **p, pb_error *error)
{
    const char *token = skip_blanks(*p);
    if (*token != 'q' || strncmp(token, "qid:", 4) != 0)
        return PB_OK;
    const char *number = skip_blanks(token + 4);
    number += *number == '-' || *number == '+';
    *p = number + strspn(number, "0123456789");
    reader->notes.qid = true;
    return *p > number && ends_token(*p) ? PB_OK
                                         : refuse(error, "qid is not a whole number", token);
}

static const char *index_fault(const char *token)
{
    double number = 0;
    const char *end = pb_read_number(token, &number);
    if (end > token && *end == ':')
        return number < 0 ? "index is negative" : "index is not written as a whole number";
    return end > token && ends_token(end) ? "a value without an index; expected index:value"
                                          : "expected index:value";
}

/* Reads "index:" and returns where the value starts, or NULL. */
static inline const char *read_index(const char *token, uint32_t *index, pb_error *error)
{
    const char *first = token + (*token == '+'), *p = first;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(*p - '0')) <= 9 && number <= PB_MAX_INDEX; p++)
        number = 10 * number + digit;
    const char *colon = *p == ':' ? p : skip_blanks(p);
    if (number > PB_MAX_INDEX || p == first || *colon != ':') {
        refuse(error,
               number > PB_MAX_INDEX ? "index does not fit in 32 bits (the limit is 2147483647)"
                                     : index_fault(token),
               token);
        return NULL;
    }
    *index = (uint32_t)number;
    return skip_blanks(colon + 1);
}

static const char *value_fault(const char *start, const char *end, double value)
{
    if (end > start && *end == ':' && start[-1] == ':')
        return "an entry has three parts, as in LIBFFM's field:index:value; expected index:value";
    if (ends_row(start) || (end > start && *end == ':'))
        return "value is missing";
    if (*end == ',')
        return end[1] >= '0' && end[1] <= '9' ? "decimal comma; write a point"
                                              : "a comma after the value";
    if (end == start || !ends_token(end))
        return "value is not a number";
    return isnan(value) ? "value is NaN" : "value is infinite or too large";
}

static bool grow(pb_reader *reader)
{
    const size_t capacity = 2 * reader->capacity + 64;
    uint32_t *index = realloc(reader->index, capacity * sizeof *index);
    reader->index = index ? index : reader->index;
    double *value = realloc(reader->value, capacity * sizeof *value);
    reader->value = value ? value : reader->value;
    if (index && value)
        reader->capacity = capacity;
    return index && value;
}

/* Takes entries of the usual form, " index:value" with one space, for as long as there is room. The
 * general loop then takes over, and gives any message. */
static const char *read_plain_entries(const pb_reader *reader, const char *p, size_t *count)
{
    size_t k = *count;
    for (; k < reader->capacity && *p == ' '; k++) {
        const char *first = p + 1, *end = first;
        uint32_t index = 0;
        for (unsigned digit; (digit = (unsigned)(*end - '0')) <= 9; end++)
            index = 10 * index + digit;
        if (*end != ':' || end == first || end - first > 9)
            break;
        const char *start = end + 1;
        double value = *start - '0';
        const bool one_digit = (unsigned)(*start - '0') <= 9 && (start[1] == ' ' || start[1] == 0);
        end = one_digit ? start + 1 : pb_read_number(start, &value);
        if (end == start || (*end != ' ' && *end != 0) || !isfinite(value) ||
            (!one_digit && value == 0 && errno == ERANGE))
            break;
        reader->index[k] = index;
        reader->value[k] = value;
        p = end;
    }
    *count = k;
    return p;
}

static pb_status read_entries(pb_reader *reader, const char *p, pb_error *error)
{
    size_t count = 0;
    errno = 0;
    for (; !ends_row(p = skip_blanks(read_plain_entries(reader, p, &count))); count++) {
        if (count == reader->capacity && !grow(reader))
            return pb_out_of_memory(error);
        const char *token = p, *start = read_index(token, &reader->index[count], error);
        if (!start)
            return PB_BAD_INPUT;
        double *value = &reader->value[count];
        p = pb_read_number(start, value);
        if (p == start || !ends_token(p) || !isfinite(*value))
            return refuse(error, value_fault(start, p, *value), token);
        if (*value == 0 && errno == ERANGE) {
            reader->notes.underflows++;
            errno = 0;
        }
    }
    reader->row.count = count;
    return PB_OK;
}

/* ---- putting a row in order ---- */

typedef struct {
    uint32_t index;
    double value;
} entry;

static int by_index(const void *a, const void *b)
{
    const uint32_t i = ((const entry *)a)->index, j = ((const entry *)b)->index;
    return (i > j) - (i < j);
}

/* The first entry whose index is not above the one before; the count if there is none. */
static size_t first_descent(const pb_reader *reader)
{
    size_t k = 1;
    while (k < reader->row.count && reader->index[k - 1] < reader->index[k])
        k++;
    return k;
}

static pb_status sort_entries(pb_reader *reader, pb_error *error)
{
    const size_t count = reader->row.count;
    if (first_descent(reader) >= count)
        return PB_OK;
    entry *entries = malloc(count * sizeof *entries);
    if (!entries)
        return pb_out_of_memory(error);
    for (size_t k = 0; k < count; k++)
        entries[k] = (entry){reader->index[k], reader->value[k]};
    qsort(entries, count, sizeof *entries, by_index);
    for (size_t k = 0; k < count; k++) {
        reader->index[k] = entries[k].index;
        reader->value[k] = entries[k].value;
    }
    free(entries);
    const size_t k = first_descent(reader);
    return k == count ? PB_OK
                      : pb_fail(error, PB_BAD_INPUT, "index %u is repeated within the row",
                                reader->index[k]);
}

static void finish_row(pb_reader *reader)
{
    const size_t count = reader->row.count;
    if (count > 0 && reader->index[0] == 0)
        reader->notes.zero_based = true;
    if (count > 0 && reader->index[count - 1] >= reader->notes.index_end)
        reader->notes.index_end = (size_t)reader->index[count - 1] + 1;
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        reader->index[kept] = reader->index[k];
        reader->value[kept] = reader->value[k];
        kept += reader->value[k] != 0;
    }
    reader->row = (pb_point){reader->value, reader->index, kept, reader->row.y};
}

static pb_status read_row(pb_reader *reader, const char *p, pb_error *error)
{
    pb_status status = read_label(reader, &p, error);
    if (status == PB_OK)
        status = read_qid(reader, &p, error);
    if (status == PB_OK)
        status = read_entries(reader, p, error);
    if (status == PB_OK)
        status = sort_entries(reader, error);
    if (status == PB_OK)
        finish_row(reader);
    return status;
}

pb_status pb_reader_next(pb_reader *reader, const pb_point **row, pb_error *error)
{
    char *line = NULL;
    pb_status status;
    do {
        reader->line++;
        status = pb_lines_next(reader->lines, &line, error);
    } while (status == PB_OK && line && ends_row(skip_blanks(line)));
    if (status == PB_OK && line)
        status = read_row(reader, skip_blanks(line), error);
    *row = status == PB_OK && line ? &reader->row : NULL;
    if (status == PB_OK)
        return PB_OK;
    const pb_error cause = *error;
    return pb_fail(error, status, "%s:%zu: %s", reader->name, reader->line, cause.message);
}
