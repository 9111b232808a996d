/* A side of a line is cut in two. Its arithmetic stays a formula, which the engine evaluates with
 * limits, and which a conjecture may replace. The rest are atoms, which the program computes:
 * names, calls such as norm(w), and means. An atom's symbol is its own text. */
#include <math.h>
#include <string.h>

#include "theorems/language/compile/compiler.h"

struct pb_mean {
    const char *text, *name;
    uint64_t meaning; /* a digest of the registers that its names stood for */
    size_t observation;
};

static bool is_summary_call(const pb_compiler *c, const pb_syntax *e)
{
    return e->kind == PB_A_CALL &&
           (strcmp(e->name, "E") == 0 || strcmp(e->name, "quantile") == 0 ||
            strcmp(e->name, "slope") == 0) &&
           !pb_definition_named(c, PB_A_DEF, e->name);
}

bool pb_has_summary(const pb_compiler *c, const pb_syntax *e)
{
    const pb_variable *variable = e->kind == PB_A_NAME ? pb_find_variable(c, e->name) : NULL;
    bool found = (variable && variable->value.summary) || is_summary_call(c, e);
    for (size_t k = 0; k < e->children && !found && (pb_is_arithmetic(e) || e->kind == PB_A_TUPLE);
         k++)
        found = pb_has_summary(c, e->child[k]);
    return found;
}

/* ---- names ---- */

static const pb_syntax *name_at(pb_compiler *c, const pb_syntax *at, const char *name)
{
    pb_syntax *node = pb_new_syntax(c->r, PB_A_NAME, at->place);
    node->name = name;
    return node;
}

static const struct pb_atom_of_side *atom_named(const pb_side *side, const char *name)
{
    for (size_t k = 0; side && k < side->atoms; k++)
        if (strcmp(side->atom[k].name, name) == 0)
            return &side->atom[k];
    return NULL;
}

/* For a second value with the same text. */
static const char *fresh_name(pb_compiler *c, const pb_side *side, const char *text)
{
    for (int k = 2;; k++) {
        const int head = (int)strcspn(text, "([. +-*/^%<>=!");
        const char *name = pb_keep_text(c->r, "%.*s_%d", head ? head : 1, head ? text : "x", k);
        if (!pb_is_symbol(c, name) && !atom_named(side, name) && !pb_find_variable(c, name))
            return name;
    }
}

static const pb_syntax *add_atom(pb_compiler *c, pb_side *side, struct pb_atom_of_side atom)
{
    const struct pb_atom_of_side *same = atom_named(side, atom.name);
    if (same && same->from == atom.from)
        return name_at(c, atom.syntax, atom.name);
    if (same || pb_is_summary_symbol(c, atom.name)) {
        atom.meaning =
            pb_keep_text(c->r, "%s, on line %zu", atom.name, pb_line_number(atom.syntax->place));
        atom.name = fresh_name(c, side, atom.name);
    }
    if (side->atoms == PB_MAX_QUANTITIES)
        pb_fault_in(c, atom.syntax, "the line uses more quantities than the limit of %d",
                    PB_MAX_QUANTITIES);
    side->atom[side->atoms++] = atom;
    return name_at(c, atom.syntax, atom.name);
}

static const pb_syntax *atom_for(pb_compiler *c, pb_side *side, const pb_syntax *e)
{
    const char *text = pb_spell(c->r, e);
    const struct pb_atom_of_side *same = atom_named(side, text);
    if (same && !same->drawn && e->kind != PB_A_NAME && same->syntax->place.text == e->place.text &&
        pb_line_number(same->syntax->place) == pb_line_number(e->place))
        return name_at(c, e, text);
    const size_t draws = c->draws;
    const pb_value value = pb_number_of(c, e);
    if (e->kind == PB_A_NAME && (value.at == c->e || value.at == c->pi || value.at == c->inf) &&
        !pb_is_symbol(c, text) && pb_find_variable(c, text)->meaning == NULL)
        return e;
    const char *meaning = e->kind == PB_A_NAME ? pb_find_variable(c, text)->meaning : NULL;
    return add_atom(c, side,
                    (struct pb_atom_of_side){text, meaning, value.at, c->draws > draws, e});
}

/* The formula of a name for a mean, with its atoms moved to this side. */
static const pb_syntax *adopt(pb_compiler *c, pb_side *side, const pb_side *from,
                              const pb_syntax *e)
{
    if (e->kind == PB_A_NAME)
        return atom_named(from, e->name) ? add_atom(c, side, *atom_named(from, e->name)) : e;
    if (++c->steps > 1000000)
        pb_fault_in(c, e, "written out, the formula is past the limit of a million terms");
    pb_syntax *copy = pb_new_syntax(c->r, e->kind, e->place);
    *copy = (pb_syntax){e->kind, e->place, e->name, .number = e->number, e->operation};
    for (size_t k = 0; k < e->children; k++)
        pb_add_child(c->r, copy, adopt(c, side, from, e->child[k]));
    return copy;
}

