/* `train`, and the solvers that it can run. To add one, add its record to the table in train.c. */
#ifndef PB_TRAIN_H
#define PB_TRAIN_H

#include "core/numeric/set.h"
#include "core/numeric/source.h"
#include "property_tests/cli/inputs.h"

typedef enum {
    PB_EXACT_RISK,
    PB_SAMPLED_RISK,
    PB_NO_RISK
} pb_risk_method;

extern const char *const pb_risk_methods[];

typedef struct {
    const pb_arguments *args;
    const char *path; /* of the data */
    pb_model model;   /* `d` is set with the data */
    pb_set H;         /* from --project; `dimension` and `work` are set by pb_training_load */
    pb_source source;
    pb_dataset data; /* holds only its notes if the solver reads a stream */
    pb_sample S;
    const char *test_path; /* or NULL */
    pb_dataset test;
    pb_risk_method risk;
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

/* The test rows are read before the run, so that a bad file costs none. They are then matched with
 * the training rows while those are still unscaled; `seen` has a row of each training label. */
void pb_training_read_test(pb_training *t);
void pb_training_match_test(pb_training *t, const pb_sample *seen);

/* Adds the risk and the AUC of w to the document. */
void pb_training_put_scores(pb_training *t);

extern const pb_solver pb_sgd_solver, pb_localized_solver, pb_erm_solver, pb_olp_solver,
    pb_oam_solver;

#endif
