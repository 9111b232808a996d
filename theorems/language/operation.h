/* The operations on numbers, which formulas and programs share. Truth is 1 and falsehood 0. */
#ifndef PB_OPERATION_H
#define PB_OPERATION_H

#include <stdbool.h>

/* clang-format off */
typedef enum {
    /* no operand */
    PB_NUMBER, PB_SYMBOL, PB_E, PB_PI,
    /* one */
    PB_NEGATE, PB_NOT, PB_SQRT, PB_EXP, PB_EXPM1, PB_LN, PB_LOG1P, PB_LOG2, PB_LOG10, PB_ABS,
    PB_SIGNUM, PB_FLOOR, PB_CEIL, PB_TRUNCATE, PB_SIN, PB_COS, PB_TANH,
    /* two */
    PB_ADD, PB_SUBTRACT, PB_MULTIPLY, PB_DIVIDE, PB_FLOOR_DIVIDE, PB_MODULO, PB_POWER, PB_MIN,
    PB_MAX, PB_LESS, PB_AT_MOST, PB_GREATER, PB_AT_LEAST, PB_EQUAL, PB_UNEQUAL, PB_AND, PB_OR,
    /* three: A if C else B */
    PB_CHOOSE
} pb_operation;
/* clang-format on */

/* How an operator or a function is written. */
const char *pb_operation_name(pb_operation operation);

/* The function of that name, such as sqrt or max; PB_NUMBER if there is none. */
pb_operation pb_function_named(const char *name);
bool pb_is_function(pb_operation operation);
bool pb_is_comparison(pb_operation operation);

/* Of one or two operands; with one, b is a. NaN spreads, through comparisons too. */
double pb_apply(pb_operation operation, double a, double b);

typedef struct {
    double lo, hi;
} pb_range;

/* Encloses the result for all operands within their ranges, rounding outwards. */
pb_range pb_enclose(pb_operation operation, pb_range a, pb_range b);
pb_range pb_hull(pb_range a, pb_range b);

#endif
