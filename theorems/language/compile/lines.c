/* Hypotheses and lines. */
#include <string.h>

#include "theorems/language/compile/compiler.h"

static size_t terms_of(const pb_syntax *formula)
{
    size_t terms = 1 + (formula->kind != PB_AN_OPERATION ? formula->children : 0);
    for (size_t k = 0; k < formula->children; k++)
        terms += terms_of(formula->child[k]);
    return terms;
}

/* The engine reads the formula again from its text. Its limit is tried here, where a fault has a
 * place, with room left for a conjecture. */
static const char *spelled(pb_compiler *c, const pb_syntax *formula)
{
    if (terms_of(formula) > PB_MAX_NODES - 32)
        pb_fault_in(c, formula,
                    "the side is longer than the limit of %d terms; give a part of it a name",
                    PB_MAX_NODES - 32);
    return pb_spell(c->r, formula);
}

void pb_compile_assume(pb_compiler *c, const pb_syntax *s)
{
    pb_side *side = pb_keep(c->r, 1, sizeof *side);
    const char *name = s->name ? s->name : pb_spell(c->r, s->child[0]);
    if (c->hypotheses == PB_MAX_HYPOTHESES)
        pb_fault_in(c, s,
                    "the claim has more hypotheses than the limit of %d; join some with `and`",
                    PB_MAX_HYPOTHESES);
    for (size_t k = 0; k < c->hypotheses; k++)
        if (strcmp(c->text->claim.hypotheses[k].name, name) == 0)
            pb_fault_in(c, s, "another hypothesis is named '%s'", name);
    if (pb_has_summary(c, s->child[0]))
        pb_fault_in(c, s->child[0], "a hypothesis is about the case, and cannot hold a mean");
    const char *formula = spelled(c, pb_formula_for(c, side, s->child[0]));
    c->text->claim.hypotheses[c->hypotheses] = (pb_hypothesis){name, formula};
    pb_observe(c, s, PB_SEE_HYPOTHESIS, c->hypotheses++, side, pb_number_of(c, s->child[0]).at);
}

/* ---- tails ---- */

typedef struct {
    const pb_syntax *side[2];
} comparison;

static const pb_syntax *operation(pb_compiler *c, pb_operation which, const pb_syntax *a,
                                  const pb_syntax *b)
{
    pb_syntax *node = pb_add_child(c->r, pb_new_syntax(c->r, PB_AN_OPERATION, a->place), a);
    node->operation = which;
    return b ? pb_add_child(c->r, node, b) : node;
}

/* X >= B with probability P says that the P-quantile of -X is at most -B. */
static const pb_syntax *quantile_of(pb_compiler *c, const pb_syntax *x, pb_value X, bool from_above,
                                    const pb_syntax *P)
{
    if (from_above)
        return pb_quantile_for(c, x, X, P);
    const pb_syntax *negated = operation(c, PB_NEGATE, x, NULL);
    return operation(c, PB_NEGATE,
                     pb_quantile_for(c, negated, pb_operate(c, x, PB_NEGATE, X, X), P), NULL);
}

/* The random side becomes its quantile. In X - E(X) only X is random, and where both sides are,
 * their difference is. */
static comparison tail_of(pb_compiler *c, pb_side *side, const pb_syntax *e, const pb_syntax *P)
{
    const bool at_most = e->operation <= PB_AT_MOST;
    const pb_syntax *x[2], *less[2] = {0};
    pb_value value[2] = {0};
    if (e->operation == PB_EQUAL)
        pb_fault_in(c, e, "a tail is written with <= or >=");
    for (size_t k = 0; k < 2; k++) {
        x[k] = e->child[k];
        if (x[k]->kind == PB_AN_OPERATION && x[k]->operation == PB_SUBTRACT &&
            pb_has_summary(c, x[k]->child[1]) && !pb_has_summary(c, x[k]->child[0])) {
            less[k] = x[k]->child[1];
            x[k] = x[k]->child[0];
        }
        value[k] = pb_has_summary(c, x[k]) ? value[k] : pb_number_of(c, x[k]);
    }
    pb_find_randomness(c);
    const bool left = c->program->facts[value[0].at].random,
               right = c->program->facts[value[1].at].random;
    const size_t k = !left && (right || !value[0].at);
    if (!value[k].at || (left && right && (less[0] || less[1])))
        pb_fault_in(
            c, e,
            "in a tail one side is random and has no mean in it, and the other is not random");
    side->summary = true;
    if (left && right)
        return (comparison){
            {quantile_of(c, operation(c, PB_SUBTRACT, x[0], x[1]),
                         pb_operate(c, e, PB_SUBTRACT, value[0], value[1]), at_most, P),
             pb_new_syntax(c->r, PB_A_NUMBER, e->place)}};
    comparison tail;
    tail.side[1 - k] = pb_formula_for(c, side, e->child[1 - k]);
    tail.side[k] = quantile_of(c, x[k], value[k], at_most == (k == 0), P);
    if (less[k])
        tail.side[k] = operation(c, PB_SUBTRACT, tail.side[k], pb_formula_for(c, side, less[k]));
    return tail;
}

