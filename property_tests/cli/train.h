/* `train`, and the solvers that it can run. To add one, add its record to the table in train.c. */
#ifndef PB_TRAIN_H
#define PB_TRAIN_H

#include "core/numeric/set.h"
#include "core/numeric/source.h"
#include "property_tests/cli/inputs.h"

typedef struct {
    const pb_arguments *args;
    const char *path; /* of the data */
    pb_model model;   /* `d` is set with the data */
    pb_set H;         /* from --project; `dimension` and `work` are set by pb_training_load */
    pb_source source;
    pb_dataset data; /* stays empty if the solver reads a stream */
    pb_sample S;
    double *w;        /* the result, of the model's dimension, for free() */
    json_t *document; /* a solver may add keys */
} pb_training;

typedef struct {
    const char *name;
    const char *task, *loss; /* unless flags name others */
    const char *takes;       /* its flags, each between spaces; any other solver's is refused */
    void (*run)(pb_training *t);
} pb_solver;

/* Reads, scales and relabels the data, and makes room for w. */
void pb_training_load(pb_training *t);

/* Puts the rows of S in a uniformly random order. */
void pb_training_shuffle(pb_training *t);

/* The mean of |phi|^2 over n pairs of rows: the scale that a default step has to suit. */
double pb_training_spread(const pb_training *t);

/* The value of a flag that must be above 0. */
double pb_training_positive(const pb_training *t, const char *flag, double otherwise);

/* Exits, and names the flag that sets the size of the steps. */
_Noreturn void pb_training_overflowed(const pb_training *t, const char *what);

extern const pb_solver pb_sgd_solver, pb_localized_solver, pb_erm_solver, pb_olp_solver,
    pb_oam_solver;

#endif
