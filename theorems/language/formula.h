/* Formulas over named quantities: the sides and hypotheses of claims, and users' conjectures. A
 * formula is an expression of the language that does arithmetic and nothing else. */
#ifndef PB_FORMULA_H
#define PB_FORMULA_H

#include <stdint.h>

#include "theorems/language/syntax.h"

enum {
    PB_MAX_SYMBOLS = 64,
    PB_MAX_NODES = 256
};

typedef struct {
    pb_operation operation;
    double number;
    size_t symbol;
    size_t left, right; /* earlier nodes; with one operand, both are it */
    size_t condition;   /* of PB_CHOOSE */
    const pb_syntax *syntax;
} pb_node;

/* The root is the last node. */
typedef struct {
    uint64_t uses; /* bit k is set if symbol k occurs */
    size_t count;
    pb_node node[];
} pb_formula;

/* What a formula may name. For a claim in text, a symbol may be a whole expression in its standard
 * spelling, such as E(norm(w)). */
typedef struct {
    const char *name[PB_MAX_SYMBOLS];
    size_t count;
    const char *lhs, *rhs; /* if not NULL, the formulas that these two names stand for */
} pb_scope;

size_t pb_scope_find(const pb_scope *scope, const char *name); /* `count` if absent */

/* These last as long as the reading. */
const pb_syntax *pb_formula_syntax(pb_reading *r, const char *text);
const pb_formula *pb_formula_of(pb_reading *r, const pb_syntax *expression, const pb_scope *scope);

/* Adds the names that a formula may use to the message of a refusal. */
void pb_list_names(pb_error *error, const pb_scope *scope);

/* Whether an expression is arithmetic on its operands, and so no symbol itself. */
bool pb_is_arithmetic(const pb_syntax *expression);

/* The value of the root, and optionally of every node. NaN spreads, but `and`, `or` and `if` look
 * no further than in Python. */
double pb_formula_value(const pb_formula *formula, const double *symbols);
void pb_formula_values(double *value, const pb_formula *formula, const double *symbols);

/* Encloses the value for all symbols within their ranges, rounding outwards. */
pb_range pb_formula_range(const pb_formula *formula, const pb_range *symbols);
void pb_formula_ranges(pb_range *range, const pb_formula *formula, const pb_range *symbols);

#endif
