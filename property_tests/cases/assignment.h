/* What a user fixes of a case, as NAME=FORMULA. */
#ifndef PB_ASSIGNMENT_H
#define PB_ASSIGNMENT_H

#include "theorems/language/formula.h"

enum {
    PB_MAX_ASSIGNMENTS = 24
};

typedef struct {
    const char *name;
    size_t symbol;    /* of the name. Past the caller's names come those that the user made up */
    const char *text; /* the formula, in which a decimal still spells its fraction */
    const pb_formula *formula;
    double value; /* NaN if it needs more than the assignments before it */
} pb_assignment;

/* They apply in order, and those of --vary come first. No name occurs twice. */
typedef struct {
    pb_assignment of[PB_MAX_ASSIGNMENTS];
    size_t count, varied;
} pb_assignments;

#endif
