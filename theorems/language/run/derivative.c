/* A surrogate in dual numbers: x + h x' for an infinitely small h > 0. A tie is broken as it is at
 * u + h, so at a kink every part takes the same side. */
#include <math.h>

#include "theorems/language/run/surrogate.h"

enum {
    MOST_OPERATIONS = 2000
};

/* What does not move has no derivative, even where the function has an infinite one. */
static double times(double derivative, double slope)
{
    return slope == 0 || derivative == 0 ? 0 : derivative * slope;
}

static double derivative_of(pb_operation operation, double x, double y)
{
    /* clang-format off */
    switch (operation) {
    case PB_NEGATE: return -1;
    case PB_SQRT:   return 1 / (2 * y);
    case PB_EXP:    return y;
    case PB_EXPM1:  return exp(x);
    case PB_LN:     return 1 / x;
    case PB_LOG1P:  return 1 / (1 + x);
    case PB_LOG2:   return 1 / (x * M_LN2);
    case PB_LOG10:  return 1 / (x * M_LN10);
    case PB_SIN:    return cos(x);
    case PB_COS:    return -sin(x);
    case PB_TANH:   return 1 / (cosh(x) * cosh(x));
    default:        return 0;
    }
    /* clang-format on */
}

static pb_dual operate(pb_operation operation, pb_dual a, pb_dual b)
{
    if (operation <= PB_PI)
        return (pb_dual){operation == PB_E ? M_E : M_PI, 0};
    const bool tie = a.value == b.value, below = tie ? a.slope < b.slope : a.value < b.value;
    const double y = pb_apply(operation, a.value, b.value), side = a.value != 0 ? a.value : a.slope;
    if (pb_is_comparison(operation) && tie && operation < PB_EQUAL)
        return (pb_dual){pb_apply(operation, a.slope, b.slope), 0};
    /* clang-format off */
    switch (operation) {
    case PB_ADD:      return (pb_dual){y, a.slope + b.slope};
    case PB_SUBTRACT: return (pb_dual){y, a.slope - b.slope};
    case PB_MULTIPLY: return (pb_dual){y, times(b.value, a.slope) + times(a.value, b.slope)};
    case PB_DIVIDE:   return (pb_dual){y, isinf(b.value) ? 0 : (a.slope - times(y, b.slope)) / b.value};
    case PB_MODULO:   return (pb_dual){y, a.slope - times(floor(a.value / b.value), b.slope)};
    case PB_POWER:    return (pb_dual){y, times(b.value * pb_apply(PB_POWER, a.value, b.value - 1), a.slope) +
                                          (b.slope == 0 ? 0 : times(y, b.slope * log(a.value)))};
    case PB_MIN:      return (pb_dual){y, below ? a.slope : b.slope};
    case PB_MAX:      return (pb_dual){y, below ? b.slope : a.slope};
    case PB_ABS:      return (pb_dual){y, side < 0 ? -a.slope : a.slope};
    case PB_SIGNUM:   return (pb_dual){pb_apply(PB_SIGNUM, side, side), 0};
    default:          return (pb_dual){y, times(derivative_of(operation, a.value, y), a.slope)};
    }
    /* clang-format on */
}

pb_dual pb_surrogate_at_margin(const pb_program *program, double u)
{
    pb_dual x[PB_MAX_SURROGATE_REGISTERS];
    const pb_code *code = &program->setup;
    for (size_t r = 0; r < program->registers; r++)
        x[r] = (pb_dual){program->facts[r].number, 0};
    x[program->key[0]] = (pb_dual){u, 1};
    for (size_t next = 0, done = 0; next < code->count; done++) {
        const pb_instruction *at = &code->at[next++];
        const pb_dual a = x[at->in[0]], b = x[at->in[1]];
        const double step = x[at->in[2]].value,
                     counter = at->code == PB_DO_NEXT ? a.value + step : a.value;
        const bool in_range = (b.value - counter) * step > 0;
        if (done == MOST_OPERATIONS || (at->code == PB_DO_REQUIRE && a.value == 0) ||
            (at->code == PB_DO_UNLESS && isnan(a.value)))
            return (pb_dual){NAN, NAN};
        if (at->code == PB_DO_OPERATE || at->code == PB_DO_MEAN)
            x[at->to] = operate(at->code == PB_DO_MEAN ? PB_DIVIDE : at->operation, a, b);
        else if (at->code == PB_DO_MOVE)
            x[at->to] = a;
        else if (at->code == PB_DO_UNSET || at->code == PB_DO_CLEAR)
            x[at->to] = (pb_dual){at->code == PB_DO_UNSET ? NAN : 0, 0};
        else if ((at->code == PB_DO_ENTER || at->code == PB_DO_NEXT) && in_range)
            x[at->to] = (pb_dual){counter, 0};
        if (at->code == PB_DO_JUMP || (at->code == PB_DO_UNLESS && a.value == 0) ||
            (at->code == PB_DO_ENTER && !in_range) || (at->code == PB_DO_NEXT && in_range))
            next = at->target;
    }
    return x[program->result];
}
