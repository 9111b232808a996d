#include "property_tests/cases/edit.h"

#include <string.h>

#include "core/numeric/vector.h"

static pb_entry *entry_of(const pb_case *c, const pb_field *field)
{
    return (pb_entry *)pb_case_find(c, field->name);
}

static pb_entry *neighbour_of(const pb_case *c, const pb_field *field)
{
    return field[1].name && field[1].type == PB_NEIGHBOUR ? entry_of(c, field + 1) : NULL;
}

typedef struct {
    pb_knob *knob;
    size_t count;
} panel;

static void add_knob(panel *p, pb_knob knob)
{
    if (p->count < PB_MAX_KNOBS)
        p->knob[p->count++] = knob;
}

static void add_point_knobs(panel *p, const pb_field *field, const pb_entry *points, size_t i,
                            const pb_entry *twin)
{
    const size_t d = pb_entry_features(points);
    for (size_t k = 0; k < d + (field->type == PB_POPULATION ? 2 : 1); k++) {
        const pb_role role = k < d ? PB_KNOB_COORDINATE : k == d ? PB_KNOB_LABEL : PB_KNOB_PROB;
        add_knob(p, (pb_knob){field, role, pb_entry_row(points, i) + k,
                              twin ? pb_entry_row(twin, i) + k : NULL});
    }
}

static void add_set_knobs(panel *p, const pb_case *c, const pb_field *field)
{
    const pb_entry *points = entry_of(c, field), *neighbour = neighbour_of(c, field);
    const size_t position =
        neighbour ? pb_entry_difference(points, neighbour, 0) % points->rows : 0;
    if (neighbour)
        add_point_knobs(p, field + 1, neighbour, position, NULL);
    for (size_t i = 0; i < points->rows && p->count < PB_MAX_KNOBS; i++)
        add_point_knobs(p, field, points, i, i == position ? NULL : neighbour);
}

size_t pb_find_knobs(pb_knob *knobs, const pb_case *c, const pb_field *fields)
{
    panel p = {knobs, 0};
    for (const pb_field *field = fields; field->name; field++) {
        const pb_entry *entry = entry_of(c, field);
        for (size_t k = 0;
             entry && field->type > PB_COUNT && !pb_is_points(field) && k < entry->rows; k++)
            add_knob(&p, (pb_knob){field, PB_KNOB_NUMBER, entry->value + k, NULL});
    }
    for (const pb_field *field = fields; field->name; field++)
        if (pb_is_points(field) && field->type != PB_NEIGHBOUR && entry_of(c, field))
            add_set_knobs(&p, c, field);
    return p.count;
}

void pb_turn(const pb_knob *knob, double value)
{
    *knob->at = value;
    if (knob->twin)
        *knob->twin = value;
}

bool pb_knob_is_positive(const pb_knob *knob)
{
    return knob->role == PB_KNOB_PROB ||
           (knob->role == PB_KNOB_NUMBER && knob->field->domain != PB_ANY);
}

void pb_remove_rows(pb_case *c, const pb_field *field, size_t first, size_t count)
{
    pb_entry *both[] = {entry_of(c, field), neighbour_of(c, field)};
    for (size_t k = 0; k < 2 && both[k]; k++) {
        pb_entry *e = both[k];
        e->rows -= count;
        memmove(pb_entry_row(e, first), pb_entry_row(e, first + count),
                (e->rows - first) * e->columns * sizeof(double));
    }
}

void pb_keep_rows(pb_case *c, const pb_field *field, size_t first, size_t end, size_t stride)
{
    pb_entry *both[] = {entry_of(c, field), neighbour_of(c, field)};
    const size_t replaced = both[1] ? pb_entry_difference(both[0], both[1], 0) : SIZE_MAX;
    for (size_t k = 0; k < 2 && both[k]; k++) {
        pb_entry *e = both[k];
        size_t kept = 0;
        for (size_t i = 0; i < e->rows; i++)
            if (i == replaced || (i >= first && i < end && (i - first) % stride == 0))
                memmove(pb_entry_row(e, kept++), pb_entry_row(e, i), e->columns * sizeof(double));
        e->rows = kept;
    }
}

void pb_repeat_row(pb_case *c, const pb_field *field, size_t row)
{
    const pb_entry *both[] = {entry_of(c, field), neighbour_of(c, field)};
    for (size_t k = 0; k < 2 && both[k]; k++)
        if (pb_case_shape(c, field[k].name, both[k]->rows + 1, both[k]->columns))
            pb_copy(pb_entry_row(both[k], both[k]->rows - 1), pb_entry_row(both[0], row),
                    both[k]->columns);
}

/* Drops one column from a table of that width, and the same row too if it is a square matrix. */
static size_t drop(double *value, size_t count, size_t width, size_t column, bool square)
{
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (k % width != column && !(square && k / width == column))
            value[kept++] = value[k];
    return kept;
}

void pb_remove_feature(pb_case *c, const pb_field *fields, size_t feature)
{
    const size_t d = pb_case_model(c, fields).d;
    for (const pb_field *field = fields; field->name; field++) {
        pb_entry *e = entry_of(c, field);
        if (e && pb_is_points(field)) {
            drop(e->value, e->rows * e->columns, e->columns, feature, false);
            e->columns--;
        } else if (e && field->type == PB_WEIGHTS && (e->rows == d || e->rows == d * d)) {
            e->rows = drop(e->value, e->rows, d, feature, e->rows > d);
        }
    }
}

static void refit_steps(pb_case *c, const pb_field *field)
{
    const size_t before = entry_of(c, field)->rows;
    const pb_entry *steps = before > 1 ? pb_case_shape(c, field->name, pb_case_steps(c), 1) : NULL;
    for (size_t j = before; steps && j < steps->rows; j++)
        steps->value[j] = steps->value[j - 1];
}

static void normalise(const pb_entry *atoms)
{
    double total = 0;
    for (size_t i = 0; i < atoms->rows; i++)
        total += *pb_entry_prob(atoms, i);
    for (size_t i = 0; i < atoms->rows && (total > 1 + 1e-14 || total < 1 - 1e-14); i++)
        *pb_entry_prob(atoms, i) /= total;
}

void pb_refit(pb_case *c, const pb_field *fields)
{
    for (const pb_field *field = fields; field->name; field++) {
        if (!entry_of(c, field))
            continue;
        if (field->type == PB_STEPS)
            refit_steps(c, field);
        else if (field->type == PB_WEIGHTS)
            pb_case_shape(c, field->name, pb_case_dimension(c, fields), 1);
        else if (field->type == PB_POPULATION)
            normalise(entry_of(c, field));
    }
}

double pb_case_size(const pb_case *c)
{
    double size = 0;
    for (const pb_entry *entry = c->entry; entry < c->entry + c->count; entry++)
        size += (double)(entry->rows * entry->columns);
    return size;
}
