#include "property_tests/cases/table.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"

pb_status pb_table_prepare(pb_table *table, pb_scaling scaling, pb_error *error)
{
    const pb_sample S = pb_dataset_sample(&table->data);
    pb_status status = pb_find_classes(&table->classes, &S, error);
    if (status == PB_OK)
        status = pb_dataset_scale(&table->data, scaling, error);
    if (status != PB_OK)
        return pb_fail_within(error, status, table->name);
    table->by_class = malloc(S.n * sizeof *table->by_class);
    if (!table->by_class)
        return pb_out_of_memory(error);
    for (size_t i = 0, back = S.n; i < S.n; i++) {
        table->by_class[pb_binary_label(&table->classes, S.z[i].y) > 0 ? table->positives++
                                                                       : --back] = i;
        table->width += (double)S.z[i].count / (double)S.n;
    }
    return PB_OK;
}

void pb_table_clear(pb_table *table)
{
    pb_dataset_clear(&table->data);
    free(table->by_class);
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

static const pb_point *draw_row(const pb_table *table, size_t k, pb_source *source)
{
    const bool positive = k < 2 ? k == 0 : pb_pick(source, 2) == 0;
    const size_t at = positive
                          ? pb_pick(source, table->positives)
                          : table->positives + pb_pick(source, table->data.n - table->positives);
    return &table->data.z[table->by_class[at]];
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

void pb_table_draw(pb_case *c, const pb_table *table, const pb_task *task, size_t rows,
                   pb_source *source)
{
    pb_point *z = calloc(rows + 1, sizeof *z);
    size_t entries = 1;
    for (size_t k = 0; z && k < rows; k++) {
        z[k] = *draw_row(table, k, source);
        z[k].y = task && !task->binary ? z[k].y : pb_binary_label(&table->classes, z[k].y);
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
