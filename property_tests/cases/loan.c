#include "property_tests/cases/loan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "theorems/language/run/measure.h"
#include "theorems/measure/chaos.h"
#include "theorems/measure/regret.h"
#include "theorems/measure/score_averages.h"

static bool has_type(const pb_field *fields, pb_type type)
{
    while (fields->name && fields->type != type)
        fields++;
    return fields->name;
}

/* A test problem reads its points in its own way. */
static bool has_only_core_tasks(const pb_field *fields)
{
    const pb_field *task = pb_field_named(fields, "task");
    for (size_t k = 0; task && pb_field_word(task, k); k++)
        if (!pb_task_named(pb_field_word(task, k)))
            return false;
    return true;
}

bool pb_takes_data(const pb_measure *measure)
{
    bool points = false;
    for (const pb_field *field = measure->fields; field->name; field++)
        points = points || pb_is_points(field);
    return points && !measure->takes_no_data;
}

bool pb_can_borrow(const pb_measure *measure)
{
    static const pb_measure *const in_c[] = {&pb_measure_chaos, &pb_measure_regret,
                                             &pb_measure_strong_regret, &pb_measure_auc_lq,
                                             &pb_measure_auc_l1};
    bool able = pb_text_of(measure) != NULL;
    for (size_t k = 0; k < sizeof in_c / sizeof(const pb_measure *); k++)
        able = able || measure == in_c[k];
    return able && has_only_core_tasks(measure->fields) &&
           (has_type(measure->fields, PB_POINTS) || has_type(measure->fields, PB_POPULATION));
}

/* ---- rows ---- */

/* Marks that many rows: these two, and then the start of a shuffle. */
static void mark_rows(bool *marked, size_t *order, size_t n, const size_t first[2], size_t rows,
                      pb_source source)
{
    for (size_t i = 0; i < n; i++) {
        marked[i] = rows == n || i == first[0] || i == first[1];
        order[i] = i;
    }
    for (size_t i = 0, count = 2; count < rows && rows < n; i++) {
        const size_t j = i + pb_pick(&source, n - i), row = order[j];
        order[j] = order[i];
        count += !marked[row];
        marked[row] = true;
    }
}

/* The key alone decides these. */
typedef struct {
    size_t first[2]; /* a row of each class; a neighbour lacks the first */
    size_t other;    /* and has this in its place */
    pb_source source;
} choice;

static bool list_rows(const pb_entry *points, size_t n, const choice *chosen)
{
    bool *marked = malloc(n * sizeof *marked);
    size_t *order = malloc(n * sizeof *order);
    const bool done = marked && order;
    if (done)
        mark_rows(marked, order, n, chosen->first, points->rows, chosen->source);
    for (size_t row = 0, i = 0; done && row < n; row++)
        if (marked[row])
            *pb_entry_row(points, i++) = (double)row;
    free(marked);
    free(order);
    return done;
}

static void replace_row(const pb_entry *points, const pb_entry *original, const choice *chosen)
{
    size_t replaced = 0;
    for (size_t i = 0; i < points->rows; i++) {
        *pb_entry_row(points, i) = *pb_entry_row(original, i);
        replaced = *pb_entry_row(points, i) == (double)chosen->first[0] ? i : replaced;
    }
    *pb_entry_row(points, replaced) = (double)chosen->other;
}

void pb_lend_rows(pb_case *c, const pb_field *fields, const pb_table *table, const pb_loan *loan)
{
    const pb_lender *lender = pb_table_lender(table, pb_case_model(c, fields).task);
    pb_source source = pb_source_sampling(loan->key, 0);
    choice chosen = {.source = pb_source_sampling(loan->key, 1)};
    chosen.first[0] = pb_table_pick(table, true, &source);
    chosen.first[1] = pb_table_pick(table, false, &source);
    chosen.other = pb_table_pick(table, false, &source);
    const char *sample = NULL;
    size_t examples = 0; /* the classes take turns, as an active pair has them */
    for (const pb_field *field = fields; field->name && !c->failed; field++) {
        if (!pb_is_points(field))
            continue;
        source = pb_source_sampling(loan->key, 2 + (size_t)(field - fields));
        const pb_entry *points = pb_case_borrow(c, field->name, lender,
                                                field->type == PB_POINT        ? 1
                                                : field->type == PB_POPULATION ? loan->population
                                                                               : loan->sample);
        if (!points)
            return;
        if (field->type == PB_POINT)
            *points->value = (double)pb_table_pick(table, examples++ % 2 == 0, &source);
        else if (field->type == PB_NEIGHBOUR)
            replace_row(points, pb_case_find(c, field[-1].name), &chosen);
        else if (field->type == PB_POPULATION || !sample)
            c->failed = !list_rows(points, lender->S.n, &chosen);
        else
            for (size_t i = 0; i < points->rows; i++)
                *pb_entry_row(points, i) =
                    *pb_entry_row(pb_case_find(c, sample), pb_pick(&source, points->rows));
        for (size_t i = 0; field->type == PB_POPULATION && i < points->rows; i++)
            *pb_entry_prob(points, i) = 1 / (double)points->rows;
        sample = !sample && field->type == PB_POINTS ? field->name : sample;
    }
}

/* ---- sizes ---- */

static bool counts_steps(const pb_field *fields, const pb_field *count)
{
    return count == pb_field_named(fields, pb_field_named(fields, "t") ? "t" : "T");
}

bool pb_grows_with_rows(const pb_measure *measure, const pb_field *count)
{
    const pb_field *fields = measure->fields;
    bool has_steps = false, has_size = !has_type(fields, PB_POPULATION);
    size_t others = 0;
    if (count->type != PB_COUNT)
        return false;
    if (counts_steps(fields, count) || strcmp(count->name, "n") == 0)
        return true;
    for (const pb_field *field = fields; field->name; field++) {
        const bool steps = counts_steps(fields, field), size = strcmp(field->name, "n") == 0;
        has_steps = has_steps || steps;
        has_size = has_size || size;
        others += field->type == PB_COUNT && !steps && !size;
    }
    return pb_text_of(measure) && others == 1 && !(has_steps && has_size);
}

/* A buffer of 0 slots would hold every row, and a list that may be left out could only be short. */
void pb_lengthen(pb_case *c, const pb_measure *measure, size_t size, bool decaying)
{
    for (const pb_field *field = measure->fields; field->name; field++)
        if (pb_grows_with_rows(measure, field))
            pb_case_set(c, field->name, fmax((double)size, (double)field->least));
        else if (field->type == PB_COUNT && pb_case_number(c, field->name) == 0)
            pb_case_set(c, field->name, (double)field->most);
        else if (field->type == PB_VECTOR && field->optional)
            pb_case_remove(c, field->name);
    for (const pb_field *field = measure->fields; field->name; field++) {
        const bool step =
            field->type == PB_STEPS || (field->type == PB_REAL && field->kappa_power == -2);
        const double shorter =
            field->type == PB_STEPS && decaying ? 1 : sqrt((double)pb_case_steps(c));
        if (step && pb_case_find(c, field->name))
            pb_case_set(c, field->name, pb_case_number(c, field->name) / shorter);
    }
}

size_t pb_most_rows(const pb_case *c, const pb_field *fields)
{
    size_t most = 0;
    for (const pb_field *field = fields; field->name; field++) {
        const pb_entry *points = pb_is_points(field) ? pb_case_find(c, field->name) : NULL;
        most = points && points->rows > most ? points->rows : most;
    }
    return most;
}
