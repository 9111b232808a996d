/* The fields of the case on trial, as the core's types. Points are dense unless they are borrowed.
 */
#ifndef PB_INPUTS_H
#define PB_INPUTS_H

#include "theorems/claim.h"

typedef struct {
    pb_sample atoms;
    const double *probability; /* NULL if the atoms are equally likely */
} pb_population;

size_t pb_count(pb_lab *lab, const char *name);
size_t pb_choice(pb_lab *lab, const char *name);         /* the position of a word in its list */
const double *pb_numbers(pb_lab *lab, const char *name); /* NULL if it is left out */
size_t pb_length(pb_lab *lab, const char *name);

/* As pb_numbers, but the case is inapplicable if powers of them could overflow. */
const double *pb_weights(pb_lab *lab, const char *name);

pb_sample pb_points(pb_lab *lab, const char *name);
pb_population pb_population_of(pb_lab *lab, const char *name);

pb_model pb_model_of(pb_lab *lab);       /* from task, loss and sigma */
pb_schedule pb_schedule_of(pb_lab *lab); /* from eta, and schedule if there is one */
pb_sample pb_pair_of(pb_lab *lab);       /* the sample (z, z2) */

/* The same sample with its zeros left out, for the core's sparse code. */
pb_sample pb_sparse_copy(pb_lab *lab, const pb_sample *S);

#endif
