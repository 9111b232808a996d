/* The names that the engine's formulas know, and the places where the program supplies them. */
#include <string.h>

#include "theorems/language/compile/compiler.h"

typedef struct {
    const pb_variable *variable;
    size_t count;
} snapshot;

struct pb_symbols {
    pb_scope scope; /* the numeric keys, then the quantities */
    size_t keys;
    uint64_t summaries;
    snapshot *named; /* at each observation */
};

void pb_open_symbols(pb_compiler *c)
{
    struct pb_symbols *s = c->symbols = pb_keep(c->r, 1, sizeof *s);
    for (const pb_field *field = c->text->measure.fields; field->name; field++)
        if (pb_is_number(field))
            s->scope.name[s->scope.count++] = field->name;
    s->keys = s->scope.count;
}

const pb_scope *pb_symbols_of(const pb_compiler *c)
{
    return &c->symbols->scope;
}

bool pb_is_symbol(const pb_compiler *c, const char *name)
{
    return pb_scope_find(&c->symbols->scope, name) < c->symbols->scope.count;
}

bool pb_is_summary_symbol(const pb_compiler *c, const char *name)
{
    return pb_is_symbol(c, name) &&
           c->symbols->summaries >> pb_scope_find(&c->symbols->scope, name) & 1U;
}

static bool is_full(const struct pb_symbols *s)
{
    return s->scope.count - s->keys == PB_MAX_QUANTITIES;
}

size_t pb_symbol_for(pb_compiler *c, const pb_syntax *at, const char *name, const char *meaning)
{
    struct pb_symbols *s = c->symbols;
    if (pb_is_symbol(c, name))
        return pb_scope_find(&s->scope, name);
    if (is_full(s))
        pb_fault_in(c, at, "the lines and hypotheses use more quantities than the limit of %d",
                    PB_MAX_QUANTITIES);
    c->text->measure.quantities[s->scope.count - s->keys] =
        (pb_quantity){name, meaning ? meaning : ""};
    s->scope.name[s->scope.count] = name;
    return s->scope.count++;
}

size_t pb_summary_symbol(pb_compiler *c, const pb_syntax *at, const char *name, const char *meaning)
{
    const size_t symbol = pb_symbol_for(c, at, name, meaning);
    c->symbols->summaries |= UINT64_C(1) << symbol;
    return symbol;
}

/* ---- observations ---- */

static snapshot variables_here(pb_compiler *c)
{
    const size_t own = c->frame->variables, top = c->frame == c->top ? 0 : c->top->variables;
    pb_variable *all = pb_keep(c->r, own + top + 1, sizeof *all);
    memcpy(all, c->top->variable, top * sizeof *all);
    if (own > 0)
        memcpy(all + top, c->frame->variable, own * sizeof *all);
    return (snapshot){all, own + top};
}

pb_observation *pb_observe(pb_compiler *c, const pb_syntax *at, pb_observation_kind kind,
                           size_t index, const pb_side *side, pb_register truth)
{
    pb_program *p = c->program;
    struct pb_symbols *s = c->symbols;
    p->observation = pb_keep_more(c->r, p->observation, p->observations, sizeof *p->observation);
    s->named = pb_keep_more(c->r, s->named, p->observations, sizeof *s->named);
    s->named[p->observations] = variables_here(c);
    pb_observation *o = &p->observation[p->observations];
    *o = (pb_observation){kind, index, .syntax = at};
    for (const struct pb_atom_of_side *a = side->atom; a < side->atom + side->atoms; a++)
        o->binding[o->bindings++] = (pb_binding_of_symbol){
            a->name ? pb_symbol_for(c, a->syntax, a->name, a->meaning) : 0, a->from, a->syntax};
    pb_emit(c, at,
            (pb_instruction){PB_DO_OBSERVE, .in = {truth}, .target = (uint32_t)p->observations++});
    return o;
}

static void check_what_is_random(pb_compiler *c, const pb_instruction *at, const pb_observation *o)
{
    const pb_register_facts *facts = c->program->facts;
    if (o->kind == PB_SEE_PATH || o->kind == PB_SEE_FACTS)
        return;
    if (facts[at->guard].random)
        pb_fault_in(c, o->syntax,
                    "a mean or a tail is over the whole experiment, so no draw may decide whether "
                    "it is reached");
    for (size_t k = o->kind >= PB_SEE_MEAN; k < o->bindings; k++)
        if (facts[o->binding[k].from].random)
            pb_fault_in(c, o->binding[k].syntax,
                        o->kind == PB_SEE_HYPOTHESIS
                            ? "a hypothesis is never random, but this depends on a draw"
                        : o->kind == PB_SEE_SUMMARY
                            ? "this depends on a draw, but the line is about the whole experiment; "
                              "take its mean, E(...)"
                            : "this must not depend on a draw");
}

static bool is_bound(const pb_observation *o, size_t symbol)
{
    for (size_t k = 0; k < o->bindings; k++)
        if (o->binding[k].symbol == symbol)
            return true;
    return false;
}

/* While there is room. A name that begins with an underscore is the claim's own business. */
static void bind_the_others(pb_compiler *c, pb_observation *o, snapshot named, bool in_body)
{
    for (size_t k = 0; k < named.count; k++) {
        const pb_variable *v = &named.variable[k];
        for (size_t later = k + 1; later < named.count; later++)
            v = strcmp(named.variable[later].name, v->name) == 0 ? &named.variable[later] : v;
        const pb_register from = v->value.largest ? v->value.largest : v->value.at;
        const pb_register_facts *facts = &c->program->facts[from];
        const bool known = pb_is_symbol(c, v->name),
                   builtin = !v->meaning && (from == c->e || from == c->pi || from == c->inf);
        if (!pb_has_type(c, (pb_value){.at = from}, pb_a_number) || *v->name == '_' ||
            (facts->in_body && !in_body) || (facts->random && o->kind != PB_SEE_PATH) ||
            pb_is_summary_symbol(c, v->name) || (!known && (builtin || is_full(c->symbols))))
            continue;
        const size_t symbol = pb_symbol_for(c, o->syntax, v->name, v->meaning);
        if (!is_bound(o, symbol))
            o->binding[o->bindings++] = (pb_binding_of_symbol){symbol, from, o->syntax};
    }
}

static void close_part(pb_compiler *c, pb_code code, bool in_body)
{
    for (const pb_instruction *at = code.at; at < code.at + code.count; at++) {
        pb_observation *o = at->code == PB_DO_OBSERVE ? &c->program->observation[at->target] : NULL;
        for (size_t k = 0; k < PB_INPUTS; k++)
            if (c->program->facts[at->in[k]].two_ended)
                pb_fault_in(
                    c, at->syntax,
                    "this computes with a number that is known only between two ends. Such a "
                    "number stands in a line, or alone in a mean or a tail");
        if (!o)
            continue;
        check_what_is_random(c, at, o);
        if (o->kind == PB_SEE_PATH || o->kind == PB_SEE_SUMMARY || o->kind == PB_SEE_FACTS)
            bind_the_others(c, o, c->symbols->named[at->target], in_body);
    }
}

void pb_close_symbols(pb_compiler *c)
{
    close_part(c, c->program->setup, false);
    close_part(c, c->program->body, true);
}
