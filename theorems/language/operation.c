/* The operations' names, and their values in doubles. */
#include "theorems/language/operation.h"

#include <math.h>
#include <string.h>

static double signum(double x)
{
    return (x > 0) - (x < 0);
}

/* clang-format off */
static const struct {
    const char *name;
    double (*function)(double);
} operations[PB_CHOOSE + 1] = {
    [PB_E] = {"e"}, [PB_PI] = {"pi"}, [PB_NEGATE] = {"-"}, [PB_NOT] = {"not"},
    [PB_SQRT] = {"sqrt", sqrt}, [PB_EXP] = {"exp", exp}, [PB_EXPM1] = {"expm1", expm1},
    [PB_LN] = {"ln", log}, [PB_LOG1P] = {"log1p", log1p}, [PB_LOG2] = {"log2", log2},
    [PB_LOG10] = {"log10", log10}, [PB_ABS] = {"abs", fabs}, [PB_SIGNUM] = {"sign", signum},
    [PB_FLOOR] = {"floor", floor}, [PB_CEIL] = {"ceil", ceil}, [PB_TRUNCATE] = {"int", trunc},
    [PB_SIN] = {"sin", sin}, [PB_COS] = {"cos", cos}, [PB_TANH] = {"tanh", tanh},
    [PB_ADD] = {"+"}, [PB_SUBTRACT] = {"-"}, [PB_MULTIPLY] = {"*"}, [PB_DIVIDE] = {"/"},
    [PB_FLOOR_DIVIDE] = {"//"}, [PB_MODULO] = {"%"}, [PB_POWER] = {"^"},
    [PB_MIN] = {"min"}, [PB_MAX] = {"max"}, [PB_LESS] = {"<"}, [PB_AT_MOST] = {"<="},
    [PB_GREATER] = {">"}, [PB_AT_LEAST] = {">="}, [PB_EQUAL] = {"=="}, [PB_UNEQUAL] = {"!="},
    [PB_AND] = {"and"}, [PB_OR] = {"or"}, [PB_CHOOSE] = {"if"}};
/* clang-format on */

const char *pb_operation_name(pb_operation operation)
{
    return operations[operation].name;
}

bool pb_is_function(pb_operation operation)
{
    return operations[operation].function || operation == PB_MIN || operation == PB_MAX;
}

bool pb_is_comparison(pb_operation operation)
{
    return operation >= PB_LESS && operation <= PB_UNEQUAL;
}

pb_operation pb_function_named(const char *name)
{
    for (pb_operation operation = PB_SQRT; operation <= PB_MAX; operation++)
        if (pb_is_function(operation) && strcmp(operations[operation].name, name) == 0)
            return operation;
    return strcmp(name, "log") == 0 ? PB_LN : PB_NUMBER;
}

/* As in Python, the remainder has the sign of the divisor. */
static double modulo(double a, double b)
{
    const double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

double pb_apply(pb_operation operation, double a, double b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    /* clang-format off */
    switch (operation) {
    case PB_NEGATE:       return -a;
    case PB_NOT:          return a == 0;
    case PB_ADD:          return a + b;
    case PB_SUBTRACT:     return a - b;
    case PB_MULTIPLY:     return a * b;
    case PB_DIVIDE:       return a / b;
    case PB_FLOOR_DIVIDE: return round((a - modulo(a, b)) / b);
    case PB_MODULO:       return modulo(a, b);
    case PB_POWER:        return b == 2 ? a * a : pow(a, b);
    case PB_MIN:          return fmin(a, b);
    case PB_MAX:          return fmax(a, b);
    case PB_LESS:         return a < b;
    case PB_AT_MOST:      return a <= b;
    case PB_GREATER:      return a > b;
    case PB_AT_LEAST:     return a >= b;
    case PB_EQUAL:        return a == b;
    case PB_UNEQUAL:      return a != b;
    case PB_AND:          return a != 0 && b != 0;
    case PB_OR:           return a != 0 || b != 0;
    default:              return operations[operation].function(a);
    }
    /* clang-format on */
}
