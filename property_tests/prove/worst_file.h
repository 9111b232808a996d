/* A worst point as a case file: the losses that have its values and gradients (planes.h), and a
 * case whose examples are only their numbers. */
#ifndef PB_WORST_FILE_H
#define PB_WORST_FILE_H

#include "property_tests/prove/worst_point.h"

typedef struct {
    const pb_gram_model *model;
    const pb_gram_problem *p;
    pb_worst_point x;
} pb_solved_model;

/* NULL if it is too large, or a number is not finite. */
json_t *pb_worst_file(const pb_solved_model *s, const pb_conjecture *conjecture);

#endif