/* ---- means, quantiles and slopes ---- */

static uint64_t digest_of_names(const pb_compiler *c, const pb_syntax *e, uint64_t digest)
{
    const pb_variable *variable = e->kind == PB_A_NAME ? pb_find_variable(c, e->name) : NULL;
    if (variable)
        digest = pb_subkey(digest, "", variable->owned ? c->code.count << 20U : variable->value.at);
    for (size_t k = 0; k < e->children; k++)
        digest = digest_of_names(c, e->child[k], digest);
    return digest;
}

static void check_place(pb_compiler *c, const pb_syntax *e)
{
    if (c->frame != c->top || c->frame->loop)
        pb_fault_in(c, e,
                    "a mean or a tail is over the whole experiment, so it cannot stand in a %s",
                    c->frame != c->top ? "def" : "loop; make the step a key of the claim");
    if (c->means == PB_MAX_OUTPUTS)
        pb_fault_in(c, e, "the claim has more means and tails than the limit of %d",
                    PB_MAX_OUTPUTS);
}

/* `inputs` holds the variable, and then its range or its delta. */
static const pb_syntax *add_summary(pb_compiler *c, pb_observation_kind kind, struct pb_mean mean,
                                    const char *meaning, const pb_side *inputs)
{
    const pb_syntax *at = inputs->atom->syntax;
    check_place(c, at);
    if (pb_is_symbol(c, mean.name)) {
        meaning = pb_keep_text(c->r, "%s, on line %zu", mean.text, pb_line_number(at->place));
        mean.name = fresh_name(c, NULL, mean.name);
    }
    mean.observation = c->program->observations;
    pb_observe(c, at, kind, pb_summary_symbol(c, at, mean.name, meaning), inputs, 0);
    c->mean = pb_keep_more(c->r, c->mean, c->means, sizeof mean);
    c->mean[c->means++] = mean;
    return name_at(c, at, mean.name);
}

static void add_input(pb_side *inputs, const pb_syntax *at, pb_value value)
{
    inputs->atom[inputs->atoms++] = (struct pb_atom_of_side){.from = value.at, .syntax = at};
}

/* 1 - (1 - delta) would lose a tiny delta. */
static pb_value delta_of(pb_compiler *c, const pb_syntax *P)
{
    if (P->kind == PB_AN_OPERATION && P->operation == PB_SUBTRACT &&
        P->child[0]->kind == PB_A_NUMBER && P->child[0]->number == 1)
        return pb_number_of(c, P->child[1]);
    return pb_operate(c, P, PB_SUBTRACT, pb_constant(c, 1), pb_number_of(c, P));
}

const pb_syntax *pb_quantile_for(pb_compiler *c, const pb_syntax *x, pb_value X, const pb_syntax *P)
{
    const char *text = pb_keep_text(c->r, "quantile(%s, %s)", pb_spell(c->r, x), pb_spell(c->r, P));
    const pb_variable *variable = x->kind == PB_A_NAME ? pb_find_variable(c, x->name) : NULL;
    const char *meaning =
        variable && variable->meaning
            ? pb_keep_text(c->r, "the (%s)-quantile of %s", pb_spell(c->r, P), variable->meaning)
            : NULL;
    pb_side *inputs = pb_keep(c->r, 1, sizeof *inputs);
    add_input(inputs, x, X);
    add_input(inputs, P, delta_of(c, P));
    return add_summary(
        c, PB_SEE_TAIL,
        (struct pb_mean){text, variable && !pb_is_symbol(c, x->name) ? x->name : text}, meaning,
        inputs);
}

static const pb_syntax *slope_for(pb_compiler *c, const pb_syntax *call, const char *name,
                                  const char *meaning)
{
    pb_side *inner = pb_keep(c->r, 1, sizeof *inner);
    const pb_syntax *of = call->children == 1 ? pb_formula_for(c, inner, call->child[0]) : call;
    for (size_t k = 0; k < c->means && of->kind == PB_A_NAME; k++) {
        if (strcmp(c->mean[k].name, of->name) != 0)
            continue;
        pb_observation *o = &c->program->observation[c->mean[k].observation];
        if (!o->on_ladder)
            o->slope = pb_summary_symbol(
                c, call, pb_is_symbol(c, name) ? fresh_name(c, NULL, name) : name, meaning);
        o->on_ladder = true;
        return name_at(c, call, pb_symbols_of(c)->name[o->slope]);
    }
    pb_fault_in(c, call,
                "write slope(E(X)): the slope of one mean or quantile against the size that "
                "rung(...) gives");
}

