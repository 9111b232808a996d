/* A formula in ball arithmetic. A truth that the balls cannot settle is indeterminate. */
#include "property_tests/certify/balls.h"

static void set_truth(arb_t z, bool surely, bool surely_not)
{
    if (surely || surely_not)
        arb_set_si(z, surely);
    else
        arb_indeterminate(z);
}

static void decide(arb_t z, pb_operation operation, const arb_t x, const arb_t y)
{
    if (operation == PB_LESS || operation == PB_AT_LEAST)
        set_truth(z, arb_lt(x, y), arb_ge(x, y));
    else if (operation == PB_GREATER || operation == PB_AT_MOST)
        set_truth(z, arb_gt(x, y), arb_le(x, y));
    else if (operation == PB_EQUAL || operation == PB_UNEQUAL)
        set_truth(z, arb_eq(x, y), arb_ne(x, y));
    else if (operation == PB_AND)
        set_truth(z, arb_is_nonzero(x) && arb_is_nonzero(y), arb_is_zero(x) || arb_is_zero(y));
    else /* PB_OR, and PB_NOT with x for both operands */
        set_truth(z, arb_is_nonzero(x) || arb_is_nonzero(y), arb_is_zero(x) && arb_is_zero(y));
    if (operation == PB_AT_LEAST || operation == PB_AT_MOST || operation == PB_UNEQUAL ||
        operation == PB_NOT) {
        arb_neg(z, z);
        arb_add_si(z, z, 1, PB_BITS);
    }
}

static void (*const unary[PB_CHOOSE + 1])(arb_t, const arb_t, slong) = {
    [PB_NEGATE] = arb_neg_round, [PB_SQRT] = arb_sqrt, [PB_EXP] = arb_exp, [PB_LN] = arb_log,
    [PB_FLOOR] = arb_floor,      [PB_CEIL] = arb_ceil, [PB_SIN] = arb_sin, [PB_COS] = arb_cos};

static void (*const binary[PB_CHOOSE + 1])(arb_t, const arb_t, const arb_t, slong) = {
    [PB_ADD] = arb_add,   [PB_SUBTRACT] = arb_sub, [PB_MULTIPLY] = arb_mul, [PB_DIVIDE] = arb_div,
    [PB_POWER] = arb_pow, [PB_MIN] = arb_min,      [PB_MAX] = arb_max};

static void evaluate(arb_t z, const pb_node *node, arb_srcptr earlier, arb_srcptr symbols)
{
    const pb_operation operation = node->operation;
    const arb_srcptr x = earlier + node->left, y = earlier + node->right;
    if (unary[operation])
        unary[operation](z, x, PB_BITS);
    else if (binary[operation])
        binary[operation](z, x, y, PB_BITS);
    else if (operation == PB_NUMBER)
        arb_set_d(z, node->number);
    else if (operation == PB_SYMBOL)
        arb_set(z, symbols + node->symbol);
    else if (operation == PB_E || operation == PB_PI)
        (operation == PB_E ? arb_const_e : arb_const_pi)(z, PB_BITS);
    else if (operation == PB_LOG2 || operation == PB_LOG10)
        arb_log_base_ui(z, x, operation == PB_LOG2 ? 2 : 10, PB_BITS);
    else if (operation == PB_ABS)
        arb_abs(z, x);
    else if (pb_is_comparison(operation) || operation == PB_AND || operation == PB_OR ||
             operation == PB_NOT)
        decide(z, operation, x, y);
    else
        arb_indeterminate(z);
}

void pb_ball_formula(arb_t result, const pb_formula *formula, arb_srcptr symbols)
{
    arb_ptr value = _arb_vec_init((slong)formula->count);
    for (size_t k = 0; k < formula->count; k++)
        evaluate(value + k, &formula->node[k], value, symbols);
    arb_set(result, value + formula->count - 1);
    _arb_vec_clear(value, (slong)formula->count);
}
