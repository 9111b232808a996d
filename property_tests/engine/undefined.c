/* A formula that is NaN or infinite: which part of it, and at which quantities. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "property_tests/engine/evaluation.h"

/* Follows NaN, or else infinity, down to the node that made it. */
static size_t origin_of(const pb_formula *formula, const double *value, size_t k)
{
    const pb_node *node = &formula->node[k];
    if (node->operation <= PB_PI)
        return k;
    if (node->operation == PB_CHOOSE)
        return origin_of(formula, value,
                         isnan(value[node->condition]) ? node->condition
                         : value[node->condition] != 0 ? node->left
                                                       : node->right);
    const size_t operand[] = {node->left, node->right};
    for (size_t side = 0; side < 2; side++)
        if (isnan(value[k]) ? isnan(value[operand[side]]) : isinf(value[operand[side]]))
            return origin_of(formula, value, operand[side]);
    return k;
}

static uint64_t symbols_under(const pb_formula *formula, size_t k)
{
    const pb_node *node = &formula->node[k];
    if (node->operation <= PB_PI)
        return node->operation == PB_SYMBOL ? UINT64_C(1) << node->symbol : 0;
    return symbols_under(formula, node->left) |
           (node->right != node->left ? symbols_under(formula, node->right) : 0);
}

/* Whether rounding or sampling could have taken an argument out of the function's domain. */
static bool is_near_domain(const pb_evaluation *state, const pb_formula *formula, size_t k)
{
    pb_range range[PB_MAX_NODES];
    pb_formula_ranges(range, formula, state->range[PB_SURE]);
    const pb_range argument = range[formula->node[k].left];
    return argument.lo < argument.hi && argument.hi >= 0;
}

static void describe(pb_evaluation *state, const pb_node *node, double value, const char *what,
                     uint64_t symbols)
{
    const pb_place place = node->syntax->place;
    const pb_scope *scope = &state->question->scope;
    pb_error text;
    pb_fail(&text, PB_FAILED, "in %s, %.*s is %s%s", what,
            (int)fmin((double)(place.end - place.start), 100), place.text->bytes + place.start,
            isnan(value) ? "NaN" : "infinite", symbols ? " at:" : "");
    for (size_t k = 0; k < scope->count; k++) {
        char setting[100];
        snprintf(setting, sizeof setting, "%.60s = %.9g", scope->name[k], state->value[k]);
        if (symbols >> k & 1U)
            pb_error_list(&text, setting);
    }
    snprintf(state->outcome->reason, sizeof state->outcome->reason, "%.*s",
             (int)sizeof state->outcome->reason - 1, text.message);
}

pb_verdict pb_explain_undefined(pb_evaluation *state, const pb_formula *formula, const char *what)
{
    double value[PB_MAX_NODES];
    pb_formula_values(value, formula, state->value);
    const size_t k = origin_of(formula, value, formula->count - 1);
    const pb_node *node = &formula->node[k];
    const bool symbol = node->operation == PB_SYMBOL;
    if (state->outcome->verdict != PB_ERROR)
        describe(state, node, value[k], what, symbol ? 0 : symbols_under(formula, k));
    const bool error = isnan(value[k]) &&
                       (symbol ? !(state->known >> node->symbol & 1U) || !fetestexcept(FE_OVERFLOW)
                               : isfinite(value[node->left]) && isfinite(value[node->right]) &&
                                     !is_near_domain(state, formula, k));
    state->outcome->overflow = !error;
    return error ? PB_ERROR : PB_INCONCLUSIVE;
}
