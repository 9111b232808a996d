/* Operators, on numbers, vectors and lists. */
#include <string.h>

#include "theorems/language/compile/compiler.h"

static bool is_number(const pb_compiler *c, pb_value value)
{
    return value.largest || pb_has_type(c, value, pb_a_number);
}

static bool is_list(const pb_compiler *c, pb_value value)
{
    return !value.largest && pb_type_of(c, value).lists > 0;
}

/* a + sign b. Where b is s v or s grad(...) the two are one instruction, so that a step of SGD
 * costs only the nonzeros of its rows, and rounds as the core's does. */
static pb_value combine(pb_compiler *c, const pb_syntax *at, pb_value a, double sign, pb_value b)
{
    pb_instruction *made = pb_last_made(c, b);
    pb_register factor = 0;
    if (made && made->code == PB_DO_SCALE) {
        factor = made->in[0];
        b = (pb_value){made->in[1], .temporary = made->target};
        c->code.count--;
        made = pb_last_made(c, b);
    }
    factor = factor ? factor : pb_constant(c, 1).at;
    if (!made || made->code != PB_DO_GRADIENT || made->in[3])
        return pb_compute(
            c, at, pb_a_vector,
            (pb_instruction){PB_DO_COMBINE, .in = {a.at, factor, b.at}, .sign = sign});
    made->in[3] = a.at;
    made->in[4] = factor;
    made->sign = sign;
    return b;
}

static pb_value scale(pb_compiler *c, const pb_syntax *at, pb_value factor, pb_value v)
{
    return pb_compute(c, at, pb_a_vector,
                      (pb_instruction){PB_DO_SCALE,
                                       .in = {pb_as(c, at, factor, pb_a_number).at, v.at},
                                       .target = v.temporary});
}

static _Noreturn void reject_operands(pb_compiler *c, const pb_syntax *at, pb_operation operation,
                                      pb_value a, pb_value b)
{
    const bool left = pb_has_type(c, a, pb_a_vector), right = pb_has_type(c, b, pb_a_vector);
    pb_fault_in(c, at, "'%s' does not apply to %s and %s%s", pb_operation_name(operation),
                pb_describe(c, a), pb_describe(c, b),
                left && right && operation == PB_MULTIPLY  ? "; write dot(u, v)"
                : right && operation <= PB_SUBTRACT        ? "; a sum of vectors starts as zeros()"
                : (left || right) && operation >= PB_POWER ? "; take its norm()"
                                                           : "");
}

static pb_value on_vectors(pb_compiler *c, const pb_syntax *at, pb_operation operation, pb_value a,
                           pb_value b)
{
    const bool left = pb_has_type(c, a, pb_a_vector) ||
                      (is_list(c, a) && pb_has_type(c, a, pb_a_list_of_numbers)),
               right = pb_has_type(c, b, pb_a_vector) ||
                       (is_list(c, b) && pb_has_type(c, b, pb_a_list_of_numbers));
    if (left && right && (operation == PB_ADD || operation == PB_SUBTRACT))
        return combine(c, at, a, operation == PB_ADD ? 1 : -1, b);
    if (operation == PB_MULTIPLY && (is_number(c, a) || is_number(c, b)))
        return left ? scale(c, at, b, a) : scale(c, at, a, b);
    if (operation == PB_DIVIDE && is_number(c, b))
        return pb_compute(
            c, at, pb_a_vector,
            (pb_instruction){PB_DO_OVER, .in = {a.at, pb_as(c, at, b, pb_a_number).at}});
    reject_operands(c, at, operation, a, b);
}

/* As in Python, + joins two lists and * repeats one. */
pb_value pb_arithmetic(pb_compiler *c, const pb_syntax *at, pb_operation operation, pb_value a,
                       pb_value b)
{
    a = pb_single(c, at, a);
    b = pb_single(c, at, b);
    if (is_number(c, a) && is_number(c, b))
        return pb_operate(c, at, operation, pb_as(c, at, a, pb_a_number),
                          pb_as(c, at, b, pb_a_number));
    if (pb_has_type(c, a, pb_a_vector) || pb_has_type(c, b, pb_a_vector))
        return on_vectors(c, at, operation, a, b);
    if ((operation == PB_EQUAL || operation == PB_UNEQUAL) && pb_has_type(c, a, pb_an_example) &&
        pb_has_type(c, b, pb_an_example))
        return pb_operate(c, at, operation, a, b);
    if (operation == PB_MULTIPLY &&
        (is_list(c, a) ? is_number(c, b) : is_list(c, b) && is_number(c, a)))
        return is_list(c, a) ? pb_repeat(c, at, a, b) : pb_repeat(c, at, b, a);
    if (operation != PB_ADD || !is_list(c, a) || !is_list(c, b))
        reject_operands(c, at, operation, a, b);
    const pb_value joined = pb_copy_of(c, at, a);
    pb_extend(c, at, joined.at, b);
    return joined;
}

