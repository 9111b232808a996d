/* A data file in memory. Each row is kept sparse or dense, whichever is smaller. */
#ifndef PB_DATASET_H
#define PB_DATASET_H

#include "core/data/libsvm.h"

typedef struct {
    pb_point *z; /* [n], with coordinates from 0 */
    size_t n, d;
    pb_reader_notes notes;
    struct pb_block *storage;
} pb_dataset;

/* Reads LIBSVM text. Indices count from 1, unless index 0 occurs. On failure *data is empty. */
pb_status pb_dataset_read(pb_dataset *data, FILE *file, const char *name, pb_error *error);

/* The same from a path, where "-" is standard input. */
pb_status pb_dataset_load(pb_dataset *data, const char *path, pb_error *error);

/* Makes the rows of a file that has just been read count from 0, or from 1, as another file's do.
 * Counting from 1 drops the entries at index 0. */
void pb_dataset_renumber(pb_dataset *data, bool zero_based);

void pb_dataset_clear(pb_dataset *data);

pb_sample pb_dataset_sample(const pb_dataset *data);

/* The values of row i, to be changed in place. */
double *pb_dataset_values(pb_dataset *data, size_t i);

/* Gives every row all d coordinates. */
pb_status pb_dataset_densify(pb_dataset *data, pb_error *error);

#endif
