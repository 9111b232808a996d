/* Registers, their types, and instructions. */
#include <stdarg.h>
#include <stdio.h>

#include "theorems/language/compile/compiler.h"

enum {
    MOST_INSTRUCTIONS = 20000,
    MOST_REGISTERS = 60000,
    MOST_LEVELS = 8
};

const pb_value_type pb_a_number = {PB_OF_NUMBERS, 0}, pb_a_vector = {PB_OF_VECTORS, 0},
                    pb_an_example = {PB_OF_EXAMPLES, 0}, pb_a_sample = {PB_OF_EXAMPLES, 1},
                    pb_a_list_of_numbers = {PB_OF_NUMBERS, 1};

_Noreturn void pb_fault_in(pb_compiler *c, const pb_syntax *at, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    pb_fault_at(c->r, (c->inside ? c->inside : at)->place, "%s", cause);
}

/* ---- registers and types ---- */

pb_register pb_new_register(pb_compiler *c, pb_value_type type)
{
    pb_program *p = c->program;
    p->facts = pb_keep_more(c->r, p->facts, p->registers, sizeof *p->facts);
    p->facts[p->registers] = (pb_register_facts){.type = type};
    return (pb_register)p->registers++;
}

pb_value pb_constant(pb_compiler *c, double number)
{
    const pb_register at = pb_new_register(c, pb_a_number);
    c->program->facts[at].constant = true;
    c->program->facts[at].number = number;
    return (pb_value){.at = at};
}

pb_value_type pb_type_of(const pb_compiler *c, pb_value value)
{
    return c->program->facts[value.at].type;
}

bool pb_has_type(const pb_compiler *c, pb_value value, pb_value_type type)
{
    const pb_value_type own = pb_type_of(c, value);
    return own.base == type.base && own.lists == type.lists;
}

static const char *describe_type(pb_compiler *c, pb_value_type type)
{
    static const char *const one[] = {"nothing",    "a number",     "a vector",
                                      "an example", "a population", "a word"},
                             *const many[] = {"",         "numbers",     "vectors",
                                              "examples", "populations", "words"};
    if (type.lists == 0)
        return one[type.base];
    if (type.lists == 1 && (type.base == PB_OF_EXAMPLES || type.base == PB_OF_UNKNOWN))
        return type.base == PB_OF_EXAMPLES ? "a sample" : "an empty list";
    return pb_keep_text(c->r, "a list of %s", type.lists > 1 ? "lists" : many[type.base]);
}

const char *pb_describe(pb_compiler *c, pb_value value)
{
    return value.parts ? pb_keep_text(c->r, "%zu values", value.parts)
                       : describe_type(c, pb_type_of(c, value));
}

/* A list of numbers may stand for a vector, and an empty list for any list. */
static bool can_join(pb_value_type *have, pb_value_type type)
{
    if (have->base == PB_OF_UNKNOWN && have->lists <= pb_levels(type)) {
        *have = type;
        return true;
    }
    if (type.base == PB_OF_UNKNOWN)
        return type.lists <= pb_levels(*have);
    if (have->base == PB_OF_VECTORS && type.base == PB_OF_NUMBERS)
        return pb_levels(*have) == pb_levels(type);
    return have->base == type.base && have->lists == type.lists;
}

void pb_join_types(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value_type type)
{
    pb_value_type *have = &c->program->facts[list].type;
    if (pb_levels(type) > MOST_LEVELS)
        pb_fault_in(c, at, "lists are nested deeper than the limit of %d", MOST_LEVELS);
    if (!can_join(have, type))
        pb_fault_in(c, at, "the items of a list have one type, but this mixes %s with %s",
                    describe_type(c, *have), describe_type(c, type));
}

/* ---- instructions ---- */

size_t pb_emit(pb_compiler *c, const pb_syntax *at, pb_instruction instruction)
{
    if (c->code.count == MOST_INSTRUCTIONS || c->program->registers > MOST_REGISTERS)
        pb_fault_in(c, at,
                    "with its defs written out, the claim is past the limit of %d operations",
                    MOST_INSTRUCTIONS);
    instruction.syntax = c->inside ? c->inside : at;
    instruction.guard = c->guard;
    c->draws += instruction.code > PB_DO_REWIND && instruction.code <= PB_DO_TRAIN;
    c->code.at = pb_keep_more(c->r, c->code.at, c->code.count, sizeof instruction);
    c->code.at[c->code.count] = instruction;
    return c->code.count++;
}