/* ---- what is evaluated only if it is needed ---- */

void pb_store_result(pb_compiler *c, const pb_syntax *at, pb_value *result, pb_value value)
{
    if (!result->at && !result->part) {
        pb_value *part = pb_keep(c->r, value.parts + 1, sizeof *part);
        for (size_t k = 0; k == 0 || k < value.parts; k++)
            part[k].at = pb_new_register(c, (pb_value_type){0});
        *result = value.parts ? pb_tuple_of(c, part, value.parts) : *part;
    }
    if (result->parts && result->parts != value.parts)
        pb_fault_in(c, at, "the result is %zu values elsewhere, and cannot be %s here",
                    result->parts, pb_describe(c, value));
    for (size_t k = 0; k == 0 || k < result->parts; k++)
        pb_store(c, at, result->parts ? result->part[k].at : result->at,
                 pb_single(c, at, result->parts ? value.part[k] : value), "the result");
}

static pb_value choice(pb_compiler *c, const pb_syntax *e)
{
    const pb_register guard = c->guard;
    pb_value result = {0};
    pb_jumps done = {0};
    const size_t otherwise = pb_open_branch(c, e, pb_number_of(c, e->child[2]));
    pb_store_result(c, e->child[0], &result, pb_value_of(c, e->child[0]));
    pb_jump(c, e, &done, 0);
    pb_land(c, otherwise);
    pb_store_result(c, e->child[1], &result, pb_value_of(c, e->child[1]));
    pb_land_all(c, &done);
    c->guard = guard;
    return result;
}

/* Of `and`, `or` and a chain, each operand is looked at only while the answer is open. */
static pb_value connective(pb_compiler *c, const pb_syntax *e)
{
    const pb_register guard = c->guard, result = pb_new_register(c, pb_a_number);
    const bool chain = e->kind == PB_A_CHAIN, any = !chain && e->operation == PB_OR;
    size_t *jump = pb_keep(c->r, e->children, sizeof *jump);
    pb_value left = chain ? pb_number_of(c, e->child[0]->child[0]) : pb_constant(c, 0);
    for (size_t k = 0; k < e->children; k++) {
        const pb_value right = pb_number_of(c, chain ? e->child[k]->child[1] : e->child[k]);
        pb_store(c, e, result,
                 pb_operate(c, e, chain ? e->child[k]->operation : PB_UNEQUAL, left, right), "");
        left = chain ? right : left;
        const pb_value so_far = {.at = result};
        if (k + 1 < e->children)
            jump[k] = pb_open_branch(c, e, any ? pb_operate(c, e, PB_NOT, so_far, so_far) : so_far);
    }
    for (size_t k = 0; k + 1 < e->children; k++)
        pb_land(c, jump[k]);
    c->guard = guard;
    return (pb_value){.at = result};
}

/* A choice is held as the position of its word. */
static pb_value word_compared(pb_compiler *c, const pb_syntax *e, pb_value choice)
{
    size_t k = 0;
    while (choice.key->words[k] && strcmp(choice.key->words[k], e->child[1]->name) != 0)
        k++;
    if (!choice.key->words[k])
        pb_fault_in(c, e->child[1], "this is not one of the choices of '%s'", choice.key->name);
    return pb_operate(c, e, e->operation, choice, pb_constant(c, (double)k));
}

pb_value pb_operation_of(pb_compiler *c, const pb_syntax *e)
{
    const pb_operation operation = e->operation;
    if (e->kind == PB_A_CHAIN || operation == PB_AND || operation == PB_OR)
        return connective(c, e);
    if (operation == PB_CHOOSE)
        return choice(c, e);
    pb_value a = pb_single(c, e, pb_value_of(c, e->child[0]));
    if (operation == PB_NEGATE && pb_has_type(c, a, pb_a_vector))
        return scale(c, e, pb_constant(c, -1), a);
    if (e->children == 1) {
        a = pb_as(c, e->child[0], a, pb_a_number);
        return pb_operate(c, e, operation, a, a);
    }
    if (a.key && e->child[1]->kind == PB_A_STRING &&
        (operation == PB_EQUAL || operation == PB_UNEQUAL))
        return word_compared(c, e, a);
    return pb_arithmetic(c, e, operation, a, pb_value_of(c, e->child[1]));
}
