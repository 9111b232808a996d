#include "property_tests/cases/table.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"

#define CHEAP 2e7 /* entries, of all pairs */

const char *const pb_scaling_names[] = {"none", "unit", "standardize", NULL};

/* A large index alone costs no memory: where the columns outnumber the entries, those that no row
 * uses are dropped. */
static bool drop_unused_columns(pb_dataset *data)
{
    size_t entries = 0, count = 0;
    for (size_t i = 0; i < data->n; i++)
        entries += data->z[i].count;
    if (data->d <= PB_MAX_CASE_FEATURES || data->d <= entries)
        return true;
    double *column = malloc((entries + 1) * sizeof *column);
    if (!column)
        return false;
    for (const pb_point *z = data->z; z < data->z + data->n; z++)
        for (size_t k = 0; k < z->count; k++)
            column[count++] = (double)pb_coordinate(z, k);
    count = pb_sort_distinct(column, count);
    for (const pb_point *z = data->z; z < data->z + data->n; z++)
        for (size_t k = 0; z->index && k < z->count; k++) {
            const double *place =
                bsearch(&(double){z->index[k]}, column, count, sizeof *column, pb_ascending);
            ((uint32_t *)z->index)[k] = (uint32_t)(place - column);
        }
    data->d = count ? count : 1;
    free(column);
    return true;
}

/* Of a ball about c that holds every row. */
static double radius_about(const pb_point *c, const pb_sample *S)
{
    double largest = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        largest = fmax(largest, pb_difference_squared(z, c));
    return sqrt(largest);
}

/* Exact where the pairs are few. Otherwise |x - x'| <= |x - c| + |x' - c|, for c = 0 and for the
 * mean; and without negative entries, |x - x'|^2 <= |x|^2 + |x'|^2. */
static double diameter_of(const pb_sample *S, double width)
{
    double diameter = 0;
    if ((double)S->n * (double)S->n / 2 * (width + 4) <= CHEAP) {
        for (size_t i = 1; i < S->n; i++)
            diameter = fmax(diameter, radius_about(&S->z[i], &(pb_sample){S->z, i, S->d}));
        return diameter;
    }
    bool negative = false;
    double *mean = (double)S->d <= 16 * width ? calloc(S->d + 1, sizeof *mean) : NULL;
    for (const pb_point *z = S->z; z < S->z + S->n; z++) {
        for (size_t k = 0; k < z->count; k++)
            negative = negative || z->value[k] < 0;
        if (mean)
            pb_point_add(mean, 1 / (double)S->n, z);
    }
    diameter = (negative ? 2 : M_SQRT2) * radius_about(&(pb_point){0}, S);
    if (mean)
        diameter = fmin(diameter, 2 * radius_about(&(pb_point){mean, NULL, S->d}, S));
    free(mean);
    return diameter;
}

pb_status pb_table_prepare(pb_table *table, pb_scaling scaling, pb_error *error)
{
    const pb_sample S = pb_dataset_sample(&table->data);
    pb_status status = pb_find_classes(&table->classes, &S, error);
    if (status == PB_OK)
        status = pb_dataset_scale(&table->data, scaling, error);
    if (status != PB_OK)
        return pb_fail_within(error, status, table->name);
    pb_point *binary = malloc(S.n * sizeof *binary);
    table->lender[1].S.z = binary;
    table->by_class = malloc(S.n * sizeof *table->by_class);
    if (!binary || !table->by_class || !drop_unused_columns(&table->data))
        return pb_out_of_memory(error);
    for (size_t i = 0, back = S.n; i < S.n; i++) {
        binary[i] = S.z[i];
        binary[i].y = pb_binary_label(&table->classes, S.z[i].y);
        table->by_class[binary[i].y > 0 ? table->positives++ : --back] = i;
        table->width += (double)S.z[i].count / (double)S.n;
    }
    const pb_sample rows = pb_dataset_sample(&table->data);
    table->lender[0] = table->lender[1] =
        (pb_lender){rows, diameter_of(&rows, table->width), table->origin};
    table->lender[1].S.z = binary;
    return PB_OK;
}