pb_value pb_compute(pb_compiler *c, const pb_syntax *at, pb_value_type type,
                    pb_instruction instruction)
{
    instruction.to = pb_new_register(c, type);
    pb_emit(c, at, instruction);
    return (pb_value){instruction.to, .temporary = true};
}

pb_value pb_operate(pb_compiler *c, const pb_syntax *at, pb_operation operation, pb_value a,
                    pb_value b)
{
    return pb_compute(c, at, pb_a_number,
                      (pb_instruction){PB_DO_OPERATE, operation, .in = {a.at, b.at}});
}

pb_instruction *pb_last_made(pb_compiler *c, pb_value value)
{
    pb_instruction *last = c->code.count > c->barrier ? &c->code.at[c->code.count - 1] : NULL;
    return last && value.temporary && last->to == value.at ? last : NULL;
}

/* ---- jumps ---- */

void pb_land(pb_compiler *c, size_t jump)
{
    c->code.at[jump].target = (uint32_t)c->code.count;
    c->barrier = c->code.count;
}

void pb_land_all(pb_compiler *c, const pb_jumps *jumps)
{
    for (size_t k = 0; k < jumps->count; k++)
        pb_land(c, jumps->at[k]);
}

/* A jump out of a loop decides how far its counter goes, and so counts as writing it. */
void pb_jump(pb_compiler *c, const pb_syntax *at, pb_jumps *jumps, pb_register decides)
{
    jumps->at = pb_keep_more(c->r, jumps->at, jumps->count, sizeof *jumps->at);
    jumps->at[jumps->count++] = pb_emit(c, at, (pb_instruction){PB_DO_JUMP, .to = decides});
}

/* Inside another branch the condition is copied, so that the copy depends on both. */
size_t pb_open_branch(pb_compiler *c, const pb_syntax *at, pb_value condition)
{
    if (c->guard && !condition.temporary)
        condition = pb_copy_of(c, at, condition);
    const size_t jump = pb_emit(c, at, (pb_instruction){PB_DO_UNLESS, .in = {condition.at}});
    c->guard = condition.at;
    return jump;
}

/* ---- copies ---- */

/* Whether the instruction may write the register itself, although it may also read it. */
static bool may_write(const pb_instruction *made, pb_register to)
{
    switch (made->code) {
    case PB_DO_OPERATE:
    case PB_DO_GET:
    case PB_DO_PICK:
    case PB_DO_COMBINE:
    case PB_DO_SCALE:
    case PB_DO_OVER:
    case PB_DO_PROJECT:
    case PB_DO_DOT:
    case PB_DO_NORM:
    case PB_DO_LOSS:
        return true;
    case PB_DO_GRADIENT:
        return made->in[0] != to || made->in[3] == to;
    default:
        return false;
    }
}

void pb_store(pb_compiler *c, const pb_syntax *at, pb_register to, pb_value value, const char *what)
{
    pb_value_type *have = &c->program->facts[to].type;
    if (value.largest && have->base == PB_OF_NUMBERS && have->lists == 0)
        value = (pb_value){.at = value.largest};
    const pb_value_type type = pb_type_of(c, value);
    if (!can_join(have, type))
        pb_fault_in(c, at, "%s is %s elsewhere, and cannot be %s here%s", what,
                    describe_type(c, *have), describe_type(c, type),
                    type.base == PB_OF_VECTORS && pb_levels(*have) == 0 ? "; start it as zeros()"
                                                                        : "");
    pb_instruction *made = pb_last_made(c, value);
    if (made && may_write(made, to))
        made->to = to;
    else if (to != value.at)
        pb_emit(c, at,
                (pb_instruction){pb_levels(type) ? PB_DO_COPY : PB_DO_MOVE, .to = to,
                                 .in = {value.at}});
}

pb_value pb_copy_of(pb_compiler *c, const pb_syntax *at, pb_value value)
{
    const pb_value_type type = pb_type_of(c, value);
    return pb_compute(
        c, at, type, (pb_instruction){pb_levels(type) ? PB_DO_COPY : PB_DO_MOVE, .in = {value.at}});
}

void pb_append(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value item)
{
    item = pb_single(c, at, item);
    item = item.at == list ? pb_copy_of(c, at, item) : item;
    const pb_value_type type = pb_type_of(c, item);
    pb_join_types(c, at, list, (pb_value_type){type.base, type.lists + 1});
    pb_emit(c, at, (pb_instruction){PB_DO_APPEND, .to = list, .in = {item.at}});
}

void pb_extend(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value more)
{
    pb_join_types(c, at, list, pb_type_of(c, more));
    pb_emit(c, at, (pb_instruction){PB_DO_EXTEND, .to = list, .in = {more.at}});
}
