/* Calls of defs, which are written out where they stand. */
#include <string.h>

#include "theorems/language/compile/compiler.h"

static const pb_syntax *find_in(const pb_syntax *file, pb_syntax_kind kind, const char *name)
{
    for (size_t k = 0; k < file->children; k++)
        if (file->child[k]->kind == kind && strcmp(file->child[k]->name, name) == 0)
            return file->child[k];
    return NULL;
}

/* The prelude's own calls never reach a user's defs. */
const pb_syntax *pb_definition_named(const pb_compiler *c, pb_syntax_kind kind, const char *name)
{
    const pb_syntax *own = c->inside ? NULL : find_in(c->file, kind, name);
    return own ? own : find_in(c->prelude, kind, name);
}

void pb_note_source(pb_compiler *c, const pb_syntax *definition)
{
    pb_text_claim *text = c->text;
    if (!text || definition->place.text == c->prelude->place.text)
        return;
    for (size_t k = 0; k < text->sources; k++)
        if (text->source[k] == definition)
            return;
    text->source = pb_keep_more(c->r, text->source, text->sources, sizeof(pb_syntax *));
    text->source[text->sources++] = definition;
}

static bool has_return(const pb_syntax *s)
{
    bool found = s->kind == PB_A_RETURN;
    for (size_t k = 0; k < s->children && !found; k++)
        found = s->child[k]->kind >= PB_A_BLOCK && has_return(s->child[k]);
    return found;
}

void pb_compile_return(pb_compiler *c, const pb_syntax *statement)
{
    pb_frame *frame = c->frame;
    if (!frame->def)
        pb_fault_in(c, statement, "`return` stands only in a def; a claim ends with `check`");
    const pb_syntax *block = frame->def->child[1];
    const pb_value value = pb_value_of(c, statement->child[0]);
    frame->returned = statement == block->child[block->children - 1];
    if (frame->returned && frame->returns.count == 0) {
        frame->result = value;
        return;
    }
    pb_store_result(c, statement, &frame->result, value);
    pb_jump(c, statement, &frame->returns, 0);
}

pb_value pb_compile_def(pb_compiler *c, const pb_syntax *def, const pb_value *argument,
                        const pb_syntax *at)
{
    for (const pb_frame *frame = c->frame; frame; frame = frame->caller)
        if (frame->def == def)
            pb_fault_in(c, at, "'%s' calls itself. There is no recursion; write a loop", def->name);
    c->calls += 4;
    if (c->calls > 4 * (size_t)PB_MAX_NESTING)
        pb_fault_in(c, at, "loops and calls are nested deeper than the limit of 64");
    const pb_syntax *inside = c->inside;
    pb_frame frame = {c->frame, .def = def};
    c->frame = &frame;
    c->inside = !inside && def->place.text == c->prelude->place.text ? at : inside;
    for (size_t k = 0; k < def->child[0]->children; k++)
        pb_bind(c, def->child[0]->child[k]->name, argument[k]);
    pb_compile_block(c, def->child[1]);
    if (!frame.returned && has_return(def->child[1]))
        pb_emit(c, def,
                (pb_instruction){PB_DO_REQUIRE, .in = {pb_constant(c, 0).at},
                                 .text = "the def ended without a `return`"});
    pb_land_all(c, &frame.returns);
    pb_note_source(c, def);
    c->frame = frame.caller;
    c->inside = inside;
    c->calls -= 4;
    return frame.result;
}

static size_t position_of(pb_compiler *c, const pb_syntax *def, const pb_syntax *argument, size_t k)
{
    const pb_syntax *parameters = def->child[0];
    pb_suggestion suggestion = {.typed = argument->name};
    if (argument->kind != PB_A_KEYWORD && k >= parameters->children)
        pb_fault_in(c, argument, "'%s' takes only %zu argument%s", def->name, parameters->children,
                    parameters->children == 1 ? "" : "s");
    if (argument->kind != PB_A_KEYWORD)
        return k;
    for (k = 0; k < parameters->children; k++) {
        if (strcmp(parameters->child[k]->name, argument->name) == 0)
            return k;
        pb_suggest(&suggestion, parameters->child[k]->name);
    }
    pb_fault_in(c, argument, "'%s' has no argument named '%s'%s", def->name, argument->name,
                pb_did_you_mean(c->r, &suggestion));
}

static pb_value call_def(pb_compiler *c, const pb_syntax *def, const pb_syntax *call)
{
    const pb_syntax *parameters = def->child[0];
    pb_value *value = pb_keep(c->r, parameters->children + 1, sizeof *value);
    for (size_t k = 0; k < call->children; k++) {
        const pb_syntax *argument = call->child[k];
        pb_value *to = &value[position_of(c, def, argument, k)];
        if (to->at || to->parts)
            pb_fault_in(c, argument, "this argument is given twice");
        *to = pb_value_of(c, argument->kind == PB_A_KEYWORD ? argument->child[0] : argument);
        *to = to->parts ? *to : pb_single(c, argument, *to);
    }
    for (size_t k = 0; k < parameters->children; k++) {
        if (!value[k].at && !value[k].parts && parameters->child[k]->children == 0)
            pb_fault_in(c, call, "'%s' also needs the argument '%s'", def->name,
                        parameters->child[k]->name);
        if (!value[k].at && !value[k].parts)
            value[k] = pb_constant(c, pb_literal_number(c, parameters->child[k]->child[0]));
    }
    return pb_compile_def(c, def, value, call);
}

static _Noreturn void reject_call(pb_compiler *c, const pb_syntax *call)
{
    pb_suggestion suggestion = {.typed = call->name};
    if (pb_find_variable(c, call->name))
        pb_fault_in(c, call,
                    "'%s' is no function; a product is written with *, and an index with [ ]",
                    call->name);
    if (strstr(" rand randn randint randrange random choice uniform shuffle gauss integers ",
               pb_keep_text(c->r, " %s ", call->name)))
        pb_fault_in(c, call,
                    "the draws are pick(k), pair(n), coin(p), sign(), permutation(n), draw(D) and "
                    "normal()");
    pb_suggest_builtins(&suggestion);
    for (const pb_syntax *file = c->file; file; file = file == c->prelude ? NULL : c->prelude)
        for (size_t k = 0; k < file->children; k++)
            if (file->child[k]->kind == PB_A_DEF)
                pb_suggest(&suggestion, file->child[k]->name);
    pb_fault_in(c, call, "'%s' is an unknown function%s", call->name,
                pb_did_you_mean(c->r, &suggestion));
}

/* A user's def hides a function of the same name. A surrogate of the file is a def of one number.
 */
pb_value pb_call(pb_compiler *c, const pb_syntax *call)
{
    const pb_syntax *def = pb_definition_named(c, PB_A_DEF, call->name);
    def = def ? def : pb_definition_named(c, PB_A_SURROGATE, call->name);
    pb_value result = {0};
    if (def)
        return call_def(c, def, call);
    if (!pb_call_builtin(c, call, &result))
        reject_call(c, call);
    return result;
}
