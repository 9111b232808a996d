/* Every result that a tiny run of SGD can have by its definition, with its probability. Like
 * definition.h, this calls nothing of the core's solver. */
#ifndef PB_RUN_SUPPORT_H
#define PB_RUN_SUPPORT_H

#include "theorems/quantities/constants.h"

enum {
    PB_MAX_SEQUENCES = 2000
};

/* A result is the last iterate, the step-weighted average and the index-weighted one, in a row. */
typedef struct {
    size_t atoms, length;
    double *result;      /* [atoms x length] */
    double *probability; /* [atoms] */
    double scale;        /* the largest entry of any result, or of a point before its projection */
} pb_run_support;

/* For dense points, and at most PB_MAX_SEQUENCES sequences of pairs. The case is inapplicable if
 * rounding could change which atom a run ends in. */
pb_run_support pb_run_support_of(pb_lab *lab, const pb_sgd *sgd);

/* The atom that a result is, or `atoms` if it is none. */
size_t pb_run_support_find(const pb_run_support *support, const double *result);

#endif
