#include "theorems/language/run/ball_arithmetic.h"

#include <math.h>

static int compare_with(const arb_t a, slong whole, slong bits)
{
    arb_t b;
    arb_init(b);
    arb_set_si(b, whole);
    const int order = pb_ball_compare(a, b, bits);
    arb_clear(b);
    return order;
}

/* A truth is the same operation on the orders. */
static void decide(arb_t z, pb_operation operation, const arb_t a, const arb_t b, slong bits)
{
    const bool between = pb_is_comparison(operation);
    const int first = between ? pb_ball_compare(a, b, bits) : compare_with(a, 0, bits),
              second = between ? 0 : compare_with(b, 0, bits);
    if (first == PB_UNORDERED || second == PB_UNORDERED)
        arb_indeterminate(z);
    else
        arb_set_d(z, pb_apply(operation, first, second));
}

static void whole_part(arb_t z, pb_operation operation, const arb_t a, slong bits)
{
    const double nearest = round(arf_get_d(arb_midref(a), ARF_RND_NEAR));
    const int order = fabs(nearest) < 1e15 ? compare_with(a, (slong)nearest, bits) : PB_UNORDERED;
    if (order != PB_UNORDERED)
        arb_set_d(z, pb_apply(operation, nearest + order / 4., 0));
    else
        arb_add_error_2exp_si((arb_set(z, a), z), 0);
}

static void divide_whole(arb_t z, pb_operation operation, const arb_t a, const arb_t b, slong bits)
{
    arb_t quotient;
    arb_init(quotient);
    arb_div(quotient, a, b, bits);
    whole_part(quotient, PB_FLOOR, quotient, bits);
    if (operation == PB_MODULO) {
        arb_mul(quotient, quotient, b, bits);
        arb_sub(quotient, a, quotient, bits);
    }
    arb_swap(z, quotient);
    arb_clear(quotient);
}

/* A base that is 0 but for the precision has a root. */
static void power(arb_t z, const arb_t a, const arb_t b, slong bits)
{
    if (!arb_is_int(b) && arb_is_positive(b) && compare_with(a, 0, bits) == 0)
        arb_zero(z);
    else
        arb_pow(z, a, b, bits);
}

static void root(arb_t z, const arb_t a, slong bits)
{
    (arb_contains_zero(a) && arb_is_finite(a) ? arb_sqrtpos : arb_sqrt)(z, a, bits);
}

static void (*const unary[PB_CHOOSE])(arb_t, const arb_t, slong) = {
    [PB_NEGATE] = arb_neg_round, [PB_SQRT] = root,   [PB_EXP] = arb_exp,
    [PB_EXPM1] = arb_expm1,      [PB_LN] = arb_log,  [PB_LOG1P] = arb_log1p,
    [PB_SIN] = arb_sin,          [PB_COS] = arb_cos, [PB_TANH] = arb_tanh};

static void (*const binary[PB_CHOOSE])(arb_t, const arb_t, const arb_t, slong) = {
    [PB_ADD] = arb_add, [PB_SUBTRACT] = arb_sub, [PB_MULTIPLY] = arb_mul, [PB_DIVIDE] = arb_div,
    [PB_POWER] = power, [PB_MIN] = arb_min,      [PB_MAX] = arb_max};

static double middle_of(const arb_t x)
{
    return arf_get_d(arb_midref(x), ARF_RND_NEAR);
}

/* Constants such as G may be infinite, and are then as in doubles. */
static bool on_infinity(arb_t z, pb_operation operation, const arb_t a, const arb_t b)
{
    const bool left = arf_is_inf(arb_midref(a)), right = arf_is_inf(arb_midref(b));
    if (!left && !right && !(operation == PB_DIVIDE && arb_is_zero(b)))
        return false;
    const double y = pb_apply(operation, middle_of(a), middle_of(b));
    if ((operation == PB_MIN || operation == PB_MAX) && isfinite(y))
        arb_set(z, left ? b : a);
    else
        arb_set_d(z, y);
    return true;
}

void pb_ball_apply(arb_t z, pb_operation operation, const arb_t a, const arb_t b, slong bits)
{
    if (operation <= PB_PI)
        (operation == PB_E ? arb_const_e : arb_const_pi)(z, bits);
    else if (on_infinity(z, operation, a, b))
        return;
    else if (unary[operation])
        unary[operation](z, a, bits);
    else if (binary[operation])
        binary[operation](z, a, b, bits);
    else if (operation == PB_LOG2 || operation == PB_LOG10)
        arb_log_base_ui(z, a, operation == PB_LOG2 ? 2 : 10, bits);
    else if (operation == PB_ABS)
        arb_abs(z, a);
    else if (operation == PB_FLOOR || operation == PB_CEIL || operation == PB_TRUNCATE)
        whole_part(z, operation, a, bits);
    else if (operation == PB_FLOOR_DIVIDE || operation == PB_MODULO)
        divide_whole(z, operation, a, b, bits);
    else
        decide(z, operation, a, b, bits);
}

void pb_ball_formula(arb_t result, const pb_formula *formula, arb_srcptr symbols, slong bits)
{
    arb_ptr value = _arb_vec_init((slong)formula->count);
    for (size_t k = 0; k < formula->count; k++) {
        const pb_node *node = &formula->node[k];
        const int truth =
            node->operation == PB_CHOOSE ? compare_with(value + node->condition, 0, bits) : 0;
        if (node->operation == PB_NUMBER)
            pb_ball_of(value + k, node->number, bits);
        else if (node->operation == PB_SYMBOL)
            arb_set(value + k, symbols + node->symbol);
        else if (node->operation != PB_CHOOSE)
            pb_ball_apply(value + k, node->operation, value + node->left, value + node->right,
                          bits);
        else if (truth != PB_UNORDERED)
            arb_set(value + k, value + (truth ? node->left : node->right));
        else
            arb_indeterminate(value + k);
    }
    arb_set(result, value + formula->count - 1);
    _arb_vec_clear(value, (slong)formula->count);
}
