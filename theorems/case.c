#include "theorems/case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "theorems/borrowed.h"

void pb_case_clear(pb_case *c)
{
    for (size_t k = 0; k < c->count; k++)
        free(c->entry[k].value);
    c->count = 0;
    c->failed = false;
}

void pb_case_copy(pb_case *to, const pb_case *from)
{
    pb_case_clear(to);
    to->failed = from->failed;
    for (const pb_entry *e = from->entry; e < from->entry + from->count; e++)
        pb_case_put(to, e);
}

void pb_case_put(pb_case *c, const pb_entry *entry)
{
    pb_entry *copy = pb_case_shape(c, entry->name, entry->rows, entry->columns);
    if (copy) {
        memcpy(copy->word, entry->word, sizeof entry->word);
        pb_copy(copy->value, entry->value, entry->rows * entry->columns);
    }
}

void pb_case_swap(pb_case *a, pb_case *b)
{
    const pb_case held = *a;
    *a = *b;
    *b = held;
}

const pb_entry *pb_case_find(const pb_case *c, const char *name)
{
    for (size_t k = 0; k < c->count; k++)
        if (strcmp(c->entry[k].name, name) == 0)
            return &c->entry[k];
    return NULL;
}

void pb_case_remove(pb_case *c, const char *name)
{
    pb_entry *entry = (pb_entry *)pb_case_find(c, name);
    if (entry) {
        free(entry->value);
        *entry = c->entry[--c->count];
    }
}

static pb_entry *find_or_add(pb_case *c, const char *name)
{
    pb_entry *entry = (pb_entry *)pb_case_find(c, name);
    if (entry || c->count == PB_MAX_FIELDS || strlen(name) >= PB_NAME_SIZE)
        return entry;
    entry = &c->entry[c->count++];
    *entry = (pb_entry){0};
    memcpy(entry->name, name, strlen(name));
    return entry;
}

pb_entry *pb_case_shape(pb_case *c, const char *name, size_t rows, size_t columns)
{
    pb_entry *entry = find_or_add(c, name);
    double *value = entry ? realloc(entry->value, (rows * columns + 1) * sizeof *value) : NULL;
    if (!value) {
        c->failed = true;
        return NULL;
    }
    for (size_t k = entry->rows * entry->columns; k < rows * columns; k++)
        value[k] = 0;
    entry->value = value;
    entry->rows = rows;
    entry->columns = columns;
    return entry;
}

void pb_case_set(pb_case *c, const char *name, double number)
{
    pb_case_set_vector(c, name, &number, 1);
}

void pb_case_set_word(pb_case *c, const char *name, const char *word)
{
    pb_entry *entry = pb_case_shape(c, name, 0, 0);
    if (entry) {
        memset(entry->word, 0, sizeof entry->word);
        memcpy(entry->word, word, strnlen(word, sizeof entry->word - 1));
    }
}

void pb_case_set_vector(pb_case *c, const char *name, const double *value, size_t count)
{
    pb_entry *entry = pb_case_shape(c, name, count, 1);
    if (entry)
        pb_copy(entry->value, value, count);
}

void pb_case_add_point(pb_case *c, const char *name, const pb_point *z, size_t d, double prob)
{
    const pb_entry *before = pb_case_find(c, name);
    const size_t i = before ? before->rows : 0;
    const pb_entry *points = pb_case_shape(c, name, i + 1, d + 2);
    if (!points)
        return;
    pb_point_add(pb_entry_row(points, i), 1, z);
    *pb_entry_label(points, i) = z->y;
    *pb_entry_prob(points, i) = prob;
}

void pb_case_add_1d(pb_case *c, const char *name, double x, double y, double prob)
{
    pb_case_add_point(c, name, &(pb_point){.value = &x, .count = 1, .y = y}, 1, prob);
}

double pb_case_number(const pb_case *c, const char *name)
{
    const pb_entry *entry = pb_case_find(c, name);
    return entry && entry->rows > 0 ? entry->value[0] : NAN;
}

const char *pb_case_word(const pb_case *c, const char *name)
{
    const pb_entry *entry = pb_case_find(c, name);
    return entry ? entry->word : "";
}

double *pb_entry_row(const pb_entry *entry, size_t i)
{
    return entry->value + i * entry->columns;
}

/* NULL if the entry holds its own points. */
static const pb_point *borrowed_point(const pb_entry *points, size_t i)
{
    const pb_lender *lender = pb_entry_lender(points);
    return lender ? &lender->S.z[(size_t)*pb_entry_row(points, i)] : NULL;
}

size_t pb_entry_features(const pb_entry *points)
{
    return pb_entry_lender(points) ? pb_entry_lender(points)->S.d : points->columns - 2;
}

double *pb_entry_label(const pb_entry *points, size_t i)
{
    const pb_point *z = borrowed_point(points, i);
    return z ? (double *)&z->y : pb_entry_row(points, i) + points->columns - 2;
}

double *pb_entry_prob(const pb_entry *points, size_t i)
{
    return pb_entry_row(points, i) + points->columns - 1;
}

pb_point pb_entry_point(const pb_entry *points, size_t i)
{
    const pb_point *z = borrowed_point(points, i);
    const double *x = pb_entry_row(points, i);
    return z ? *z : (pb_point){x, NULL, points->columns - 2, x[points->columns - 2]};
}

size_t pb_entry_difference(const pb_entry *a, const pb_entry *b, size_t from)
{
    for (size_t i = from; i < a->rows; i++)
        for (size_t k = 0; k + 1 < a->columns; k++)
            if (pb_entry_row(a, i)[k] != pb_entry_row(b, i)[k])
                return i;
    return a->rows;
}
