#include "property_tests/cases/row_numbers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 2e7

static size_t number_of(const pb_entry *points, size_t i)
{
    return (size_t)*pb_entry_row(points, i) + 1;
}

json_t *pb_rows_to_json(const pb_entry *points)
{
    const size_t room = 24 * (points->rows + 1);
    char *text = calloc(room, 1);
    size_t length = 0;
    for (size_t first = 0, last = 0; text && first < points->rows; first = ++last) {
        while (last + 1 < points->rows &&
               number_of(points, last + 1) == number_of(points, last) + 1)
            last++;
        length += (size_t)snprintf(text + length, room - length, "%s%zu", first ? "," : "",
                                   number_of(points, first));
        if (last > first)
            length +=
                (size_t)snprintf(text + length, room - length, "..%zu", number_of(points, last));
    }
    json_t *object = json_pack("{so}", "rows", pb_json_text(text));
    free(text);
    return object;
}

/* 0 unless it is the number of a row. */
static size_t read_row(const char **text, size_t rows)
{
    char *end = NULL;
    *text += strspn(*text, " ");
    const size_t row = isdigit((unsigned char)**text) ? strtoul(*text, &end, 10) : 0;
    *text = end ? end + strspn(end, " ") : *text;
    return row <= rows ? row : 0;
}

/* Counts them, and writes them unless `points` is NULL. 0 if the text is not such a list. */
static size_t read_rows(const pb_entry *points, const char *text, size_t rows)
{
    for (size_t count = 0; (double)count <= MOST_ROWS; text++) {
        const size_t first = read_row(&text, rows);
        const bool range = strncmp(text, "..", 2) == 0;
        text += range ? 2 : 0;
        const size_t last = range ? read_row(&text, rows) : first;
        if (first == 0 || last < first || (*text && *text != ','))
            break;
        for (size_t row = first; points && row <= last; row++)
            *pb_entry_row(points, count + row - first) = (double)(row - 1);
        count += last - first + 1;
        if (!*text)
            return count;
    }
    return 0;
}

pb_status pb_rows_from_json(pb_case *c, const pb_field *field, const pb_lender *lender,
                            const json_t *value, pb_error *error)
{
    const char *text = pb_json_get_text(value, "rows");
    const size_t count = read_rows(NULL, text, lender->S.n);
    if (count == 0 || (field->type == PB_POINT && count > 1))
        return pb_fail(
            error, PB_BAD_INPUT,
            "beside the key \"data\", it must be {\"rows\": %s}, with numbers from 1 to %zu",
            field->type == PB_POINT ? "\"7\"" : "\"1..100,205\"", lender->S.n);
    const pb_entry *points = pb_case_borrow(c, field->name, lender, count);
    if (!points)
        return pb_out_of_memory(error);
    read_rows(points, text, lender->S.n);
    for (size_t i = 0; field->type == PB_POPULATION && i < count; i++)
        *pb_entry_prob(points, i) = 1 / (double)count;
    return PB_OK;
}
