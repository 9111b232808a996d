/* Formulas over named quantities: the sides and hypotheses of claims, and users' conjectures.
 *
 * A formula is kept as a tree, because one text is read four ways: in doubles, in intervals, in Arb
 * balls and as mathematics. A library that only returns a double could serve just the first. */
#ifndef PB_FORMULA_H
#define PB_FORMULA_H

#include <stddef.h>
#include <stdint.h>

#include "core/numeric/status.h"

enum {
    PB_MAX_SYMBOLS = 64,
    PB_MAX_NODES = 256
};

/* clang-format off */
typedef enum {
    /* no operand */
    PB_NUMBER, PB_SYMBOL, PB_E, PB_PI,
    /* one */
    PB_NEGATE, PB_NOT, PB_SQRT, PB_EXP, PB_LN, PB_LOG2, PB_LOG10, PB_ABS, PB_FLOOR, PB_CEIL,
    PB_SIN, PB_COS,
    /* two */
    PB_ADD, PB_SUBTRACT, PB_MULTIPLY, PB_DIVIDE, PB_POWER, PB_MIN, PB_MAX,
    PB_LESS, PB_AT_MOST, PB_GREATER, PB_AT_LEAST, PB_EQUAL, PB_UNEQUAL, PB_AND, PB_OR
} pb_operation;
/* clang-format on */

typedef struct {
    pb_operation operation;
    double number;
    size_t symbol;
    size_t left, right; /* earlier nodes; with one operand, both are it */
} pb_node;

/* The root is the last node. Release it with free(). */
typedef struct {
    uint64_t uses; /* bit k is set if symbol k occurs */
    size_t count;
    pb_node node[];
} pb_formula;

/* The names that a formula may use. */
typedef struct {
    const char *name[PB_MAX_SYMBOLS];
    size_t count;
    const char *lhs, *rhs; /* if not NULL, the formulas that these two names stand for */
} pb_scope;

size_t pb_scope_find(const pb_scope *scope, const char *name); /* `count` if absent */

/* A refusal gives the position, counted from 1, and the names available. */
pb_status pb_formula_parse(pb_formula **formula, const char *text, const pb_scope *scope,
                           pb_error *error);

/* How an operator or a function is written. */
const char *pb_operation_name(pb_operation operation);

/* Truth is 1 and falsehood 0. NaN spreads, through comparisons too. */
double pb_formula_value(const pb_formula *formula, const double *symbols);

typedef struct {
    double lo, hi;
} pb_range;

/* Encloses the value for all symbols within their ranges, rounding outwards. */
pb_range pb_formula_range(const pb_formula *formula, const pb_range *symbols);

#endif
