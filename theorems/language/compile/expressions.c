/* Names, lists and their items. */
#include <math.h>
#include <string.h>

#include "theorems/language/compile/compiler.h"

/* ---- names ---- */

pb_variable *pb_own_variable(const pb_frame *frame, const char *name)
{
    for (size_t k = frame->variables; k-- > 0;)
        if (strcmp(frame->variable[k].name, name) == 0)
            return &frame->variable[k];
    return NULL;
}

static bool is_seen_by_defs(const char *name)
{
    static const char *const names[] = {"n", "d", "e", "pi", "inf", "convex", "G", "L", "kappa"};
    for (size_t k = 0; k < PB_LENGTH(names); k++)
        if (strcmp(names[k], name) == 0)
            return true;
    return false;
}

pb_variable *pb_find_variable(const pb_compiler *c, const char *name)
{
    pb_variable *own = pb_own_variable(c->frame, name);
    return own || !is_seen_by_defs(name) ? own : pb_own_variable(c->top, name);
}

pb_variable *pb_bind(pb_compiler *c, const char *name, pb_value value)
{
    pb_frame *frame = c->frame;
    value.temporary = false;
    frame->variable =
        pb_keep_more(c->r, frame->variable, frame->variables, sizeof *frame->variable);
    frame->variable[frame->variables] = (pb_variable){name, .value = value};
    return &frame->variable[frame->variables++];
}

static _Noreturn void reject_name(pb_compiler *c, const pb_syntax *e)
{
    const char *name = e->name;
    pb_suggestion suggestion = {.typed = name};
    if (c->frame != c->top && pb_own_variable(c->top, name))
        pb_fault_in(c, e, "a def cannot see the claim's '%s'; pass it as an argument", name);
    if (strcmp(name, "n") == 0)
        pb_fault_in(c, e, "'n' is the size of the first sample, and there is none; give n: count");
    if (is_seen_by_defs(name) && c->text)
        pb_fault_in(
            c, e, "'%s' needs a loss: add `given loss: pairwise` or `given loss: pointwise`", name);
    pb_suggest_builtins(&suggestion);
    if ((suggestion.nearest && strcmp(suggestion.nearest, name) == 0) ||
        pb_definition_named(c, PB_A_DEF, name))
        pb_fault_in(c, e, "'%s' is a function, and needs '(' after its name", name);
    suggestion.nearest = NULL;
    for (const pb_frame *frame = c->frame; frame; frame = frame == c->top ? NULL : c->top)
        for (size_t k = frame->variables; k-- > 0;)
            if (pb_find_variable(c, frame->variable[k].name))
                pb_suggest(&suggestion, frame->variable[k].name);
    pb_fault_in(c, e, "'%s' is an unknown name%s", name, pb_did_you_mean(c->r, &suggestion));
}

static pb_value value_of_name(pb_compiler *c, const pb_syntax *e)
{
    const pb_variable *variable = pb_find_variable(c, e->name);
    if (!variable)
        reject_name(c, e);
    if (variable->value.summary)
        pb_fault_in(c, e,
                    "'%s' is a mean over the whole experiment, so it can stand only in the "
                    "arithmetic of a line",
                    e->name);
    if (variable->value.at && pb_has_type(c, variable->value, (pb_value_type){PB_OF_UNKNOWN, 0}))
        pb_fault_in(c, e, "'%s' has no value yet; give it one before the loop or the branch",
                    e->name);
    return variable->value;
}

/* ---- conversions ---- */

pb_value pb_tuple_of(pb_compiler *c, const pb_value *part, size_t parts)
{
    pb_value *kept = pb_keep(c->r, parts, sizeof *kept);
    for (size_t k = 0; k < parts; k++) {
        kept[k] = part[k];
        kept[k].temporary = false;
    }
    return (pb_value){.part = kept, .parts = parts};
}

static pb_value list_from(pb_compiler *c, const pb_syntax *at, const pb_value *item, size_t count)
{
    const pb_value list =
        pb_compute(c, at, (pb_value_type){PB_OF_UNKNOWN, 1}, (pb_instruction){.code = PB_DO_CLEAR});
    for (size_t k = 0; k < count; k++)
        pb_append(c, at, list.at, item[k]);
    return list;
}

pb_value pb_single(pb_compiler *c, const pb_syntax *at, pb_value value)
{
    if (!value.at && !value.part)
        pb_fault_in(c, at, "this gives no value: its def has no `return`");
    return value.at ? value : list_from(c, at, value.part, value.parts);
}

pb_value pb_as(pb_compiler *c, const pb_syntax *at, pb_value value, pb_value_type type)
{
    const bool number = type.base == PB_OF_NUMBERS && type.lists == 0;
    if (value.largest && number)
        return (pb_value){.at = value.largest};
    const char *is = pb_describe(c, value);
    value = pb_single(c, at, value);
    const bool vector = type.base == PB_OF_VECTORS && type.lists == 0;
    if (pb_has_type(c, value, type) || (vector && pb_has_type(c, value, pb_a_list_of_numbers)))
        return value;
    const char *wanted = pb_describe(c, (pb_value){.at = pb_new_register(c, type)});
    pb_fault_in(c, at, "expected %s, but this is %s%s", wanted, is,
                number && pb_has_type(c, value, pb_a_vector)     ? "; take its norm(), or a dot()"
                : vector && pb_has_type(c, value, pb_an_example) ? "; its features are .x"
                                                                 : "");
}

pb_value pb_number_of(pb_compiler *c, const pb_syntax *e)
{
    return pb_as(c, e, pb_value_of(c, e), pb_a_number);
}

