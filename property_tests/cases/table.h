/* A data set made ready to supply cases: with copies of a few rows, or a loan of many. */
#ifndef PB_TABLE_H
#define PB_TABLE_H

#include "core/data/prepare.h"
#include "core/model/task.h"
#include "core/numeric/source.h"
#include "property_tests/cases/json.h"
#include "theorems/borrowed.h"

enum {
    PB_MAX_CASE_ROWS = 256,
    PB_MAX_METRIC_FEATURES = 32,
    PB_MAX_CASE_FEATURES = 8192
};

extern const char *const pb_scaling_names[]; /* ends with NULL */

typedef struct {
    const char *name;
    pb_dataset data;
    pb_classes classes;
    size_t *by_class; /* the positive rows, then the others */
    size_t positives;
    double width;        /* the mean number of entries of a row */
    json_t *origin;      /* its own: what a witness needs to read the same rows again */
    pb_lender lender[2]; /* with the labels as they are, and as +1 and -1 */
} pb_table;

/* Takes over table->data, scales it, and refuses it if no pairwise task can use it. */
pb_status pb_table_prepare(pb_table *table, pb_scaling scaling, pb_error *error);
void pb_table_clear(pb_table *table);

/* The most rows for which a pass over all pairs stays near `work`. */
size_t pb_table_row_limit(const pb_table *table, const pb_task *task, double work);

const pb_lender *pb_table_lender(const pb_table *table,
                                 const pb_task *task); /* which may be NULL */

/* A row of the positive class, or of the other. */
size_t pb_table_pick(const pb_table *table, bool positive, pb_source *source);
bool pb_table_is_positive(const pb_table *table, size_t row);

/* Appends rows to the point set "pool". They are drawn with replacement and from both classes
 * alike, the first two one from each, so that rare classes still give pairs with a gradient. Only
 * columns that those rows use are kept, and a seeded choice of them if there are too many. */
void pb_table_draw(pb_case *c, const pb_table *table, const pb_task *task, size_t rows,
                   pb_source *source);

/* The same with the rows of these numbers. */
void pb_table_copy(pb_case *c, const pb_table *table, const pb_task *task, const size_t *row,
                   size_t rows, pb_source *source);

#endif
