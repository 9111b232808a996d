/* Functions of the language that are written in C, and are computed in doubles in every reading. To
 * add one, add a record to the table in natives.c. */
#ifndef PB_NATIVES_H
#define PB_NATIVES_H

#include "theorems/language/run/examples.h"

enum {
    PB_MOST_RESULTS = 16 /* beyond the model's dimension */
};

/* The member of its type is set. At most one argument is a sample or a population. */
typedef struct {
    double number;
    const double *list;
    size_t length;
    const pb_point *z;
    pb_objective H;
} pb_native_argument;

typedef struct {
    pb_examples *examples;
    pb_source *source; /* for a function that draws */
    pb_native_argument argument[PB_INPUTS];
    double most_work;
    /* The function sets these. */
    double *result;
    size_t length;
    double radius;       /* bounds the error of each number, beyond rounding */
    pb_interval minimum; /* of argmin */
    double work;         /* if it would be past the most, it may stop at once */
    const char *inapplicable;
} pb_native_call;

typedef struct {
    const char *name, *usage;
    const char *letters; /* of its arguments, as in compile/builtins.c */
    pb_value_type result;
    void (*run)(pb_native_call *call);
    bool draws;
    bool uncertified; /* nothing bounds its rounding, so no certificate may rest on it */
} pb_native;

const pb_native *pb_native_at(size_t k); /* NULL past the last */

void pb_native_argmin(pb_native_call *call);

#endif
