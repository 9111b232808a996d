/* The examples of a case and its loss, which all readings of a program share. */
#ifndef PB_EXAMPLES_H
#define PB_EXAMPLES_H

#include "theorems/language/program.h"
#include "theorems/quantities/kappa.h"
#include "theorems/quantities/localizer.h"
#include "theorems/quantities/minimiser.h"
#include "theorems/quantities/planes.h"

typedef struct {
    const size_t *point; /* of each row */
    size_t count;
    const double *probability; /* of a population; NULL if its atoms are equally likely */
} pb_example_set;

typedef struct {
    pb_lab *lab;
    pb_model model;   /* its task is NULL if the claim has no loss */
    size_t dimension; /* of w */
    pb_sample points; /* those of all keys, each once */
    pb_example_set set[PB_MAX_FIELDS];
    pb_constants constants;
    pb_found_kappa kappa;
    const pb_worst_case *worst;      /* where the losses are those of a witness of `prove` */
    double step_cost;                /* of one loss or gradient */
    pb_minimiser minimiser;          /* made when it is first needed */
    pb_localizer *localizer;         /* made when it is first needed */
    struct pb_pair_suprema *suprema; /* the same */
    void *work;                      /* for one call of a native */
    size_t room;                     /* its bytes */
} pb_examples;

void pb_read_examples(pb_examples *examples, pb_lab *lab, const pb_program *program);

#endif