/* `name` is what the claim calls it, or NULL. */
static const pb_syntax *summary_for(pb_compiler *c, const pb_syntax *call, const char *name,
                                    const char *meaning)
{
    const struct pb_mean mean = {pb_spell(c->r, call), name ? name : pb_spell(c->r, call),
                                 digest_of_names(c, call, 0)};
    const bool tail = *call->name == 'q';
    meaning = meaning || !name ? meaning : mean.text;
    if (*call->name == 's')
        return slope_for(c, call, mean.name, meaning);
    for (size_t k = 0; k < c->means && !name; k++)
        if (strcmp(c->mean[k].text, mean.text) == 0 && c->mean[k].meaning == mean.meaning &&
            !c->guard)
            return name_at(c, call, c->mean[k].name);
    if (call->children != (tail ? 2 : 3) && (tail || call->children != 1))
        pb_fault_in(c, call,
                    tail ? "write quantile(X, P)"
                         : "write E(X), or E(X, low, high) with the range of X");
    pb_side *inputs = pb_keep(c->r, 1, sizeof *inputs);
    add_input(inputs, call, pb_number_of(c, call->child[0]));
    for (size_t k = 1; k < (tail ? 2 : 3); k++)
        add_input(inputs, k < call->children ? call->child[k] : call,
                  tail                 ? delta_of(c, call->child[1])
                  : k < call->children ? pb_number_of(c, call->child[k])
                                       : pb_constant(c, k == 1 ? -INFINITY : INFINITY));
    return add_summary(c, tail ? PB_SEE_TAIL : PB_SEE_MEAN, mean, meaning, inputs);
}

/* ---- the cut ---- */

static bool may_fail(const pb_syntax *e)
{
    bool found = e->kind == PB_AN_INDEX ||
                 (e->kind == PB_A_CALL && !pb_is_arithmetic(e) && strcmp(e->name, "norm") != 0 &&
                  strcmp(e->name, "dot") != 0 && strcmp(e->name, "len") != 0);
    for (size_t k = 0; k < e->children && !found; k++)
        found = may_fail(e->child[k]);
    return found;
}

/* Atoms are computed whether or not they are needed, so a guard such as `n > 2 and S[2].y > 0` is
 * one atom. So is a comparison of words or examples. */
static bool is_formula(pb_compiler *c, const pb_syntax *e)
{
    if (!pb_is_arithmetic(e) || (e->kind == PB_A_CALL && pb_definition_named(c, PB_A_DEF, e->name)))
        return false;
    if (e->kind != PB_AN_OPERATION || pb_has_summary(c, e))
        return true;
    if (e->operation == PB_EQUAL || e->operation == PB_UNEQUAL) {
        const pb_variable *left =
            e->child[0]->kind == PB_A_NAME ? pb_find_variable(c, e->child[0]->name) : NULL;
        return !(left && !left->value.largest && !pb_has_type(c, left->value, pb_a_number)) &&
               e->child[0]->kind != PB_AN_INDEX;
    }
    return e->operation < PB_AND || !may_fail(e);
}

const pb_syntax *pb_formula_for(pb_compiler *c, pb_side *side, const pb_syntax *e)
{
    const pb_variable *variable = e->kind == PB_A_NAME ? pb_find_variable(c, e->name) : NULL;
    if ((variable && variable->value.summary) || is_summary_call(c, e)) {
        side->summary = true;
        return variable ? adopt(c, side, variable->value.summary, variable->value.summary->formula)
                        : summary_for(c, e, NULL, NULL);
    }
    if (!is_formula(c, e))
        return atom_for(c, side, e);
    pb_syntax *copy = pb_new_syntax(c->r, e->kind, e->place);
    *copy = (pb_syntax){e->kind, e->place, e->name, .number = e->number, e->operation};
    for (size_t k = 0; k < e->children; k++)
        pb_add_child(c->r, copy, pb_formula_for(c, side, e->child[k]));
    return copy;
}

const pb_side *pb_compile_summary(pb_compiler *c, const pb_syntax *assignment)
{
    const pb_syntax *target = assignment->child[0], *value = assignment->child[1];
    if (target->kind != PB_A_NAME || c->frame != c->top || c->frame->depth > 0)
        pb_fault_in(c, value,
                    "a mean is over the whole experiment: give it one name of its own, outside any "
                    "loop, branch or def");
    pb_side *side = pb_keep(c->r, 1, sizeof *side);
    side->formula = is_summary_call(c, value)
                        ? summary_for(c, value, target->name, assignment->title)
                        : pb_formula_for(c, side, value);
    return side;
}