/* ---- lines ---- */

/* A line in a def is one line, wherever the def is called. */
static size_t line_for(pb_compiler *c, const pb_syntax *e, const char *name)
{
    for (size_t k = 0; k < c->lines; k++) {
        const char *other = c->text->claim.lines[k].name;
        if (c->check[k] == e)
            return k;
        if (name && other && strcmp(name, other) == 0)
            pb_fault_in(c, e, "another line is named '%s'", name);
    }
    if (c->lines == PB_MAX_LINES)
        pb_fault_in(c, e, "the claim has more lines than the limit of %d", PB_MAX_LINES);
    c->check[c->lines] = e;
    c->text->claim.lines[c->lines].name = name;
    return c->lines++;
}

typedef struct {
    const pb_syntax *statement, *const *remarks;
    size_t count;
} check;

static void compile_comparison(pb_compiler *c, const check *ch, const pb_syntax *e,
                               const char *name)
{
    const pb_syntax *s = ch->statement;
    if (e->kind != PB_AN_OPERATION || e->operation < PB_LESS || e->operation > PB_EQUAL)
        pb_fault_in(c, e, "a line compares two numbers: A <= B, A >= B or A == B");
    if (s->kind == PB_AN_EXISTS && e->operation == PB_EQUAL)
        pb_fault_in(c, e, "`exists` takes A >= B or A <= B");
    pb_side *side = pb_keep(c->r, 1, sizeof *side);
    comparison sides = {0};
    if (s->children > 1)
        sides = tail_of(c, side, e, s->child[1]);
    else
        for (size_t k = 0; k < 2; k++)
            sides.side[k] = pb_formula_for(c, side, e->child[k]);
    if (side->summary && (c->frame != c->top || c->frame->loop))
        pb_fault_in(c, e, "a line about means stands outside any loop or def");
    const size_t k = line_for(c, e, name);
    pb_line *line = &c->text->claim.lines[k];
    *line = (pb_line){name, spelled(c, sides.side[0]), spelled(c, sides.side[1]),
                      .identity = e->operation == PB_EQUAL};
    for (const pb_syntax *const *remark = ch->remarks; remark < ch->remarks + ch->count; remark++)
        *(*(*remark)->name == 't' ? &line->trivial : &line->degenerate) =
            spelled(c, pb_formula_for(c, side, (*remark)->child[0]));
    c->text->form[k] = (pb_line_form){e->operation == PB_GREATER || e->operation == PB_AT_LEAST,
                                      s->kind == PB_AN_EXISTS,
                                      e->operation == PB_LESS || e->operation == PB_GREATER};
    pb_observe(c, s, side->summary ? PB_SEE_SUMMARY : PB_SEE_PATH, k, side, 0);
}

/* a <= b <= c is two lines. */
void pb_compile_line(pb_compiler *c, const pb_syntax *statement, const pb_syntax *const *remarks,
                     size_t count)
{
    const check ch = {statement, remarks, count};
    const pb_syntax *e = statement->child[0];
    if (!c->text)
        pb_fault_in(c, statement, "a surrogate has no lines");
    if (e->kind != PB_A_CHAIN || statement->children > 1 || statement->kind == PB_AN_EXISTS) {
        compile_comparison(c, &ch, e, statement->name);
        return;
    }
    const size_t draws = c->draws;
    for (size_t k = 0; k < e->children; k++)
        compile_comparison(c, &ch, e->child[k],
                           statement->name ? pb_keep_text(c->r, "%s.%zu", statement->name, k + 1)
                                           : NULL);
    if (c->draws > draws && !pb_has_summary(c, e))
        pb_fault_in(c, e, "a chain would draw its middle twice; give that a name first");
}

/* One line without a name is "bound", and several are counted from 1. */
void pb_name_lines(pb_compiler *c, const pb_syntax *claim)
{
    if (c->lines == 0)
        pb_fault_in(c, claim, "the claim has no line; add `check A <= B`");
    for (size_t k = 0; k < c->lines && c->lines > 1; k++)
        if (!c->text->claim.lines[k].name)
            c->text->claim.lines[k].name = pb_keep_text(c->r, "%zu", k + 1);
}
