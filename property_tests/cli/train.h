/* `train`, and the solvers that it can run. To add one, add its record to the table in train.c. */
#ifndef PB_TRAIN_H
#define PB_TRAIN_H

#include "core/numeric/source.h"
#include "property_tests/cli/inputs.h"

typedef struct {
    const pb_arguments *args;
    const char *path; /* of the data */
    pb_model model;   /* `d` is set with the data */
    pb_source source;
    pb_dataset data; /* stays empty if the solver reads a stream */
    pb_sample S;
    double *w;        /* the result, of the model's dimension, for free() */
    json_t *document; /* a solver may add keys */
} pb_training;

typedef struct {
    const char *name;
    const char
        *takes; /* the names of its flags, each between spaces; any other solver's is refused */
    void (*run)(pb_training *t);
} pb_solver;

/* Reads, scales and relabels the data, and makes room for w. */
void pb_training_load(pb_training *t);

extern const pb_solver pb_sgd_solver;
extern const pb_flag pb_sgd_flags[];

#endif