pb_value pb_list_of(pb_compiler *c, const pb_syntax *e)
{
    const pb_value list = pb_single(c, e, pb_value_of(c, e));
    if (pb_levels(pb_type_of(c, list)) == 0)
        pb_fault_in(c, e, "expected a list, a sample or a vector, but this is %s%s",
                    pb_describe(c, list),
                    pb_type_of(c, list).base == PB_OF_POPULATIONS ? "; draw() from it" : "");
    return list;
}

/* ---- items ---- */

pb_value pb_length_of(pb_compiler *c, const pb_syntax *at, pb_value list)
{
    return pb_compute(c, at, pb_a_number, (pb_instruction){PB_DO_LENGTH, .in = {list.at}});
}

pb_value pb_item_of(pb_compiler *c, const pb_syntax *at, pb_value list, pb_value index)
{
    const pb_value_type whole = pb_type_of(c, list),
                        type = whole.lists ? (pb_value_type){whole.base, whole.lists - 1}
                                           : pb_a_number;
    if (type.base == PB_OF_UNKNOWN && type.lists == 0)
        pb_fault_in(
            c, at, "nothing has been put in this list yet; give it its first item before the loop");
    return pb_compute(
        c, at, type,
        (pb_instruction){pb_levels(type) ? PB_DO_VIEW : PB_DO_GET, .in = {list.at, index.at}});
}

static pb_value indexed(pb_compiler *c, const pb_syntax *e)
{
    const pb_syntax *owner = e->child[0], *index = e->child[1];
    pb_value list = pb_value_of(c, owner);
    if (list.parts && index->kind == PB_A_NUMBER && index->number == floor(index->number) &&
        index->number >= 0 && index->number < (double)list.parts)
        return list.part[(size_t)index->number];
    list = pb_single(c, owner, list);
    if (pb_levels(pb_type_of(c, list)) == 0)
        pb_fault_in(c, owner, "this is %s, and has no items%s", pb_describe(c, list),
                    pb_has_type(c, list, pb_an_example) ? "; its parts are .x and .y" : "");
    const pb_value from = pb_number_of(c, index);
    if (e->kind == PB_AN_INDEX)
        return pb_item_of(c, e, list, from);
    return pb_compute(
        c, e, pb_type_of(c, list),
        (pb_instruction){PB_DO_SLICE, .in = {list.at, from.at, pb_number_of(c, e->child[2]).at}});
}

static pb_value member(pb_compiler *c, const pb_syntax *e)
{
    const pb_value owner = pb_single(c, e, pb_value_of(c, e->child[0]));
    const bool features = strcmp(e->name, "x") == 0;
    if (!pb_has_type(c, owner, pb_an_example))
        return pb_result_of_run(c, e, owner);
    if (!features && strcmp(e->name, "y") != 0)
        pb_fault_in(c, e, "an example has the parts .x and .y, and no .%s", e->name);
    return pb_compute(c, e, features ? pb_a_vector : pb_a_number,
                      (pb_instruction){features ? PB_DO_FEATURES : PB_DO_LABEL, .in = {owner.at}});
}

static pb_value listed(pb_compiler *c, const pb_syntax *e)
{
    pb_value *item = pb_keep(c->r, e->children + 1, sizeof *item);
    for (size_t k = 0; k < e->children; k++)
        item[k] = pb_value_of(c, e->child[k]);
    return e->kind == PB_A_TUPLE && e->children > 0 ? pb_tuple_of(c, item, e->children)
                                                    : list_from(c, e, item, e->children);
}

pb_value pb_value_of(pb_compiler *c, const pb_syntax *e)
{
    if (++c->steps > 1000000)
        pb_fault_in(c, e,
                    "with its defs written out, the claim is past the limit of a million terms");
    switch (e->kind) {
    case PB_A_NUMBER:
        return pb_constant(c, e->number);
    case PB_A_NAME:
        return value_of_name(c, e);
    case PB_AN_OPERATION:
    case PB_A_CHAIN:
        return pb_operation_of(c, e);
    case PB_A_CALL:
        return pb_call(c, e);
    case PB_AN_INDEX:
    case PB_A_SLICE:
        return indexed(c, e);
    case PB_A_MEMBER:
        return member(c, e);
    case PB_A_LIST:
    case PB_A_TUPLE:
        return listed(c, e);
    case PB_A_COMPREHENSION:
        return pb_collect(c, e);
    case PB_A_STRING:
        pb_fault_in(c, e, "text in quotes is no value; only a key of choices compares with it");
    default:
        pb_fault_in(c, e, "no argument named '%s' is taken here", e->name);
    }
}

pb_value pb_unpack(pb_compiler *c, const pb_syntax *targets, pb_value value)
{
    const size_t count = targets->children;
    if (value.parts ? value.parts != count : !value.at || pb_levels(pb_type_of(c, value)) == 0)
        pb_fault_in(c, targets, "there are %zu names here, but the right side is %s", count,
                    pb_describe(c, value));
    if (value.parts)
        return value;
    const pb_value fits = pb_operate(c, targets, PB_EQUAL, pb_length_of(c, targets, value),
                                     pb_constant(c, (double)count));
    pb_emit(c, targets,
            (pb_instruction){PB_DO_REQUIRE, .in = {fits.at},
                             .text = "the list has not as many items as there are names"});
    pb_value *item = pb_keep(c->r, count + 1, sizeof *item);
    for (size_t k = 0; k < count; k++)
        item[k] = pb_item_of(c, targets, value, pb_constant(c, (double)k));
    return pb_tuple_of(c, item, count);
}