void pb_table_clear(pb_table *table)
{
    pb_dataset_clear(&table->data);
    free(table->by_class);
    free((void *)table->lender[1].S.z);
    json_decref(table->origin);
    *table = (pb_table){0};
}

static size_t feature_limit(const pb_task *task)
{
    return task && task->phi->dimension(PB_MAX_CASE_FEATURES) <= PB_MAX_CASE_FEATURES
               ? PB_MAX_CASE_FEATURES
               : PB_MAX_METRIC_FEATURES;
}

size_t pb_table_row_limit(const pb_table *table, const pb_task *task, double work)
{
    const double features = fmin((double)table->data.d, (double)feature_limit(task));
    size_t rows = PB_MAX_CASE_ROWS;
    while (rows > 8 &&
           (double)(rows * rows) * fmin(features, (double)rows * table->width) > 2 * work)
        rows -= rows / 4;
    return rows;
}

const pb_lender *pb_table_lender(const pb_table *table, const pb_task *task)
{
    return &table->lender[!task || task->binary];
}

size_t pb_table_pick(const pb_table *table, bool positive, pb_source *source)
{
    return table
        ->by_class[positive ? pb_pick(source, table->positives)
                            : table->positives + pb_pick(source, table->data.n - table->positives)];
}

bool pb_table_is_positive(const pb_table *table, size_t row)
{
    return table->lender[1].S.z[row].y > 0;
}

/* Writes the sorted columns to keep, and returns their number. */
static size_t choose_columns(double *column, const pb_sample *S, size_t limit, pb_source *source)
{
    size_t count = 0;
    if (S->d <= limit && S->d <= 2 * S->z->count) { /* dense rows use them all, or nearly */
        for (; count < S->d; count++)
            column[count] = (double)count;
        return count;
    }
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        for (size_t k = 0; k < z->count; k++)
            if (z->value[k] != 0)
                column[count++] = (double)pb_coordinate(z, k);
    count = pb_sort_distinct(column, count);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) /* selection sampling */
        if (pb_pick(source, count - k) < limit - kept)
            column[kept++] = column[k];
    return kept;
}

static void fill(const pb_entry *pool, const pb_sample *S, const double *column, size_t columns)
{
    for (size_t i = 0; i < S->n; i++) {
        const pb_point *z = &S->z[i];
        for (size_t k = 0, at = 0; k < z->count; k++) {
            const double coordinate = (double)pb_coordinate(z, k);
            while (at < columns && column[at] < coordinate)
                at++;
            if (at < columns && column[at] == coordinate)
                pb_entry_row(pool, i)[at] = z->value[k];
        }
        *pb_entry_label(pool, i) = z->y;
    }
}

void pb_table_copy(pb_case *c, const pb_table *table, const pb_task *task, const size_t *row,
                   size_t rows, pb_source *source)
{
    pb_point *z = calloc(rows + 1, sizeof *z);
    size_t entries = 1;
    for (size_t k = 0; z && k < rows; k++) {
        z[k] = pb_table_lender(table, task)->S.z[row[k]];
        entries += z[k].count;
    }
    double *column = z ? malloc(2 * entries * sizeof *column) : NULL;
    c->failed = c->failed || !column;
    if (column) {
        const pb_sample S = {z, rows, table->data.d};
        const size_t columns = choose_columns(column, &S, feature_limit(task), source);
        const pb_entry *pool = pb_case_shape(c, "pool", rows, (columns ? columns : 1) + 2);
        if (pool)
            fill(pool, &S, column, columns);
    }
    free(column);
    free(z);
}

void pb_table_draw(pb_case *c, const pb_table *table, const pb_task *task, size_t rows,
                   pb_source *source)
{
    size_t *row = calloc(rows + 1, sizeof *row);
    c->failed = c->failed || !row;
    for (size_t k = 0; row && k < rows; k++)
        row[k] = pb_table_pick(table, k < 2 ? k == 0 : pb_pick(source, 2) == 0, source);
    if (row)
        pb_table_copy(c, table, task, row, rows, source);
    free(row);
}
