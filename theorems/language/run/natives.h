/* Functions of the language that are written in C, and are computed in doubles in every reading. To
 * add one, add a record to the table in natives.c. */
#ifndef PB_NATIVES_H
#define PB_NATIVES_H

#include "theorems/language/run/examples.h"

enum {
    PB_MOST_RESULTS = 16 /* beyond the model's dimension */
};

/* The member of its type is set. At most one argument is an objective. Rows come as a list of the
 * numbers of their points, and masses as a list over all the points. */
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
    double *result; /* it may point this at more room */
    size_t length;
    double radius;       /* bounds the error of each number, beyond rounding */
    double above;        /* of a number with two ends: from the result to the other */
    pb_interval minimum; /* of argmin */
    double work;         /* if it would be past the most, it may stop at once */
    const char *inapplicable, *undecided; /* the cause, if the case is */
} pb_native_call;

typedef struct {
    const char *name, *usage;
    const char *letters; /* of its arguments, as in compile/builtins.c */
    pb_value_type result;
    void (*run)(pb_native_call *call);
    bool draws, two_ended, without_loss;
    bool uncertified; /* nothing bounds its rounding, so no certificate may rest on it */
} pb_native;

const pb_native *pb_native_at(size_t k); /* NULL past the last */

/* Of argument k, if the instruction calls a function of the table; and else 0. */
char pb_letter_of(const pb_instruction *at, size_t k);

void pb_native_argmin(pb_native_call *call);

/* ---- suprema.c ---- */

void pb_native_sup_deviation(pb_native_call *call);
void pb_native_sup_signed_sum(pb_native_call *call);
void pb_native_sup_chaos(pb_native_call *call);

#endif
