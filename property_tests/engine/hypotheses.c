/* The conditions that a case must meet. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "property_tests/engine/evaluation.h"

/* An unknown truth is never a pass, nor a reason to skip a line. */
bool pb_is_true(pb_evaluation *state, const pb_formula *formula, const char *what)
{
    const double truth = pb_formula_value(formula, state->value);
    if (isnan(truth)) {
        state->outcome->verdict = pb_explain_undefined(state, formula, what);
        pb_end_case(state);
    }
    return truth != 0;
}

/* Of a conjunction, the first comparison that fails or else the one nearest to failing. */
static double balance_of(const pb_formula *formula, const double *value, size_t k)
{
    const pb_node *node = &formula->node[k];
    if (node->operation == PB_AND) {
        const double left = balance_of(formula, value, node->left),
                     right = balance_of(formula, value, node->right);
        return value[node->left] == 0 || (value[k] != 0 && fabs(left) < fabs(right)) ? left : right;
    }
    if (!pb_is_comparison(node->operation))
        return NAN;
    const double a = value[node->left], b = value[node->right];
    const double balance = a * b > 0 ? log(a / b) : a - b;
    return isfinite(balance) ? balance : NAN;
}

/* No drawn case would meet eta*L == 1 to the last bit. */
static bool is_equal_but_for_rounding(const pb_evaluation *state, const pb_formula *formula)
{
    return formula->node[formula->count - 1].operation == PB_EQUAL &&
           pb_formula_range(formula, state->range[PB_ROUNDED]).hi != 0;
}

static bool is_users(const pb_question *q, size_t k)
{
    return k >= PB_MAX_HYPOTHESES || q->condition[k].name != q->claim->hypotheses[k].name;
}

static void check_condition(pb_evaluation *state, size_t k)
{
    const pb_condition *condition = &state->question->condition[k];
    const pb_formula *formula = condition->formula;
    double value[PB_MAX_NODES];
    state->met |= UINT64_C(1) << k;
    if (!formula)
        return;
    pb_formula_values(value, formula, state->value);
    state->outcome->balance[k] = balance_of(formula, value, formula->count - 1);
    state->at_an_edge = state->at_an_edge ||
                        (is_users(state->question, k) && fabs(state->outcome->balance[k]) < 1e-12);
    if (pb_is_true(state, formula, "a hypothesis") || is_equal_but_for_rounding(state, formula))
        return;
    char reason[sizeof state->outcome->reason];
    snprintf(reason, sizeof reason, "the hypothesis '%s' fails: %s", condition->name,
             condition->text);
    state->outcome->unmet = k;
    pb_inapplicable(&state->lab, reason);
}

/* A claim in text checks each of its own where it stands. */
static void check_conditions(pb_evaluation *state, bool all, bool is_last)
{
    const pb_question *q = state->question;
    bool waiting = !is_last;
    for (size_t k = 0; k < q->conditions; k++) {
        if (state->met >> k & 1U || (q->text && !is_users(q, k)))
            continue;
        if (all || !is_users(q, k) || (q->condition[k].formula->uses & ~state->known) == 0)
            check_condition(state, k);
        else
            waiting = true;
    }
    if (state->budget->hypotheses_only && !waiting) {
        state->outcome->verdict = PB_HOLDS;
        memcpy(state->outcome->line->values, state->value, sizeof state->value);
        pb_end_case(state);
    }
}

void pb_check_conditions(pb_evaluation *state)
{
    check_conditions(state, true, true);
}

void pb_serve_admit(pb_lab *lab)
{
    check_conditions(pb_evaluation_of(lab), false, true);
}

void pb_serve_admit_so_far(pb_lab *lab, bool is_last)
{
    if (!pb_evaluation_of(lab)->judged)
        check_conditions(pb_evaluation_of(lab), false, is_last);
}

void pb_serve_assume(pb_lab *lab, size_t hypothesis)
{
    if (!is_users(pb_evaluation_of(lab)->question, hypothesis))
        check_condition(pb_evaluation_of(lab), hypothesis);
}

bool pb_is_admitted(const pb_evaluation *state, const double *value)
{
    const pb_question *q = state->question;
    for (size_t k = q->conditions; k-- > 0 && is_users(q, k);)
        if (!(state->met >> k & 1U) &&
            !(fabs(pb_formula_value(q->condition[k].formula, value)) > 0))
            return false;
    return true;
}

/* The ranges on sizes that no formula can name. */
void pb_check_sizes(pb_evaluation *state)
{
    const pb_question *q = state->question;
    for (const pb_named_range *r = q->ranges.range; r < q->ranges.range + q->ranges.count; r++) {
        if (pb_scope_find(&q->scope, r->name) < q->scope.count)
            continue;
        const pb_sizes sizes = pb_sizes_of(state->lab.c, state->lab.fields);
        const double size = sizes.value[pb_size_named(&sizes, r->name)];
        if (size < r->lo || size > r->hi)
            pb_inapplicable(&state->lab, "its sizes lie outside the --range");
    }
}
